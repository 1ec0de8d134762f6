/**
 * Tells the kinds of trace apart, and turns the lines of each into reads under a policy. For one
 * thread.
 */
package dev.howdah.replay.format;
