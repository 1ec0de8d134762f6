/**
 * Reads what a log does not say of files, from the output of {@code ls}, {@code oiv} and {@code
 * fsck}. For one thread.
 */
package dev.howdah.replay.listing;
