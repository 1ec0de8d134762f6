package dev.howdah.namenode.applications;

import dev.howdah.api.RunFacts;
import dev.howdah.policy.Application;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.policy.document.Values;
import dev.howdah.proto.Launches;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Answers "why was my job no faster?" from what was seen of one run. */
final class Diagnosis {
  private static final double NEARLY_ALL = 0.9;
  private static final double LOW_AFFINITY = 0.15;
  private static final double LONG_WAIT_SHARE = 0.1;

  /** A runtime this near to the usual one is called the same. */
  private static final double SAME_RUNTIME = 0.05;

  /** Runs whose input differs by more than this factor are not compared. */
  private static final double LIKE_SIZE = 1.25;

  private final ApplicationRun run;
  private final Policy policy;
  private final RunFacts.@Nullable Placement placement;
  private final List<RunFacts.Misses> misses;
  private final StringBuilder explanation = new StringBuilder();
  private @Nullable String remedy;

  private Diagnosis(Application application, ApplicationRun run, Policy policy) {
    this.run = run;
    this.policy = policy;
    placement =
        run.outcome != null && run.outcome.hasLaunches()
            ? placement(run.outcome.getLaunches())
            : null;
    misses =
        run.missBytesByReason.entrySet().stream()
            .sorted(Map.Entry.<CacheReason, Long>comparingByValue().reversed())
            .map(
                each ->
                    new RunFacts.Misses(
                        Values.word(each.getKey()),
                        each.getValue(),
                        each.getKey().explanation(),
                        remedyFor(each.getKey(), application)))
            .toList();
  }

  /** The recurring application is null if the viewer may not see it. */
  static RunFacts of(
      String id,
      Application application,
      ApplicationRun run,
      @Nullable RecurringApplication recurring,
      Policy policy) {
    Diagnosis diagnosis = new Diagnosis(application, run, policy);
    Double runtimeSeconds = runtimeSeconds(run);
    if (runtimeSeconds != null && recurring != null && state(run).equals("succeeded")) {
      diagnosis.judgeRuntime(runtimeSeconds, recurring.observe);
    }
    diagnosis.judgeReads();
    if (runtimeSeconds != null) {
      diagnosis.judgePlacement(runtimeSeconds);
    }
    Map<String, Long> byVerdict = new TreeMap<>();
    run.missBytesByReason.forEach(
        (reason, bytes) -> byVerdict.merge(Values.word(reason.verdict()), bytes, Long::sum));
    return new RunFacts(
        id,
        application.name(),
        application.user(),
        application.queue(),
        application.type(),
        state(run),
        run.affinity(),
        Values.word(run.source()),
        run.hitBytes,
        run.missBytes,
        run.shortCircuitBytes,
        new RunFacts.ReadAheadUse(run.aheadBytes, run.lateBytes, run.wastedBytes),
        run.savedSeconds,
        runtimeSeconds,
        byVerdict,
        diagnosis.misses,
        diagnosis.placement,
        diagnosis.explanation.toString(),
        diagnosis.remedy,
        recurring == null ? null : RecurringTable.facts(recurring, policy));
  }

  static RunFacts.Brief brief(String id, Application application, ApplicationRun run) {
    return new RunFacts.Brief(
        id,
        application.name(),
        application.user(),
        application.queue(),
        state(run),
        run.hitBytes,
        run.missBytes,
        run.savedSeconds,
        runtimeSeconds(run));
  }

  private static String state(ApplicationRun run) {
    if (run.outcome == null) {
      return "unfinished";
    }
    return run.outcome.getFailed() ? "failed" : "succeeded";
  }

  private static @Nullable Double runtimeSeconds(ApplicationRun run) {
    return run.outcome == null ? null : Double.valueOf(run.outcome.getRuntimeMillis() / 1e3);
  }

  /** Only a setting that is off, or a missing hook, can be mended. */
  private @Nullable String remedyFor(CacheReason reason, Application application) {
    if (reason != CacheReason.CACHED_ELSEWHERE && reason != CacheReason.SHORT_CIRCUIT) {
      return reason.remedy();
    }
    if (!policy.steering().reads()) {
      return "Turn on steering.reads in the policy.";
    }
    if (!policy.firstReads().chooseDisk()) {
      return "Turn on firstReads.chooseDisk in the policy, so that a copy on another node goes before a local disk.";
    }
    if (!policy.scheduling().enabled()) {
      return "Turn on scheduling.enabled in the policy.";
    }
    return application.type().equals("MAPREDUCE") && run.outcome != null && placement == null
        ? "Give the job Howdah's hook, so that its tasks run beside the copies."
        : null;
  }

