package dev.howdah.namenode.coordinator.stats;

import dev.howdah.policy.cache.Verdict;
import dev.howdah.policy.document.Values;
import dev.howdah.proto.Loss;
import dev.howdah.proto.Report;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The coordinator's counters. Verdicts come with every access, so they are summed in plain longs
 * and handed to Micrometer once for each report.
 */
@SuppressWarnings("EnumOrdinal") // The ordinals index arrays that never leave this object.
public final class CoordinatorMetrics {
  private static final Verdict[] VERDICTS = Verdict.values();

  private final MeterRegistry meters;
  private final long[] verdicts = new long[VERDICTS.length];
  private final Counter[] verdictCounters = new Counter[VERDICTS.length];
  private final Map<Loss.Reason, Counter> removalCounters = new EnumMap<>(Loss.Reason.class);
  private final Counter hitCounter;
  private final Counter remoteHitCounter;
  private final Counter missCounter;
  private final Counter droppedCounter;
  private final Counter usageDroppedCounter;
  private final Counter savedCounter;
  private final long[] allVerdicts = new long[VERDICTS.length];
  private double savedSeconds;
  private double publishedSavedSeconds;
  private long hitBytes;
  private long missBytes;
  private long shortCircuitHits;
  private long shortCircuitMisses;

  public CoordinatorMetrics(MeterRegistry meters) {
    this.meters = meters;
    for (Verdict verdict : VERDICTS) {
      verdictCounters[verdict.ordinal()] =
          meters.counter("howdah.coordinator.offers", "verdict", label(verdict.name()));
    }
    // Registered at zero, since Prometheus sees no increase in a counter's first sample.
    for (Loss.Reason reason : EnumSet.complementOf(EnumSet.of(Loss.Reason.UNRECOGNIZED))) {
      meters.counter("howdah.coordinator.fills.failed", "reason", label(reason.name()));
      removals(reason);
    }
    savedCounter = meters.counter("howdah.coordinator.task.saved.seconds");
    hitCounter = meters.counter("howdah.coordinator.read.bytes", "result", "hit");
    missCounter = meters.counter("howdah.coordinator.read.bytes", "result", "miss");
    remoteHitCounter = meters.counter("howdah.coordinator.remote.hit.bytes");
    droppedCounter = meters.counter("howdah.coordinator.accesses.dropped");
    usageDroppedCounter = meters.counter("howdah.coordinator.gains.dropped");
  }

  public long hitBytes() {
    return hitBytes;
  }

  public long missBytes() {
    return missBytes;
  }

  public long shortCircuitHits() {
    return shortCircuitHits;
  }

  public long shortCircuitMisses() {
    return shortCircuitMisses;
  }

  double savedSeconds() {
    return savedSeconds;
  }

  /** By verdict. */
  public Map<String, Long> offers() {
    Map<String, Long> offers = new LinkedHashMap<>();
    for (Verdict verdict : VERDICTS) {
      offers.put(Values.word(verdict), allVerdicts[verdict.ordinal()]);
    }
    return offers;
  }

  public void saved(double taskSeconds) {
    savedSeconds += taskSeconds;
  }

  public void remoteHit(long bytes) {
    add(remoteHitCounter, bytes);
  }

  public void offer(Verdict verdict) {
    verdicts[verdict.ordinal()]++;
    allVerdicts[verdict.ordinal()]++;
  }

  /** A read that could not be told by its table. */
  public void usageDropped() {
    usageDroppedCounter.increment();
  }

  public void endOfReport(Report report) {
    hitBytes += report.getHitBytes();
    missBytes += report.getMissBytes();
    shortCircuitHits += report.getShortCircuitHits();
    shortCircuitMisses += report.getShortCircuitMisses();
    add(hitCounter, report.getHitBytes());
    add(missCounter, report.getMissBytes());
    add(droppedCounter, report.getDroppedAccesses());
    savedCounter.increment(savedSeconds - publishedSavedSeconds);
    publishedSavedSeconds = savedSeconds;
    for (int i = 0; i < verdicts.length; i++) {
      add(verdictCounters[i], verdicts[i]);
      verdicts[i] = 0;
    }
  }

  public void fillFailed(Loss.Reason reason) {
    meters.counter("howdah.coordinator.fills.failed", "reason", label(reason.name())).increment();
  }

  public void removed(Loss.Reason reason) {
    removals(reason).increment();
  }

  public void resync(String cause) {
    meters.counter("howdah.coordinator.resyncs", "cause", cause).increment();
  }

  private Counter removals(Loss.Reason reason) {
    return removalCounters.computeIfAbsent(
        reason,
        each -> meters.counter("howdah.coordinator.copies.removed", "reason", label(each.name())));
  }

  private static void add(Counter counter, long amount) {
    if (amount > 0) {
      counter.increment((double) amount);
    }
  }

  private static String label(String constant) {
    return constant.replace("REASON_", "").toLowerCase(Locale.ROOT);
  }
}
