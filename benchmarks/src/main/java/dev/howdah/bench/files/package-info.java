/**
 * {@code bench files}: how much of a table of small files, or of one column, comes to be cached.
 */
package dev.howdah.bench.files;
