package dev.howdah.replay;

import static dev.howdah.replay.Samples.audit;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sizes from {@code hdfs oiv -p Delimited}. */
final class OivListingTest {
  private static final String HEADER =
      "Path|Replication|ModificationTime|AccessTime|PreferredBlockSize|BlocksCount|FileSize"
          + "|NSQUOTA|DSQUOTA|Permission|UserName|GroupName\n";
  private static final String FOLDER =
      "/|0|2026-01-01 08:00|1970-01-01 00:00|0|0|0|9223372036854775807|-1|drwxr-xr-x|hdfs|staff\n";

  @TempDir Path folder;

  /** The delimiter, the path as oiv writes it, and the path as the audit log does. */
  @ParameterizedTest
  @CsvSource({
    "'\t', /a, /a",
    "'\t', '/a\t7\tb', /a\\t7\\tb",
    "'\t', '\"/a,\"\"b\"', '/a,\\\"b'",
    "'\t', '\"/a%x0Ab\"', /a\\nb",
    "',', '\"/a,b\"', '/a,b'",
    "' ; ', /Suppressed 5 messages from b, /Suppressed 5 messages from b",
    ";, /a;b, /a;b"
  })
  void pathMayHoldTheDelimiter(String delimiter, String listed, String logged) throws IOException {
    String listing = (HEADER + FOLDER + row(listed, 134217728)).replace("|", delimiter);
    Replay replay = run(listing, logged);

    assertThat(replay.count("readBytes")).isEqualTo(5000);
    assertThat(replay.count("unreadableLines")).isZero();
  }

  @Test
  void fileHasItsOwnBlockSize() throws IOException {
    assertThat(run(HEADER + row("/a", 1024), "/a").count("reads")).isEqualTo(5);
  }

  @Test
  void headerMayBeGoneOrHaveMoreColumns() throws IOException {
    String more =
        HEADER.replace("\n", "|StoragePolicyId\n") + row("/a", 1024).replace("\n", "|7\n");

    assertThat(run(row("/a", 1024).replace('|', '\t'), "/a").count("readBytes")).isEqualTo(5000);
    assertThat(run(more, "/a").count("readBytes")).isEqualTo(5000);
  }

  @Test
  void whatCannotBeSplitIsNamed() throws IOException {
    String listing = HEADER + row("/a", 1024);

    assertThat(run(listing.replace('|', ' '), "/a").failure()).contains("the delimiter \" \"");
    assertThat(run(listing.replace("staff", "a|b"), "/a").err())
        .contains("line 2: its cells do not line up");
  }

  @Test
  void exportThatFailedDoesNotGiveEveryFileTheDefaultSize() throws IOException {
    assertThat(run("", "/a").failure()).contains("lists no file");
    assertThat(run(HEADER + FOLDER, "/a").failure()).contains("lists no file");
  }

  @Test
  void traceWithItsOwnSizesTakesNoListing() throws IOException {
    assertThat(Replay.ofTexts(folder, "--capacity 1g", Samples.of("csv"), HEADER).failure())
        .contains("has its own sizes");
  }

  private static String row(String path, long blockBytes) {
    return "%s|3|2026-01-01 08:00|2026-01-01 08:00|%d|1|5000|0|0|-rw-r--r--+|ann|staff\n"
        .formatted(path, blockBytes);
  }

  private Replay run(String listing, String opened) throws IOException {
    Path file = Files.writeString(folder.resolve("listing"), listing);
    return Replay.ofTexts(
        folder, "--capacity 1g --listing " + file, audit(0, "ann", "open", opened, ""));
  }
}
