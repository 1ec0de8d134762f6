package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.tier.device.Device;
import dev.howdah.agent.tier.device.DeviceFaults;
import dev.howdah.proto.Change;
import dev.howdah.proto.Tier;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults are injected above the file system, on all three tiers at once. */
class FailingDeviceTest extends OnCluster {
  private final Map<Tier, TestFile> cached = new EnumMap<>(Tier.class);

  @BeforeEach
  void fillEveryTier() throws IOException {
    for (Tier tier : Cluster.TIERS) {
      coordinator.tier = tier;
      cached.put(tier, cluster.writeAndFill(MIB));
    }
  }

  @AfterEach
  void noVolumeHasFailed() {
    assertThat(cluster.dataNode().getFSDataset().getNumFailedVolumes()).isZero();
  }

  @Test
  void errorsOnATenthOfOperationsFailNoReadAndShowAsDegraded() throws Exception {
    Random random = new Random(5);
    DeviceFaults.inject(
        folder -> {
          if (random.nextInt(10) == 0) {
            throw new IOException("Input/output error");
          }
        });
    for (Tier tier : Cluster.TIERS) {
      coordinator.tier = tier;
      TestFile file = cached.get(tier);
      Waiting.until(
          tier + " to be degraded",
          () -> {
            file.verify();
            coordinator.tryFill(file.blockId());
            return coordinator.status().getProblem().matches(".*degraded.*I/O errors.*");
          });
    }
  }

  @Test
  void hungDevicesAreWalkedAwayFromAndReturnWithTheirContents() throws Exception {
    long other = cluster.write(1000).blockId();
    long another = cluster.write(1000).blockId();
    AtomicBoolean hung = new AtomicBoolean(true);
    AtomicInteger ssdSteps = new AtomicInteger();
    DeviceFaults.inject(
        folder -> {
          // The SSD hangs in the middle of a read.
          if (!folder.toString().contains("ssd-") || ssdSteps.incrementAndGet() > 3) {
            Waiting.until("the test", () -> !hung.get());
          }
        });
    try {
      int answered = coordinator.answers().size();
      coordinator.tier = Tier.TIER_DRAM;
      coordinator.order(List.of(), List.of(other), 0.5f);
      coordinator.tier = Tier.TIER_PMEM;
      coordinator.order(List.of(), List.of(another), 0.5f);
      assertThat(cluster.sourceOf(cached.get(Tier.TIER_SSD))).isEqualTo(Tier.TIER_NONE);
      assertThat(coordinator.awaitAnswers(answered, 2)).allMatch(Change::hasFillFailed);
      for (Tier tier : Cluster.TIERS) {
        coordinator.tier = tier;
        Waiting.until("the status", () -> coordinator.status().getProblem().contains("hung"));
        assertThat(cluster.sourceOf(cached.get(tier))).isEqualTo(Tier.TIER_NONE);
      }
      cluster.mini.triggerHeartbeats();
    } finally {
      hung.set(false);
    }
    assertAllReturn();
  }

  @Test
  void longReadOfAnSsdCopyInThePageCacheSeldomNeedsTheDevice() throws Exception {
    coordinator.tier = Tier.TIER_SSD;
    TestFile file = cluster.writeAndFill(2 * MIB);
    AtomicInteger steps = new AtomicInteger();
    DeviceFaults.inject(folder -> steps.incrementAndGet());
    Waiting.until(
        "a read that no probe or pause disturbs",
        () -> {
          steps.set(0);
          // The open, the checksums, and the first two loads.
          return cluster.sourceOf(file) == Tier.TIER_SSD && steps.get() <= 6;
        });
  }

  /** These tiers are read on the reader's own thread, which cannot walk away. */
  @ParameterizedTest
  @ValueSource(ints = {0, 8}) // At the open, and in the middle of the read.
  void clientsFinishFromTheDiskWhileTheirThreadsStillHangInDramOrPmem(int spared) throws Exception {
    Configuration site = new Configuration(cluster.hdfs.getConf());
    site.set("dfs.client.context", "retrying");
    site.setInt("dfs.client.socket-timeout", 0);
    site.setInt("dfs.client.max.block.acquire.failures", 1);
    site.setInt("dfs.client.retry.window.base", 1);
    AtomicBoolean hung = new AtomicBoolean(true);
    Map<Thread, Integer> steps = new ConcurrentHashMap<>();
    AtomicInteger hanging = new AtomicInteger();
    DeviceFaults.inject(
        directory -> {
          Thread thread = Thread.currentThread();
          if (thread.getName().startsWith("DataXceiver")
              && steps.merge(thread, 1, Integer::sum) > spared) {
            hanging.incrementAndGet();
            try {
              Waiting.until("the test", () -> !hung.get());
            } finally {
              hanging.decrementAndGet();
            }
          }
        });
    ExecutorService readers = Executors.newCachedThreadPool();
    try (FileSystem retrying = FileSystem.newInstance(cluster.hdfs.getUri(), site)) {
      List<Callable<Integer>> reads = new ArrayList<>();
      for (TestFile file : List.of(cached.get(Tier.TIER_DRAM), cached.get(Tier.TIER_PMEM))) {
        reads.add(
            () -> {
              try (InputStream in = retrying.open(file.path)) {
                file.verifyRest(in, 0);
              }
              return file.length();
            });
      }
      for (Future<Integer> read : readers.invokeAll(reads)) {
        read.get();
      }
      assertThat(hanging).hasValue(2);
      cluster.mini.triggerHeartbeats();
    } finally {
      hung.set(false);
      readers.shutdown();
    }
    assertAllReturn();
  }

