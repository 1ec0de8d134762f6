package dev.howdah.sandbox.demo;

import dev.howdah.sandbox.jobs.ExampleJob;
import dev.howdah.sandbox.jobs.JobMeter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * What the demo found, as {@code --json} prints it.
 *
 * @param figures each is taken over both jobs together
 */
public record DemoReport(int version, Map<String, Double> figures, List<Row> runs, String note) {
  private static final int VERSION = 1;
  private static final String NOTE =
      "On a laptop the page cache holds all of this input, so even a cold run reads from memory,"
          + " and that hides the time gained. Most of each time is the start of JVMs.";

  /** One run of one job. */
  public record Row(
      String job,
      boolean warm,
      int maps,
      int cacheLocalMaps,
      double cacheLocalShare,
      long readBytes,
      long hitBytes,
      double hitShare,
      double seconds) {
    static Row of(ExampleJob job, boolean warm, JobMeter.Run run) {
      return new Row(
          job.title(),
          warm,
          run.maps(),
          run.cacheLocalMaps(),
          run.cacheLocalShare(),
          run.readBytes(),
          run.hitBytes(),
          run.hitShare(),
          run.time().toMillis() / 1000.0);
    }
  }

  static DemoReport of(List<Row> runs) {
    List<Row> cold = runs.stream().filter(run -> !run.warm()).toList();
    List<Row> warm = runs.stream().filter(Row::warm).toList();
    Map<String, Double> figures =
        Map.of(
            "coldCacheLocalShare", share(cold, Row::cacheLocalMaps, Row::maps),
            "coldHitShare", share(cold, Row::hitBytes, Row::readBytes),
            "warmCacheLocalShare", share(warm, Row::cacheLocalMaps, Row::maps),
            "warmHitShare", share(warm, Row::hitBytes, Row::readBytes));
    return new DemoReport(VERSION, new TreeMap<>(figures), runs, NOTE);
  }

  private static double share(List<Row> runs, ToLongFunction<Row> part, ToLongFunction<Row> whole) {
    return (double) runs.stream().mapToLong(part).sum() / runs.stream().mapToLong(whole).sum();
  }

  public String toText() {
    StringBuilder text =
        new StringBuilder("\njob        run    cache-local maps   hits     time\n");
    for (Row run : runs) {
      text.append(
          String.format(
              Locale.ROOT,
              "%-10s %-5s  %2d of %2d    %3.0f%%   %3.0f%%  %5.1f s\n",
              run.job(),
              run.warm() ? "warm" : "cold",
              run.cacheLocalMaps(),
              run.maps(),
              100 * run.cacheLocalShare(),
              100 * run.hitShare(),
              run.seconds()));
    }
    return text
        + """

        A cache-local map ran on a worker that cached its block when the job was submitted.
        Hits are the share of all bytes read from HDFS that came from Howdah's cache.
        Each job's warm output was identical to its cold output.

        """
        + note.replace(", and that", ",\nand that")
        + "\n\nNext: \"./howdah up\" starts a cluster to try your own jobs on.\n";
  }
}
