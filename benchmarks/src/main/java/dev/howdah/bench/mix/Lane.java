package dev.howdah.bench.mix;

import dev.howdah.bench.Session;
import dev.howdah.bench.hadoop.SeededPlacement;
import dev.howdah.bench.hadoop.SmallBuffers;
import dev.howdah.bench.hadoop.TaskClient;
import dev.howdah.bench.mix.Workload.Run;
import dev.howdah.policy.Scheduling;
import dev.howdah.policy.Scheduling.ResetSkips;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.Waiting;
import dev.howdah.sandbox.model.Storage;
import dev.howdah.sandbox.model.hadoop.ModelledDisks;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/** A cluster on modelled disks, with the inputs on it, that runs one trial after another. */
final class Lane implements Closeable {
  /**
   * What cannot change from trial to trial.
   *
   * @param tierGigabytes zero for stock Hadoop
   * @param pushesBack whether a read stays open at the DataNode for as long as its task waits. Only
   *     learning needs that, and it costs CPU.
   */
  record Kind(int tierGigabytes, boolean pushesBack) {
    static Kind of(Contender contender) {
      return new Kind(contender.tierGigabytes, contender == Contender.HALF_LEARNED);
    }
  }

  /** The shipped rule is plain delay scheduling when nothing is cached and nothing is capped. */
  private static final Scheduling DELAY_SCHEDULING =
      new Scheduling(
          true,
          OptionalInt.of(0), // With an automatic C, the first round is capped too.
          OptionalInt.empty(),
          ResetSkips.ANY_LOCAL,
          Scale.SLOTS_PER_WORKER,
          Scheduling.DEFAULT.maxWait());

  /** A copy's header takes a page, which is nothing beside a real block. So it is not counted. */
  private static final int COPY_BYTES = Scale.BLOCK_BYTES + 4096;

  private static final Map<String, String> SITE =
      Map.of(
          "dfs.blocksize", String.valueOf(Scale.BLOCK_BYTES),
          "howdah.coordinator.least-timed-read", String.valueOf(8 * SmallBuffers.BYTES),
          "dfs.datanode.socket.reuse.keepalive", "60000",
          "dfs.client.socketcache.expiryMsec", "50000",
          "dfs.client.socketcache.capacity", "128",
          // It would set the real speed of memory against that of a disk in modelled time.
          "howdah.tier.speed-check", "off",
          "dfs.namenode.accesstime.precision", "0",
          "dfs.heartbeat.interval", "3",
          "dfs.cachereport.intervalMsec", "1000");

  private record Listing(List<Known> applications) {}

  private record Known(String name, @Nullable Double learned) {}

  private final EmbeddedCluster cluster;
  private final @Nullable Announcer announcer;
  private final List<Storage> storages = new ArrayList<>();
  private final Configuration clientSite;
  private int trials;
  private int jobs;

  private Lane(EmbeddedCluster cluster, boolean howdah) throws IOException {
    this.cluster = cluster;
    clientSite = cluster.configuration();
    clientSite.set(SmallBuffers.KEY, SmallBuffers.class.getName());
    clientSite.set("dfs.client.context", cluster.folder().toString());
    for (int worker = 0; worker < Scale.WORKERS; worker++) {
      storages.add(ModelledDisks.of(cluster.dataNode(worker)));
    }
    announcer = howdah ? new Announcer(clientSite) : null;
  }

  static Lane start(Session session, Kind kind) throws IOException {
    int tierGigabytes = kind.tierGigabytes();
    boolean howdah = tierGigabytes > 0;
    long tierBytes = (long) Scale.blocksInMemory(tierGigabytes) * COPY_BYTES;
    ClusterOptions options =
        ClusterOptions.DEFAULT
            .withWorkers(Scale.WORKERS)
            .withDramBytes(tierBytes)
            .withYarn(false)
            .withHowdah(howdah)
            .withSiteKey(SeededPlacement.KEY, SeededPlacement.class.getName());
    for (Map.Entry<String, String> key : SITE.entrySet()) {
      options = options.withSiteKey(key.getKey(), key.getValue());
    }
    options = Scale.HARDWARE.applyTo(howdah ? options : Directives.allowedIn(options));
    EmbeddedCluster cluster = session.startCluster(options);
    for (int worker = 0; kind.pushesBack() && worker < Scale.WORKERS; worker++) {
      SmallBuffers.installIn(cluster.dataNode(worker));
    }
    return new Lane(cluster, howdah);
  }

