package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.base.host.KernelCounters;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.io.nativeio.NativeIO.POSIX;
import org.apache.hadoop.net.unix.DomainSocket;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The default DRAM tier under a real libhadoop. The profile {@code libhadoop} runs it. */
@EnabledIfSystemProperty(named = "howdah.test.libhadoop", matches = "true")
class ResidentShortCircuitTest {
  private static final int OPENS = 10_000;
  private static final int FILE_BYTES = 64 << 10;

  @TempDir static Path base;
  private static ScriptedCoordinator coordinator;
  private static MiniDFSCluster mini;

  @BeforeAll
  static void start() throws IOException {
    coordinator = new ScriptedCoordinator();
    Configuration site = Cluster.site(coordinator.port(), List.of(base.resolve("dram")));
    POSIX.setCacheManipulator(new POSIX.CacheManipulator());
    site.unset("howdah.tier.dram.kind");
    site.unset("howdah.tier.dram.capacity");
    DomainSocket.disableBindPathValidation();
    site.set("dfs.domain.socket.path", base.resolve("socket").toString());
    site.set("dfs.client.context", "resident");
    site.setBoolean("dfs.client.read.shortcircuit", true);
    site.setInt("dfs.client.read.shortcircuit.streams.cache.size", 0); // So each open asks anew.
    mini = new MiniDFSCluster.Builder(site, new File("target", "resident")).build();
    coordinator.pool = mini.getNamesystem().getBlockPoolId();
    coordinator.lead(Mode.MODE_ACTIVE);
  }

  @AfterAll
  static void stop() {
    mini.shutdown();
    coordinator.close();
  }

  @Test
  void longLivedLocalClientIsNeverRefusedOrWarnedAndReadsNoDisk() throws IOException {
    TestFile file = new TestFile(mini.getFileSystem(), "table").overwrite(FILE_BYTES);
    coordinator.fill(file.blockIds());
    long localBytes = readLocally(file); // Which loads the classes.
    coordinator.forgetHistory();
    StringWriter warnings = new StringWriter();
    WriterAppender listener = new WriterAppender(new SimpleLayout(), warnings);
    listener.setThreshold(Level.WARN);
    Logger.getRootLogger().addAppender(listener);
    long diskBefore = diskBytesOfThisThread();
    try {
      for (int open = 1; open < OPENS; open++) {
        localBytes += readLocally(file);
      }
    } finally {
      Logger.getRootLogger().removeAppender(listener);
    }
    assertThat(localBytes).isEqualTo((long) OPENS * FILE_BYTES);
    assertThat(diskBytesOfThisThread() - diskBefore).isZero();
    assertThat(warnings.toString()).isEmpty();
    assertThat(coordinator.accesses)
        .hasSizeGreaterThan(OPENS / 2)
        .allMatch(access -> access.getShortCircuit() && access.getTier() == Tier.TIER_DRAM);
  }

  @Test
  void readerWhoDropsPagesBehindItLeavesACopyToTheOthers() throws IOException {
    TestFile file = new TestFile(mini.getFileSystem(), "shared").overwrite(3 * Cluster.MIB);
    Path replica = mini.getBlockFile(0, file.block()).toPath();
    try (FileChannel pages = FileChannel.open(replica)) {
      pages.force(false); // The kernel drops no dirty page.
      coordinator.fill(file.blockIds());
      Configuration site = new Configuration(mini.getFileSystem().getConf());
      site.set("dfs.client.context", "dropping");
      site.setBoolean("dfs.client.read.shortcircuit", false);
      site.setBoolean("dfs.client.cache.drop.behind.reads", true);
      long hitsBefore = coordinator.hitBytes.get();
      try (FileSystem remote = FileSystem.newInstance(mini.getURI(), site);
          FSDataInputStream in = remote.open(file.path)) {
        file.verifyRest(in, 0);
      }
      Waiting.until("the read's end", () -> coordinator.hitBytes.get() > hitsBefore);
      assertThat(PageCache.holds(pages, 0, pages.size())).isTrue();
    }
  }

  private static long readLocally(TestFile file) throws IOException {
    try (FSDataInputStream in = file.open()) {
      file.verifyRest(in, 0);
      return ((HdfsDataInputStream) in).getReadStatistics().getTotalShortCircuitBytesRead();
    }
  }

  private static long diskBytesOfThisThread() throws IOException {
    return KernelCounters.in(Path.of("/proc/thread-self/io")).get("read_bytes:");
  }
}
