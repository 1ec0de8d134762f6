package dev.howdah.bench.disks;

import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.base.host.LinuxHost;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import dev.howdah.bench.Target;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Folders;
import dev.howdah.sandbox.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.hadoop.fs.Path;

/**
 * One DataNode that keeps 16 GiB resident, at full scale, while other data streams through the page
 * cache. The stream is the holes of a sparse file, which the kernel caches and reclaims like any
 * data, and which come at any rate.
 */
final class LargeTier {
  static final String TRIAL = "large/howdah";

  private static final int BLOCK_BYTES = 128 << 20;
  private static final int BLOCKS = 128;
  private static final long NEEDED_BYTES = 20L << 30;

  /** Eight disks at full speed. */
  private static final long STREAM_BYTES_PER_SECOND = 1_200_000_000;

  private static final int STEP_BYTES = 4 << 20;
  private static final Duration SPELL = Duration.ofSeconds(40);

  /** How a stream uses each range. */
  private interface Use {
    void apply(FileChannel file, long from, long to) throws IOException;
  }

  /** The keeper's share of a core, and the share of the blocks that are left at the end. */
  private record Spell(double cores, double keptShare, double megabytesPerSecond) {}

  private final Session session;
  private final EmbeddedCluster cluster;

  private LargeTier(Session session, EmbeddedCluster cluster) {
    this.session = session;
    this.cluster = cluster;
  }

  static void run(Session session, Report report) throws IOException, InterruptedException {
    if (LinuxHost.local().availableBytes() < NEEDED_BYTES
        || session.newFolder().toFile().getUsableSpace() < NEEDED_BYTES) {
      report.note(TRIAL + " was left out, since it needs 20 GiB of free memory and of disk.");
      return;
    }
    ClusterOptions options =
        ClusterOptions.DEFAULT
            .withWorkers(1)
            .withYarn(false)
            .withDramBytes((BLOCKS + 4L) * BLOCK_BYTES)
            .withSiteKey("howdah.tier.fill-rate", "0")
            .withSiteKey("dfs.block.scanner.volume.bytes.per.second", "0");
    java.nio.file.Path folder = session.newFolder();
    try (EmbeddedCluster cluster = EmbeddedCluster.start(folder, options)) {
      LargeTier tier = new LargeTier(session, cluster);
      tier.fill();
      Spell quiet = tier.stream((file, from, to) -> {});
      ByteBuffer buffer = ByteBuffer.allocateDirect(STEP_BYTES);
      Spell plain = tier.stream((file, from, to) -> file.read(buffer.clear(), from));
      Spell once = tier.stream(PageCache::touch);
      Spell twice = tier.stream(PageCache::load);
      report.figure("residentKeptShareWithNoStream", quiet.keptShare());
      report.figure(
          "residentCoresFor16GiB",
          Math.max(plain.cores(), Math.max(once.cores(), twice.cores())),
          Target.atMost(0.1));
      report.figure("residentKeptShareAmidPlainReads", plain.keptShare());
      report.figure("residentKeptShare", once.keptShare());
      report.figure("residentKeptShareAmidRereads", twice.keptShare());
    }
    Folders.delete(folder); // Now, or its pages would stay through the other trials.
  }

  private void fill() throws IOException {
    session.say(TRIAL + ": writing and caching 16 GiB");
    byte[] piece = new byte[1 << 20];
    new Random(1).nextBytes(piece);
    for (int block = 0; block < BLOCKS; block++) {
      try (OutputStream out = cluster.createOn(0, fileOf(block), BLOCK_BYTES)) {
        for (int written = 0; written < BLOCK_BYTES; written += piece.length) {
          out.write(piece);
        }
      }
      read(block);
    }
  }

  private boolean readWhatIsMissing() throws IOException {
    for (int block = 0; block < BLOCKS && keptShare() < 1; block++) {
      if (cluster.fileSystem().getFileBlockLocations(fileOf(block), 0, 1)[0].getCachedHosts().length
          == 0) {
        read(block);
      }
    }
    return keptShare() == 1;
  }

  private void read(int block) throws IOException {
    byte[] piece = new byte[1 << 20];
    try (InputStream in = cluster.fileSystem().open(fileOf(block))) {
      for (int left = BLOCK_BYTES; left > 0; left -= piece.length) {
        in.readNBytes(piece, 0, piece.length);
      }
    }
  }

  private Spell stream(Use use) throws IOException, InterruptedException {
    // The last spell may have taken some, and so may a host that pages out idle memory.
    Waiting.until("all is cached", this::readWhatIsMissing);
    java.nio.file.Path holes = session.newFolder().resolve("holes");
    long streamBytes = STREAM_BYTES_PER_SECOND * SPELL.toSeconds();
    try (RandomAccessFile file = new RandomAccessFile(holes.toFile(), "rw")) {
      file.setLength(streamBytes + STEP_BYTES);
      long beforeMillis = keeperMillis();
      long startNanos = System.nanoTime();
      for (long at = 0; at < streamBytes; at += STEP_BYTES) {
        use.apply(file.getChannel(), at, at + STEP_BYTES);
        long dueNanos = startNanos + (long) (1e9 * (double) at / STREAM_BYTES_PER_SECOND);
        TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
      }
      double seconds = (double) (System.nanoTime() - startNanos) / 1e9;
      Spell spell =
          new Spell(
              (double) (keeperMillis() - beforeMillis) / 1e3 / seconds,
              keptShare(),
              (double) streamBytes / 1e6 / seconds);
      session.say(TRIAL + ": " + spell);
      return spell;
    } finally {
      Files.delete(holes);
    }
  }

  private double keptShare() throws IOException {
    return (double) cluster.rest().status().copies() / BLOCKS;
  }

  private static Path fileOf(int block) {
    return new Path("/large/part-" + block);
  }

  private static long keeperMillis() throws IOException {
    try {
      ObjectName meter =
          new ObjectName("howdah.datanode:type=meters,name=howdahAgentResidentCpuMillis");
      return ((Number) ManagementFactory.getPlatformMBeanServer().getAttribute(meter, "Count"))
          .longValue();
    } catch (JMException e) {
      throw new IOException("the agent does not publish its keeper's time", e);
    }
  }
}
