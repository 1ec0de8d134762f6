package dev.howdah.sandbox.jobs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A made-up log of a web server. Its words are long and few, so that jobs on it are light. */
public final class SampleLog {
  private static final int PAGES = 200;
  private static final int PAGE_NAME_BYTES = 48;
  private static final int[] STATUSES = {200, 200, 200, 200, 200, 200, 304, 404, 500, 503};

  private SampleLog() {}

  /** Writes whole blocks of it. The same seed gives the same bytes. */
  public static void write(FileSystem files, Path path, int blocks, long seed) throws IOException {
    Random random = new Random(seed);
    String[] pages = Stream.generate(() -> page(random)).limit(PAGES).toArray(String[]::new);
    long leftBytes = blocks * files.getDefaultBlockSize(path);
    try (OutputStream out = new BufferedOutputStream(files.create(path, false), 1 << 16)) {
      while (leftBytes > 0) {
        int status = STATUSES[random.nextInt(STATUSES.length)];
        byte[] line =
            (pages[random.nextInt(PAGES)] + " status=" + status + "\n").getBytes(US_ASCII);
        int length = (int) Math.min(line.length, leftBytes);
        out.write(line, 0, length);
        leftBytes -= length;
      }
    }
  }

  private static String page(Random random) {
    byte[] name = new byte[PAGE_NAME_BYTES];
    random.nextBytes(name);
    return "https://example.com/articles/" + HexFormat.of().formatHex(name);
  }
}
