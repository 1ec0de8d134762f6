package dev.howdah.bench.memory;

import dev.howdah.api.CacheStatus;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.tiers.Node;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import org.apache.hadoop.fs.Path;

/** A real process takes memory from a full elastic tier, which clients read all the while. */
final class GivingBack {
  private record Round(
      double takingSeconds,
      UsedMemory.Spells shortage,
      long releasedBytes,
      long demotedBytes,
      double regrowSeconds,
      long driftBytes) {}

  private static final int MIB = 1 << 20;
  private static final long BLOCK_BYTES = 32L * MIB;
  private static final long BLOCKS = 64;
  private static final long CAPACITY_BYTES = (BLOCKS + 1) * BLOCK_BYTES;

  /** Idle beyond the full tier and the free part, so that the tier may grow all the way back. */
  private static final int IDLE_BYTES = 640 * MIB;

  private static final int NEEDED_BYTES = 1024 * MIB;
  private static final Duration WATCH = Duration.ofSeconds(8);
  private static final Duration REGROWTH = Duration.ofSeconds(90);

  private final Session session;
  private final EmbeddedCluster cluster;
  private final Node node;
  private final Path file;
  private final AtomicLong failedReads = new AtomicLong();

  private GivingBack(Session session, EmbeddedCluster cluster) throws IOException {
    this.session = session;
    this.cluster = cluster;
    node = new Node(cluster);
    file = node.write("/hot", BLOCKS * BLOCK_BYTES, BLOCK_BYTES);
  }

  static void run(Session session, Report report) throws IOException, InterruptedException {
    if (!Files.exists(UsedMemory.SOURCE)) {
      report.note("releaseSeconds was not measured, since an elastic tier needs Linux.");
      return;
    }
    ClusterOptions options =
        ClusterOptions.DEFAULT
            .withWorkers(1)
            .withYarn(false)
            .withDramBytes(CAPACITY_BYTES)
            .withSsdBytes(CAPACITY_BYTES)
            // It is filled before it is elastic, when the default would take no memory.
            .withSiteKey(SiteKeys.DRAM_KIND.key(), "copied")
            .withSiteKey(SiteKeys.SSD_DIRS.key(), session.newFolder().resolve("ssd").toString())
            .withSiteKey(SiteKeys.SPEED_CHECK.key(), "off");
    session.say("filling an elastic tier of 2 GiB");
    try (EmbeddedCluster cluster = session.startCluster(options)) {
      new GivingBack(session, cluster).measure(report);
    }
    report.note(
        "Giving back: nothing is modelled. howdah.memory.limit is set to leave 640 MiB idle beside"
            + " the full tier, and a process then takes 1 GiB more than that. releaseSeconds is"
            + " the longest spell in which the kernel shows less than a tenth of the limit"
            + " available, whether or not the process is still growing. The"
            + " figures are of the worst round; other work on the machine disturbs them.");
  }

  private void measure(Report report) throws IOException, InterruptedException {
    Table table =
        report.table(
            "A process takes memory from a full tier",
            "round",
            "the process grew for, s",
            "longest shortage, s",
            "all shortages, s",
            "given back, MiB",
            "moved to the SSD, MiB",
            "full again after, s",
            "change in other use, MiB");
    List<Round> rounds = new ArrayList<>();
    for (int number = 1; number <= (session.quick() ? 1 : 3); number++) {
      Round round = round();
      rounds.add(round);
      table.row(
          String.valueOf(number),
          Report.ratio(round.takingSeconds()),
          Report.ratio(round.shortage().longestSeconds()),
          Report.ratio(round.shortage().totalSeconds()),
          String.valueOf(round.releasedBytes() / MIB),
          String.valueOf(round.demotedBytes() / MIB),
          Report.ratio(round.regrowSeconds()),
          String.valueOf(round.driftBytes() / MIB));
    }
    report.figure(
        "releaseSeconds",
        worst(rounds, round -> round.shortage().longestSeconds()),
        Target.atMost(2));
    report.figure("failedReads", (double) failedReads.get(), Target.atMost(0));
    report.figure(
        "regrowSeconds",
        worst(rounds, Round::regrowSeconds),
        Target.atMost((double) REGROWTH.toSeconds()));
  }

  /**
   * Each has a DataNode of its own, since one that is pressed again and again waits ever longer.
   */
  private Round round() throws IOException, InterruptedException {
    Waiting.until(
        "the tier is full",
        () -> {
          node.read(file);
          return isFull();
        });
    try (Child hungry =
        new Child(
            List.of("-Xmx16m", "-XX:MaxDirectMemorySize=2g"),
            HungryMain.class,
            String.valueOf(IDLE_BYTES + NEEDED_BYTES))) {
      long shortAboveBytes = UsedMemory.bytes() + IDLE_BYTES;
      cluster.restartDataNode(
          0,
          Map.of(
              SiteKeys.DRAM_ELASTIC.key(),
              "on",
              SiteKeys.MEMORY_LIMIT.key(),
              String.valueOf(shortAboveBytes / 9 * 10)));
      cluster.awaitPlugins();
      AtomicBoolean done = new AtomicBoolean();
      Thread reader = new Thread(() -> readUntil(done), "reader");
      reader.start();
      try {
        return press(hungry, shortAboveBytes);
      } finally {
        done.set(true);
        reader.join();
      }
    }
  }

  private Round press(Child hungry, long shortAboveBytes) throws IOException, InterruptedException {
    session.say("a process takes memory");
    long fullBytes = usedBytes("dram");
    long othersBytes = UsedMemory.bytes() - fullBytes;
    UsedMemory.Watch watch = new UsedMemory.Watch(shortAboveBytes);
    long startNanos = System.nanoTime();
    hungry.ask();
    double takingSeconds = (double) (System.nanoTime() - startNanos) / 1e9;
    UsedMemory.Spells shortage = watch.endAfter(WATCH);
    long releasedBytes = fullBytes - usedBytes("dram");
    long demotedBytes = usedBytes("ssd");

    session.say("the tier gave back " + releasedBytes / MIB + " MiB; the process ends");
    hungry.close();
    long endNanos = System.nanoTime();
    boolean regrown = Waiting.atMost(REGROWTH, this::isFull);
    double regrowSeconds = regrown ? (double) (System.nanoTime() - endNanos) / 1e9 : Double.NaN;
    long driftBytes = UsedMemory.bytes() - usedBytes("dram") - othersBytes;
    return new Round(
        takingSeconds, shortage, releasedBytes, demotedBytes, regrowSeconds, driftBytes);
  }

  /** The client verifies HDFS's checksums, so a wrong byte would count too. */
  private void readUntil(AtomicBoolean done) {
    while (!done.get()) {
      try {
        node.read(file);
      } catch (IOException | RuntimeException e) {
        failedReads.incrementAndGet();
      }
    }
  }

  private boolean isFull() throws IOException {
    return Node.sum(cluster.rest().status(), "dram", CacheStatus.Tier::copies) == BLOCKS;
  }

  private long usedBytes(String tier) throws IOException {
    return Node.sum(cluster.rest().status(), tier, CacheStatus.Tier::usedBytes);
  }

  private static double worst(List<Round> rounds, ToDoubleFunction<Round> figure) {
    return rounds.stream().mapToDouble(figure).max().orElseThrow();
  }
}
