/** Keeps the reads of a trace on disk, and plays them in order of time. For one thread. */
package dev.howdah.replay.trace;
