package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamagedCopyTest extends OnEveryTier {
  enum Damage {
    FLIPPED_DATA,
    FLIPPED_LAST_BYTE,
    FLIPPED_CHECKSUM,
    FLIPPED_SEAL,
    SHORTENED,
    EMPTIED,
    SWAPPED
  }

  @ParameterizedTest
  @EnumSource
  void readCarriesOnFromDiskAndTheCopyIsDropped(Damage damage) throws Exception {
    TestFile file = cluster.writeAndFill(BLOCK_BYTES - 100);
    Path copy = cluster.copyFile(file.blockId());
    long dropped = cluster.counted("howdahAgentCopiesRemoved.reason.corrupt");
    switch (damage) {
      case FLIPPED_DATA -> flipByte(copy, 2 * MIB);
      case FLIPPED_LAST_BYTE -> flipByte(copy, Files.size(copy) - 1);
      case FLIPPED_CHECKSUM -> flipByte(copy, 20_000);
      case FLIPPED_SEAL -> flipByte(copy, 2000);
      case SHORTENED -> shorten(copy, MIB + 17);
      case EMPTIED -> shorten(copy, 0);
      case SWAPPED ->
          Files.write(
              copy,
              Files.readAllBytes(cluster.copyFile(cluster.writeAndFill(file.length()).blockId())));
    }

    file.verify();

    assertThat(coordinator.awaitRemoval(file.blockId())).isEqualTo(Reason.REASON_CORRUPT);
    assertThat(coordinator.awaitAccesses(1))
        .as("one read, which the client did not have to repeat")
        .extracting(Access::getReadBytes)
        .containsExactly((long) file.length());
    assertThat(cluster.counted("howdahAgentCopiesRemoved.reason.corrupt")).isEqualTo(dropped + 1);
    coordinator.fill(file.blockIds());
    assertThat(cluster.sourceOf(file)).isEqualTo(tier);
  }

  @Test
  void deletedCopyIsAMissAndNotAMissingReplica() throws Exception {
    TestFile file = cluster.writeAndFill(MIB);
    Files.delete(cluster.copyFile(file.blockId()));
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
    assertThat(coordinator.awaitRemoval(file.blockId())).isEqualTo(Reason.REASON_IO_ERROR);
    assertThat(cluster.dataNode().getFSDataset().isValidBlock(file.block())).isTrue();
  }

  @Test
  void sixteenReadersSurviveFillsEvictionsAndDamage() throws Exception {
    TestFile file = cluster.write(MIB / 2 + 333);
    long blockId = file.blockId();
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService threads = Executors.newFixedThreadPool(16);
    List<Future<?>> readers = new ArrayList<>();
    for (int i = 0; i < 16; i++) {
      readers.add(
          threads.submit(
              () -> {
                while (!done.get()) {
                  file.verify();
                }
                return null;
              }));
    }
    try {
      for (int round = 0; round < 9; round++) {
        Waiting.until("the unlink", () -> cluster.copyFiles().isEmpty());
        long hitBytes = coordinator.hitBytes.get();
        coordinator.fill(List.of(blockId));
        Waiting.until("hits", () -> coordinator.hitBytes.get() > hitBytes);
        switch (round % 3) {
          case 0 -> coordinator.evict(List.of(blockId));
          case 1 -> flipByte(cluster.copyFile(blockId), 50_000L * round);
          default -> shorten(cluster.copyFile(blockId), 50_000L * round);
        }
        Waiting.until("the copy's end", () -> coordinator.copies.isEmpty());
      }
    } finally {
      done.set(true);
      threads.shutdown();
    }
    for (Future<?> reader : readers) {
      reader.get();
    }
    assertThat(coordinator.removals(blockId)).filteredOn(Reason.REASON_CORRUPT::equals).hasSize(6);
    assertThat(coordinator.accesses).allMatch(access -> access.getReadBytes() == file.length());
  }

  private static void shorten(Path file, long bytes) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.truncate(bytes);
    }
  }
}
