package dev.howdah.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs as they are kept: rotated, compressed and archived. */
final class PackedFilesTest {
  private static final String OPTIONS = "--capacity 1g --json";
  private static final String LOG = Samples.of("audit");
  private static final int MIDDLE = LOG.indexOf('\n', LOG.length() / 2) + 1;
  private static final byte[] EARLY = LOG.substring(0, MIDDLE).getBytes(UTF_8);
  private static final byte[] LATE = LOG.substring(MIDDLE).getBytes(UTF_8);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bzip2", "xz", "zstd", "lz4-framed"})
  void compressedPartsThatWereJoinedGiveThePlainResult(String kind) throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.writeBytes(compressed(kind, EARLY));
    joined.writeBytes(compressed(kind, LATE));

    assertThat(run(OPTIONS, joined.toByteArray()).json()).isEqualTo(plain());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bzip2", "xz", "zstd", "lz4-framed", "tar", "zip"})
  void fileThatWasCutShortIsAnError(String kind) throws IOException {
    byte[] whole =
        switch (kind) {
          case "tar" -> tar(Map.of("a.log", LATE));
          case "zip" -> zip(Map.of("a.log", LATE));
          default -> compressed(kind, LATE);
        };

    assertThat(run(OPTIONS, EARLY, Arrays.copyOf(whole, whole.length / 2)).failure())
        .containsPattern("replay: cannot read .*input1");
  }

  @Test
  void archivesOfRotatedLogsGiveThePlainResult() throws IOException {
    Map<String, byte[]> logs =
        Map.of(
            "logs/audit.log",
            LATE,
            "logs/audit.log.1.gz",
            Samples.gzip(EARLY),
            "logs/audit.log.2",
            new byte[0],
            "__MACOSX/logs/._audit.log",
            new byte[] {0, 5, 22, 7});

    assertThat(run(OPTIONS, Samples.gzip(tar(logs))).json()).isEqualTo(plain());
    assertThat(run(OPTIONS, zip(logs)).json()).isEqualTo(plain());
  }

  @Test
  void otherFilesInAnArchiveAreNamedAndPassedOver() throws IOException {
    byte[] archive = tar(Map.of("a.log", LOG.getBytes(UTF_8), "gc.log", "pause".getBytes(UTF_8)));
    Replay replay = run(OPTIONS, archive);

    assertThat(replay.json().get("results")).isEqualTo(plain().get("results"));
    assertThat(replay.out()).containsPattern("passed over: .*input0!gc.log");
  }

  @Test
  void twoKindsOfLogAreNotAddedUp() throws IOException {
    byte[] archive = tar(Map.of("a", EARLY, "r", Samples.of("ranger").getBytes(UTF_8)));

    assertThat(run(OPTIONS, archive).failure()).contains("audit", "ranger", "--format");
    assertThat(run(OPTIONS + " --format ranger", archive).count("reads")).isEqualTo(120);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --format audit"})
  void emptyFilesAmongOthersAreFine(String format) throws IOException {
    byte[] blank = "\uFEFF\r\n".getBytes(UTF_8);
    byte[] empty = {};

    assertThat(run(OPTIONS + format, empty, EARLY, blank, Samples.gzip(empty), LATE).json())
        .isEqualTo(plain());
    assertThat(run(OPTIONS + format, empty).failure()).contains("is empty", "no file holds");
  }

  @Test
  void logBesideItsCompressedCopyIsNotTakenForHits() throws IOException {
    assertThat(run(OPTIONS, EARLY, LATE, Samples.gzip(EARLY)).failure())
        .containsPattern("input2 has the same lines as .*input0");
  }

  @Test
  void unknownContentAsksForAFormat() throws IOException {
    assertThat(run(OPTIONS, EARLY, "Dear Ann,".getBytes(UTF_8)).failure())
        .contains("input1", "give --format", "Dear Ann,");
  }

  @Test
  void endlessPackingIsRefused() throws IOException {
    byte[] bytes = EARLY;
    for (int layer = 0; layer < 7; layer++) {
      bytes = Samples.gzip(bytes);
    }

    assertThat(run(OPTIONS, bytes).failure()).contains("packed more than 6 times");
  }

  private JsonObject plain() throws IOException {
    return run(OPTIONS, LOG.getBytes(UTF_8)).json();
  }

  private Replay run(String options, byte[]... contents) throws IOException {
    return Replay.run(options, Replay.save(folder, contents));
  }

  private static byte[] compressed(String kind, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        kind.equals("zstd")
            ? new ZstdOutputStream(bytes)
            : new CompressorStreamFactory().createCompressorOutputStream(kind, bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  private static byte[] tar(Map<String, byte[]> members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream out = new TarArchiveOutputStream(bytes)) {
      for (var member : new TreeMap<>(members).entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(member.getKey());
        entry.setSize(member.getValue().length);
        out.putArchiveEntry(entry);
        out.write(member.getValue());
        out.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  private static byte[] zip(Map<String, byte[]> members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (var member : new TreeMap<>(members).entrySet()) {
        out.putNextEntry(new ZipEntry(member.getKey()));
        out.write(member.getValue());
      }
    }
    return bytes.toByteArray();
  }
}