  void writeInputs() throws IOException {
    for (Input input : Input.values()) {
      try (OutputStream out = files().create(new Path(input.file()))) {
        for (int block = 0; block < input.blocks; block++) {
          out.write(BlockRead.contents(block));
        }
      }
    }
  }

  /** Empties every cache and forgets all history, and then sets the contender up. */
  void prepare(Contender contender, Workload workload, DiskLedger ledger) throws IOException {
    trials++;
    if (announcer != null) {
      cluster.rest().putPolicy("mode: disabled");
      Waiting.until(
          "the tiers are empty",
          () -> !announcer.scheduling().enabled() && cluster.rest().status().usedBytes() == 0);
      cluster.rest().putPolicy(contender.policy());
      cluster.awaitPlugins();
      Waiting.until("the policy arrives", () -> announcer.scheduling().enabled());
    } else {
      Directives.replace(
          cluster, contender == Contender.DIRECTIVES ? workload.readers() : List.of());
    }
    for (Storage storage : storages) {
      storage.reset((long) Scale.blocksInMemory(contender.pageCacheGigabytes) * Scale.BLOCK_BYTES);
      storage.attach(ledger, ledger);
      if (contender == Contender.CEILING) {
        storage.holdEverything();
      }
    }
  }

  /** Makes a new application known, and returns a client whose reads are credited to it. */
  TaskClient submit(Run run) throws IOException {
    String number = String.format(Locale.ROOT, "1700000000000_%04d", ++jobs);
    if (announcer != null) {
      announcer.announce("application_" + number, nameOf(run.reader().program()) + run.round());
    }
    clientSite.set("mapreduce.task.attempt.id", "attempt_" + number + "_m_000000_0");
    return new TaskClient(clientSite, run.reader().input().file(), hasHowdah());
  }

  /** The affinities of those of this trial's applications that have learned one. */
  Map<Program, Double> affinities() throws IOException {
    Map<Program, Double> found = new EnumMap<>(Program.class);
    if (announcer != null) {
      String reply = cluster.rest().send("GET", "v1/applications?limit=1000", "").body();
      for (Known known : Json.read(reply, Listing.class).applications()) {
        for (Program program : Program.values()) {
          if (known.learned() != null && known.name().startsWith(nameOf(program))) {
            found.put(program, known.learned());
          }
        }
      }
    }
    return found;
  }

  /** Learned affinities outlast a policy, so each trial has its own names. Digits would not do. */
  private String nameOf(Program program) {
    return program.title
        + "-"
        + (char) ('k' + trials / 10)
        + "x"
        + (char) ('k' + trials % 10)
        + "-";
  }

  ModelledReadAhead readAheadOf(Contender contender, Timeline timeline) {
    Map<String, Storage> byHost = new LinkedHashMap<>();
    for (int worker = 0; worker < Scale.WORKERS; worker++) {
      byHost.put(hosts().get(worker), storages.get(worker));
    }
    int gigabytes = contender.readsAhead() ? contender.pageCacheGigabytes : 0;
    return new ModelledReadAhead(byHost, Scale.blocksInMemory(gigabytes), timeline);
  }

  boolean hasHowdah() {
    return announcer != null;
  }

  Scheduling schedulingOf(Contender contender) {
    if (announcer != null) {
      return announcer.scheduling();
    }
    return contender == Contender.SKIP_RULE ? Scheduling.DEFAULT : DELAY_SCHEDULING;
  }

  DistributedFileSystem files() throws IOException {
    return cluster.fileSystem();
  }

  List<String> hosts() {
    return cluster.hosts();
  }

  @Override
  public void close() throws IOException {
    if (announcer != null) {
      announcer.close();
    }
    cluster.close();
  }
}