  private void judgeRuntime(double seconds, Measured observed) {
    double sizeRatio = (double) (run.hitBytes + run.missBytes) / observed.readBytes();
    if (observed.runs() == 0 || run.missBytesByReason.containsKey(CacheReason.NOT_ACTIVE)) {
      return;
    }
    if (!(sizeRatio <= LIKE_SIZE && sizeRatio >= 1 / LIKE_SIZE)) {
      say("Its runs in mode observe read another amount, so their runtimes are no measure.");
      return;
    }
    double saved = 1 - seconds / observed.seconds();
    String verdict = saved > 0 ? "faster" : "slower";
    say(
        String.format(
            Locale.ROOT,
            "It took %.1f s, against %.1f s for %s in mode observe, and so was %s.",
            seconds,
            observed.seconds(),
            observed.runs() == 1 ? "one run" : "the mean of " + observed.runs() + " runs",
            Math.abs(saved) < SAME_RUNTIME
                ? "no faster"
                : Math.round(100 * Math.abs(saved)) + "% " + verdict));
  }

  private void judgeReads() {
    long bytes = run.hitBytes + run.missBytes;
    if (bytes == 0) {
      say("No read of HDFS has been traced to it.");
      remedy =
          "If it has read HDFS, check that the mode is not disabled, and that its tasks name their application in the HDFS client's name or the caller context. Spark needs spark.hadoop.hadoop.caller.context.enabled=true.";
      return;
    }
    double hitShare = (double) run.hitBytes / bytes;
    say(
        String.format(
            Locale.ROOT,
            "Of the %s that it read, %.0f%% came from the cache.",
            Units.formatBytes(bytes),
            100 * hitShare));
    if (run.shortCircuitBytes > 0) {
      say(
          "That counts "
              + Units.formatBytes(run.shortCircuitBytes)
              + " of whole blocks which it opened by short circuit; how much it read of them is unseen.");
    }
    if (run.aheadBytes + run.lateBytes > 0) {
      say(
          String.format(
              Locale.ROOT,
              "Another %.0f%% had been read ahead, and for %.0f%% its tasks came before that was done.",
              100.0 * run.aheadBytes / bytes,
              100.0 * run.lateBytes / bytes));
    }
    if (hitShare + (double) run.aheadBytes / bytes < NEARLY_ALL && !misses.isEmpty()) {
      RunFacts.Misses most = misses.get(0);
      say(Units.formatBytes(most.bytes()) + " missed for one reason. " + most.explanation());
      remedy = most.remedy();
    }
    if (run.affinity() < LOW_AFFINITY && run.source() != ApplicationRun.Source.DEFAULT) {
      say(
          "With an affinity of "
              + run.affinity()
              + " it spends little time waiting for input, so no cache can make it much faster.");
    }
  }

  private void judgePlacement(double runtimeSeconds) {
    if (placement == null) {
      say("It sent no hints, so its tasks were placed by the hosts that the NameNode named.");
      return;
    }
    say(
        String.format(
            Locale.ROOT,
            "%.0f%% of its hinted tasks ran beside their cached input, for which it waited %.1f s.",
            100 * placement.cacheLocalShare(),
            placement.waitedSeconds()));
    if (remedy == null
        && placement.waitedSeconds()
            > Math.max(run.savedSeconds, LONG_WAIT_SHARE * runtimeSeconds)) {
      remedy = "It waited longer than its hits saved: lower scheduling.maxWait in the policy.";
    }
  }

  private void say(String sentence) {
    explanation.append(explanation.isEmpty() ? "" : " ").append(sentence);
  }

  private static RunFacts.Placement placement(Launches launches) {
    long all = launches.getCacheLocal() + launches.getReplicaLocal() + launches.getRemote();
    return new RunFacts.Placement(
        launches.getCacheLocal(),
        launches.getReplicaLocal(),
        launches.getRemote(),
        (double) launches.getCacheLocal() / Math.max(1, all),
        launches.getSkips(),
        launches.getWaitedMillis() / 1e3);
  }
}
