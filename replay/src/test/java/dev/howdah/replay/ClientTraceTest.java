package dev.howdah.replay;

import static dev.howdah.replay.Samples.sent;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ClientTraceTest {
  private static final long MIB = 1 << 20;
  private static final String CLIENT = "NONMAPREDUCE_7";

  @TempDir Path folder;

  @Test
  void readsAreTheTrueRangesWithoutTheirChecksums() throws IOException {
    Replay replay = run(sent(0, CLIENT, 1, 0, 1000), sent(1, CLIENT, 2, 64 * MIB, 3 * MIB));

    assertThat(replay.json().get("format").getAsString()).isEqualTo("clienttrace");
    assertThat(replay.count("readBytes")).isEqualTo(1000 + 3 * MIB);
  }

  @Test
  void readStartsItsDurationBeforeItsLine() throws IOException {
    String slow = sent(10, CLIENT, 2, 0, MIB).replace("(ns): 1000", "(ns): 4000000000");

    assertThat(run(sent(0, CLIENT, 1, 0, MIB), slow).count("seconds")).isEqualTo(6);
  }

  @Test
  void scanInSmallStepsDoesNotHitItselfButItsRepeatDoes() throws IOException {
    StringBuilder once = new StringBuilder();
    StringBuilder again = new StringBuilder();
    for (int step = 0; step < 32; step++) {
      once.append(sent(step, CLIENT, 1, step * MIB / 4, MIB / 4));
      again.append(sent(100 + step, CLIENT, 1, step * MIB / 4, MIB / 4));
    }

    assertThat(run(once.toString()).figure("hitShare")).isZero();
    assertThat(run(once.toString(), again.toString()).figure("hitShare")).isEqualTo(0.5);
  }

  @Test
  void columnTakesOnlyItsOwnRoomAndIsServedFromItsFourthRead() throws IOException {
    StringBuilder log = new StringBuilder();
    for (int read = 0; read < 5; read++) {
      log.append(sent(read, CLIENT, 1, 100 * MIB, 8 * MIB));
    }
    Replay replay = Replay.ofTexts(folder, "--capacity 8m", log.toString());

    assertThat(replay.figure("hitShare")).isEqualTo(0.4);
    assertThat(replay.pageCacheHitShare()).isEqualTo(0.8);
  }

  @Test
  void blocksOfTwoPoolsAreNotConfused() throws IOException {
    String read = sent(0, CLIENT, 1, 0, MIB);

    assertThat(run(read, read.replace("BP-1-", "BP-2-")).figure("hitShare")).isZero();
  }

  @Test
  void fsckLetsExcludedPathsApply() throws IOException {
    String log =
        sent(0, CLIENT, 1, 0, MIB)
            + sent(1, CLIENT, 1, 0, MIB)
            + sent(2, CLIENT, 2, 0, MIB)
            + sent(3, CLIENT, 2, 0, MIB);
    String fsck =
        """
        FSCK started by hdfs (auth:SIMPLE) from /10.0.0.1 for path / at Sat Jan 31 10:00:00 UTC 2026
        /hbase <dir>
        /hbase/h 1 1048576 bytes, replicated: replication=3, 1 block(s):  OK
        0. BP-1-10.0.0.1-17:blk_1_1001 len=1048576 Live_repl=3

        /logs/a 1048576 bytes, replicated: replication=3, 1 block(s):  OK
        0. BP-1-10.0.0.1-17:blk_2_1001 len=1048576 Live_repl=3

        Status: HEALTHY
        """;

    assertThat(run(log).figure("hitShare")).isEqualTo(0.5);
    assertThat(run(log).out()).contains("4 of 4 reads are of blocks in no --listing");
    assertThat(run(log, fsck).figure("hitShare")).isEqualTo(0.25);
    assertThat(run(log, fsck).out()).contains("0 of 4 reads");
  }

  @Test
  void whatTheLogLacksIsNamed() throws IOException {
    String write = sent(0, CLIENT, 1, 0, MIB).replace("HDFS_READ", "HDFS_WRITE");
    String local =
        "2026-01-31 23:50:00,000 INFO DataNode.clienttrace: src: 127.0.0.1, dest: 127.0.0.1,"
            + " op: REQUEST_SHORT_CIRCUIT_FDS, blockid: 1, srvID: 7c-1f, success: true\n";

    assertThat(run(write + local).failure()).contains("no HDFS_READ", "DEBUG");
    assertThat(run(write + local + sent(1, CLIENT, 1, 0, MIB)).out())
        .contains("Short-circuit reads have no range, and were left out: 1 of them");
  }

  private Replay run(String... logs) throws IOException {
    return Replay.ofTexts(folder, "--capacity 1g", logs);
  }
}
