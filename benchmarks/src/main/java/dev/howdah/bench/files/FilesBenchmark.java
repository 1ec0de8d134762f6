package dev.howdah.bench.files;

import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.files.ColumnarTable.Outcome;
import dev.howdah.bench.files.ColumnarTable.Reader;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** The hits of a second pass over many small files, and the room that one column takes. */
public final class FilesBenchmark implements Benchmark {
  private static final ClusterOptions ONE_WORKER =
      ClusterOptions.DEFAULT.withWorkers(1).withYarn(false).withDramBytes(1L << 30);
  private static final String KIND_KEY = "howdah.tier.dram.kind";
  private static final int SCANS = 12;

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    if (isChosen("columns")) {
      columns(session, report);
    }
    Table table =
        report.table(
            "A second pass over small files",
            "files",
            "DRAM",
            "hit share",
            "failed fills",
            "copies that the kernel took");

    for (int count : session.quick() ? List.of(22_000) : List.of(22_000, 100_000)) {
      for (String kind : List.of("resident", "copied")) {
        if (isChosen(count + "/" + kind)) {
          session.say(count + " small files, " + kind);
          smallFiles(session, count, kind, report, table);
        }
      }
    }
    report.note(
        ("Nothing is modelled. %d threads read files of %d bytes from one DataNode, and the second"
                + " pass follows the first at once. A column is a sixth of six files of 11.4 MiB,"
                + " scanned %d times over loopback with default socket buffers; hits are those of"
                + " the later half.")
            .formatted(SmallFiles.READERS, SmallFiles.FILE_BYTES, SCANS));
  }

  private static boolean isChosen(String trial) {
    return trial.matches(System.getenv().getOrDefault("HOWDAH_TRIALS", ".*"));
  }

  private static void smallFiles(Session session, int count, String kind, Report report, Table rows)
      throws IOException, InterruptedException {
    try (EmbeddedCluster cluster = session.startCluster(ONE_WORKER.withSiteKey(KIND_KEY, kind))) {
      double hitShare =
          SmallFiles.makeIn(cluster, count).hitShareOfSecondPass(/* awaitsFills= */ false);
      report.figure(kind + "HitShareOf" + count, hitShare, Target.atLeast(0.95));
      rows.row(
          String.valueOf(count),
          kind,
          Report.ratio(hitShare),
          String.valueOf(counted("howdahAgentFillsFailed.*")),
          String.valueOf(counted("howdahAgentCopiesRemoved.reason.reclaimed")));
    }
  }

  private static void columns(Session session, Report report)
      throws IOException, InterruptedException {
    Table rows =
        report.table(
            "One column of six", "reader", "column", "room / size", "hit share", "counted / read");
    List<Outcome> outcomes = new ArrayList<>();
    try (EmbeddedCluster cluster =
        session.startCluster(ONE_WORKER.withSiteKey(KIND_KEY, "copied"))) {
      for (Reader reader : Reader.values()) {
        String name = reader.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        session.say("columns by " + name);
        for (int column : List.of(0, 2, 4)) {
          ColumnarTable table = new ColumnarTable(cluster, "columns");
          Outcome outcome = table.scan(reader, column, 1, SCANS);
          table.delete();
          outcomes.add(outcome);
          rows.row(
              name,
              String.valueOf(column + 1),
              Report.ratio(outcome.room()),
              Report.ratio(outcome.hitShare()),
              Report.ratio(outcome.counted()));
        }
      }
      ColumnarTable table = new ColumnarTable(cluster, "whole");
      report.figure(
          "wholeScanHitShare",
          table.scan(Reader.STREAM, 0, ColumnarTable.COLUMNS, 2).hitShare(),
          Target.atLeast(0.99));
    }
    report.figure(
        "columnRoom",
        outcomes.stream().mapToDouble(Outcome::room).max().orElseThrow(),
        Target.atMost(3));
    report.figure(
        "columnHitShare",
        outcomes.stream().mapToDouble(Outcome::hitShare).min().orElseThrow(),
        Target.atLeast(0.95));
  }

  /** The sum of the running agent's counters whose names match. */
  private static long counted(String pattern) throws IOException {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    try {
      long count = 0;
      for (ObjectName bean :
          beans.queryNames(new ObjectName("howdah.datanode:name=" + pattern + ",*"), null)) {
        count += (long) beans.getAttribute(bean, "Count");
      }
      return count;
    } catch (JMException e) {
      throw new IOException("the agent's counters " + pattern + " cannot be read", e);
    }
  }
}
