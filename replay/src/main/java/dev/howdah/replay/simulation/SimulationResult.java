package dev.howdah.replay.simulation;

/**
 * How one ranking did at one size. Each share is from 0 to 1.
 *
 * @param hitShare of the bytes read, those that the cache served
 * @param weightedHitShare the same with each byte weighed by its reader's affinity, and so the part
 *     that was won of all the time that caching could save
 * @param writesPerRead bytes written to the cache for each byte read
 * @param readAheadShare of the bytes read, those that missed the cache but had been read ahead
 * @param weightedReadAheadShare the same, weighed by affinity
 */
public record SimulationResult(
    String ranking,
    long capacityBytes,
    double hitShare,
    double weightedHitShare,
    double writesPerRead,
    double readAheadShare,
    double weightedReadAheadShare) {}
