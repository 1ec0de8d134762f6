package dev.howdah.replay;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

/** Clean traces of each format, whose results depend on the order of their lines. */
final class Samples {
  static final String CSV_HEADER = "second,file,block,bytes,application,affinity,job\n";
  static final String OPTIONS = "--capacity 1g --ranking adaptive,window,arc --json --format ";

  private static final int LINES = 120;

  private Samples() {}

  static String of(String format) {
    Random random = new Random(3);
    StringBuilder text = new StringBuilder(format.equals("csv") ? CSV_HEADER : "");
    for (int line = 0; line < LINES; line++) {
      int second = line / 3 * 45;
      int file = 1 + random.nextInt(Math.min(14, line + 1));
      text.append(
          switch (format) {
            case "csv" ->
                "%d.5,/data/f%d,%d,134217728,app%d,0.%d,job%d\n"
                    .formatted(second, file / 2, file % 2, line % 3, 1 + line % 3, line / 5);
            case "swim" ->
                "job%d\t%d\t0\t%d\t0\t%d\tinputPath%d\t\t\n"
                    .formatted(line, second, 40_000_000L * file, 1L << random.nextInt(30), file);
            default -> audit(second, "user" + line % 3, "open", "/data/f" + file, "");
          });
    }
    return text.toString();
  }

  static String audit(int second, String user, String command, String path, String more) {
    String time =
        LocalDateTime.of(2026, 1, 31, 23, 50)
            .plusSeconds(second)
            .format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss"));
    return ("%s,000 INFO FSNamesystem.audit: allowed=true\tugi=%s (auth:SIMPLE)\tip=/10.0.0.1"
            + "\tcmd=%s\tsrc=%s\t%s\tperm=null\tproto=rpc\n")
        .formatted(time, user, command, path, more.isEmpty() ? "dst=null" : more);
  }

  static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
