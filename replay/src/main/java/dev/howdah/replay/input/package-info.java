/**
 * Turns the files that a user names into lines, numbers and times, and keeps count of the lines
 * that are lost. For one thread.
 */
package dev.howdah.replay.input;
