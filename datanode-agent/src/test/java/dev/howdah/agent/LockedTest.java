package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.howdah.agent.hadoop.PageOwnership;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Map;
import org.apache.hadoop.io.nativeio.NativeIO.POSIX;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Locked DRAM with the mappings real and {@code mlock} emulated, which needs no libhadoop. {@link
 * ShortCircuitTest} has the real one.
 */
class LockedTest extends OnReplicaPages {
  private static final Map<String, String> LOCKED = Map.of("howdah.tier.dram.kind", "locked");

  @BeforeAll
  static void lock() throws Exception {
    assumeTrue(Files.exists(MAPS));
    restart(LOCKED);
  }

  @Override
  int mappingsOfACopy() {
    return 2;
  }

  @AfterEach
  void mend() {
    POSIX.setCacheManipulator(new POSIX.NoMlockCacheManipulator());
  }

  @Test
  void replicasOwnPagesAreHeldAndHeldAgainAfterARestartUntilTheCopyMoves() throws Exception {
    TestFile file = cluster.writeAndFill(2 * MIB);
    assertThat(mappingsOf(file.blockId())).as("data and checksums").isEqualTo(2);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_DRAM);

    cluster.stopDataNode();
    awaitNoMappingOf(file.blockId());
    cluster.startDataNode(LOCKED);
    coordinator.lead(Mode.MODE_ACTIVE);
    assertThat(mappingsOf(file.blockId())).isEqualTo(2);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_DRAM);

    coordinator.tier = Tier.TIER_SSD;
    coordinator.fill(file.blockIds());
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_SSD);
    awaitNoMappingOf(file.blockId());
  }

  @Test
  void lockThatTheKernelRefusesLeavesNoMapping() throws Exception {
    POSIX.setCacheManipulator(
        new POSIX.NoMlockCacheManipulator() {
          @Override
          public void mlock(String name, ByteBuffer buffer, long bytes) throws IOException {
            if (name.endsWith(".meta")) {
              throw new IOException("Cannot allocate memory");
            }
          }
        });
    TestFile file = cluster.write(MIB);
    assertThat(coordinator.tryFill(file.blockId()).hasFillFailed()).isTrue();
    assertThat(mappingsOf(file.blockId())).isZero();
  }

  /** The emulated kernel drops no page, as a real one keeps those that a job has mapped. */
  @Test
  void pagesThatAJobMayBeChargedForAreNeverLockedAndInTheEndAreCopied() throws Exception {
    POSIX.setCacheManipulator(
        new POSIX.NoMlockCacheManipulator() {
          @Override
          public void posixFadviseIfPossible(
              String name, FileDescriptor file, long offset, long bytes, int advice) {}
        });
    cluster.restartDataNode(
        Map.of("howdah.tier.dram.kind", "locked", "dfs.block.local-path-access.user", "job"));
    coordinator.lead(Mode.MODE_ACTIVE);
    TestFile file = cluster.write(MIB);
    try {
      assumeTrue(PageOwnership.canTakeOver());
      for (int count = 0; count < 16; count++) {
        assertThat(coordinator.tryFill(file.blockId()).hasFillFailed()).isTrue();
      }
      for (int count = 1; count < 16; count++) { // One busy block has counted only once.
        assertThat(coordinator.tryFill(cluster.write(1000).blockId()).hasFillFailed()).isTrue();
      }
      coordinator.fill(file.blockIds());

      assertThat(mappingsOf(file.blockId())).isZero();
      assertThat(Files.size(cluster.copyFile(file.blockId()))).isGreaterThan(MIB);
      assertThat(coordinator.status().getWarning()).contains("new copies are files");
    } finally {
      cluster.restartDataNode(LOCKED);
    }
  }

  @Test
  void dataNodeThatMayLockTooLittleSaysSo() throws Exception {
    cluster.writeAndFill(MIB);
    POSIX.setCacheManipulator(
        new POSIX.NoMlockCacheManipulator() {
          @Override
          public long getMemlockLimit() {
            return 65_536;
          }
        });
    cluster.restartDataNode(LOCKED);
    coordinator.lead(Mode.MODE_ACTIVE);
    assertThat(coordinator.status().getProblem()).contains("ulimit -l");
    assertThat(coordinator.copies).isEmpty();
    mend();
    cluster.restartDataNode(LOCKED);
  }
}