  @Test
  void slowDevicesShedFillsAndReturnWithTheirContents() throws Exception {
    long other = cluster.write(1000).blockId();
    coordinator.tier = Tier.TIER_DRAM;
    TestFile inSecondFolder = cluster.writeAndFill(MIB);
    DeviceFaults.inject(folder -> DeviceFaults.delay(Duration.ofMillis(101)));
    inSecondFolder.verify();
    for (Tier tier : Cluster.TIERS) {
      coordinator.tier = tier;
      cached.get(tier).verify();
      Waiting.until("the status", () -> coordinator.status().getProblem().contains("slow"));
      assertThat(coordinator.tryFill(other).hasFillFailed()).isTrue();
    }
    DeviceFaults.mend();
    assertAllReturn();
  }

  @Test
  void shortageOfDescriptorsOrMemoryCostsNoCopyAndDegradesNoDevice() throws Exception {
    List<Device.Injector> shortages =
        List.of(
            folder -> {
              throw new FileNotFoundException(folder + " (Too many open files)");
            },
            folder -> {
              throw new IOException("Cannot allocate memory");
            },
            folder -> {
              throw new OutOfMemoryError("Cannot reserve 69632 bytes of direct buffer memory");
            });
    for (Device.Injector shortage : shortages) {
      for (int spared : new int[] {0, 3}) { // At the open, and in the middle of the read.
        for (TestFile file : cached.values()) {
          AtomicInteger steps = new AtomicInteger();
          DeviceFaults.inject(
              folder -> {
                if (steps.incrementAndGet() > spared) {
                  shortage.before(folder);
                }
              });
          assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
        }
        assertThat(coordinator.tiers)
            .allMatch(tier -> (tier.getProblem() + tier.getWarning()).isEmpty());
      }
    }
    DeviceFaults.mend();
    assertAllReturn();
  }

  @Test
  void readOnlyAndMissingFoldersSaySoAndOfferNoRoomForPins() throws Exception {
    FsDatasetSpi<?> dataset = cluster.dataNode().getFSDataset();
    List<Path> own = cluster.ownFolders();
    try {
      own.forEach(folder -> folder.toFile().setWritable(false));
      awaitProblems("read-only");
      assertThat(dataset.getCacheCapacity()).isLessThanOrEqualTo(1);
    } finally {
      own.forEach(folder -> folder.toFile().setWritable(true));
    }
    assertAllReturn();

    try {
      for (Path folder : cluster.folders) {
        Files.move(folder, Path.of(folder + ".away"));
        Files.createSymbolicLink(folder, Path.of(folder + ".unmounted"));
      }
      awaitProblems("symbolic link");
      for (TestFile file : cached.values()) {
        assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
      }
    } finally {
      for (Path folder : cluster.folders) {
        FileUtil.fullyDelete(new File(folder + ".away"));
        Files.delete(folder);
      }
    }
    Waiting.until("room for pins", () -> dataset.getCacheCapacity() == 3L * Cluster.CAPACITY_BYTES);
  }

  private void awaitProblems(String why) throws IOException {
    Waiting.until(
        why, () -> coordinator.tiers.stream().allMatch(tier -> tier.getProblem().contains(why)));
    long other = cluster.write(1000).blockId();
    for (Tier tier : Cluster.TIERS) {
      coordinator.tier = tier;
      assertThat(coordinator.tryFill(other).hasFillFailed()).isTrue();
    }
  }

  private void assertAllReturn() {
    for (Tier tier : Cluster.TIERS) {
      Waiting.until("hits from " + tier, () -> cluster.sourceOf(cached.get(tier)) == tier);
    }
    assertThat(coordinator.changes).noneMatch(Change::hasRemoved);
  }
}
