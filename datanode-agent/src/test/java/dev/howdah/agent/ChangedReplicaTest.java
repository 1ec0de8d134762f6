package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChangedReplicaTest extends OnEveryTier {
  enum Edit {
    APPEND,
    TRUNCATE,
    TRUNCATE_AND_REGROW,
    OVERWRITE;

    void applyTo(TestFile file) throws IOException {
      int length = file.length();
      switch (this) {
        case APPEND -> file.append(1000);
        case TRUNCATE -> file.truncate(length - 1000);
        case TRUNCATE_AND_REGROW -> {
          file.truncate(length - 1000);
          file.append(1000);
        }
        case OVERWRITE -> file.overwrite(length);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void roomReturnsUnreadAndOldBytesAreNeverServed(Edit edit) throws Exception {
    TestFile file = cluster.writeAndFill(MIB + 100);
    long blockId = file.blockId();
    edit.applyTo(file);

    assertThat(coordinator.awaitRemoval(blockId)).isEqualTo(Reason.REASON_STALE);
    Waiting.until("the room", () -> coordinator.status().getUsedBytes() == 0);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
    coordinator.fill(file.blockIds());
    assertThat(cluster.sourceOf(file)).isEqualTo(tier);
  }

  @Test
  void deletedFileLosesItsCopies() throws Exception {
    cluster.writeAndFill(BLOCK_BYTES + 1).delete();
    Waiting.until("the room", () -> coordinator.copies.isEmpty() && cluster.copyFiles().isEmpty());
  }

  @Test
  void changeThatNoHookSawIsCaughtAtTheOpen() throws Exception {
    TestFile file = cluster.writeAndFill(MIB);
    ReplicaInfo replica = cluster.replica(file.block());
    replica.setNumBytes(MIB - 512);
    try (FSDataInputStream in = file.open()) {
      in.readFully(0, new byte[100]);
    } finally {
      replica.setNumBytes(MIB);
    }
    assertThat(coordinator.awaitAccesses(1).get(0).getTier()).isEqualTo(Tier.TIER_NONE);
    assertThat(coordinator.awaitRemoval(file.blockId())).isEqualTo(Reason.REASON_STALE);
  }

  @ParameterizedTest
  @EnumSource(names = {"APPEND", "TRUNCATE_AND_REGROW"})
  void replicaThatChangesDuringAFillIsNotCopied(Edit edit) throws Exception {
    TestFile file = cluster.write(MIB + 100);
    AtomicInteger reads = new AtomicInteger();
    cluster.disk.withFills =
        step -> {
          if (step.equals("read data") && reads.incrementAndGet() == 3) {
            edit.applyTo(file);
          }
        };
    assertThat(coordinator.tryFill(file.blockId()).getFillFailed().getReason())
        .isEqualTo(Reason.REASON_STALE);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
  }

  @Test
  void replicaBeingWrittenIsNeitherReportedNorCopied() throws Exception {
    TestFile other = cluster.write(10);
    TestFile file = cluster.write(1000);
    try (FSDataOutputStream out = cluster.hdfs.append(file.path)) {
      out.write(1);
      out.hflush();
      try (FSDataInputStream in = file.open()) {
        assertThat(in.readAllBytes()).hasSize(1001);
      }
      other.verify();
      assertThat(coordinator.tryFill(file.blockId()).getFillFailed().getReason())
          .isEqualTo(Reason.REASON_STALE);
      assertThat(coordinator.awaitAccesses(1))
          .extracting(Access::getBlockId)
          .containsExactly(other.blockId());
    }
  }
}
