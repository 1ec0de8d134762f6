/**
 * Counters, gauges and the timeline.
 *
 * <p>The coordinator's thread writes, and any thread may read the gauges.
 */
package dev.howdah.namenode.coordinator.stats;
