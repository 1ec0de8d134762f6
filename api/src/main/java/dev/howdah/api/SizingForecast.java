package dev.howdah.api;

import dev.howdah.policy.cache.Sizing;
import dev.howdah.policy.cache.SizingTotals;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What other capacities would gain, with the names of {@code GET v1/sizing}.
 *
 * @param capacityAssumed no node has a tier, so each is taken to have 16 GiB
 * @param observedSeconds under the present ranking, by this NameNode and those before it
 * @param sampleShare the part of all blocks that the prediction follows
 * @param tooLittleData what is lacking, while the predictions cannot be trusted
 * @param reachShare of the reads that had a copy, those that got to it; taken as 1 until measured
 * @param readAheadMeasured false while it is assumed that all which was listed in time is loaded
 * @param measured left out until something has been read in mode active
 */
public record SizingForecast(
    long capacityBytes,
    boolean capacityAssumed,
    long observedSeconds,
    long readBytes,
    double sampleShare,
    @Nullable String tooLittleData,
    @Nullable Double reachShare,
    boolean readAheadMeasured,
    SizingTotals.@Nullable Measurement measured,
    List<Sizing.Prediction> sizes) {
  public static final long ASSUMED_NODE_BYTES = 16L << 30;

  public static SizingForecast of(Sizing sizing, boolean capacityAssumed) {
    SizingTotals totals = sizing.totals();
    OptionalDouble reach = totals.reachShare();
    return new SizingForecast(
        sizing.capacityBytes(),
        capacityAssumed,
        totals.observedSeconds(),
        totals.readBytes(),
        sizing.sampleShare(),
        totals.lack().orElse(null),
        reach.isPresent() ? Double.valueOf(reach.getAsDouble()) : null,
        totals.aheadShareOfMisses().isPresent(),
        totals.measurement().orElse(null),
        sizing.predictions());
  }
}
