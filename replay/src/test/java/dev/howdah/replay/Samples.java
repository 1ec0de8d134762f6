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
            case "ranger" -> ranger(second, "user" + line % 3, "open", "/data/f" + file, "");
            case "clienttrace" -> sent(second, "NONMAPREDUCE_7", file, 0, 128 << 20);
            default -> audit(second, "user" + line % 3, "open", "/data/f" + file, "");
          });
    }
    return text.toString();
  }

  static String audit(int second, String user, String command, String path, String more) {
    return ("%s,000 INFO FSNamesystem.audit: allowed=true\tugi=%s (auth:SIMPLE)\tip=/10.0.0.1"
            + "\tcmd=%s\tsrc=%s\t%s\tperm=null\tproto=rpc\n")
        .formatted(time(second), user, command, path, more.isEmpty() ? "dst=null" : more);
  }

  /** The members in {@code more} start with a comma. */
  static String ranger(int second, String user, String access, String path, String more) {
    return """
        {"repoType":1,"repo":"hadoop","reqUser":"%s","evtTime":"%s.000","access":"%s",\
        "resource":"%s","resType":"path","action":"read","result":1,"tags":[]%s}
        """
        .formatted(user, time(second), access, path, more);
  }

  /** A DataNode's line for a read that took no time. Its bytes include the checksums. */
  static String sent(int second, String client, long block, long offset, long bytes) {
    return """
        %s,000 DEBUG org.apache.hadoop.hdfs.server.datanode.DataNode.clienttrace: \
        src: /10.0.0.2:9866, dest: /10.0.0.9:41000, volume: /data/1, bytes: %d, op: HDFS_READ, \
        cliID: DFSClient_%s_1, offset: %d, srvID: 7c-1f, blockid: BP-1-10.0.0.1-17:blk_%d_1001, \
        duration(ns): 1000
        """
        .formatted(time(second), bytes + 4 * ((bytes + 511) / 512), client, offset, block);
  }

  /** The log runs over midnight, and into February. */
  private static String time(int second) {
    return LocalDateTime.of(2026, 1, 31, 23, 50)
        .plusSeconds(second)
        .format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss"));
  }

  static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
