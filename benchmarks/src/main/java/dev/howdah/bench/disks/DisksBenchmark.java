package dev.howdah.bench.disks;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.ReadAheadBytes;
import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** First reads and re-reads on the real kernel. Contenders take turns on the same data. */
public final class DisksBenchmark implements Benchmark {
  /** A regular expression for the trials to run, which are named like {@code busy/howdah}. */
  private static final String TRIALS_VARIABLE = "HOWDAH_TRIALS";

  private static final int TUNED_READAHEAD_KIB = 4096;
  private static final int OLD_READAHEAD_KIB = 128;

  @Override
  public List<String> wrapper() throws IOException {
    return Rig.namespaces();
  }

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    session.say("Mounting " + Rig.DISKS + " emulated spindles");
    try (Rig rig = new Rig(session.newFolder())) {
      Contest contest = new Contest(session, rig);
      if (!session.quick() && LargeTier.TRIAL.matches(contest.wanted)) {
        LargeTier.run(session, report);
      }
      if (!contest.wanted.equals(LargeTier.TRIAL)) {
        contest.run(new Workloads(session.quick()));
      }
      new DisksReport(contest.outcomes, contest.aftermaths, report).write();
    }
  }

  private static final class Contest {
    final Map<String, Outcome> outcomes = new LinkedHashMap<>();
    final Map<String, Aftermath> aftermaths = new LinkedHashMap<>();
    final String wanted = Objects.requireNonNullElse(System.getenv(TRIALS_VARIABLE), ".*");
    final Session session;
    final Rig rig;
    final Path home;
    boolean howdahFirst;

    Contest(Session session, Rig rig) throws IOException {
      this.session = session;
      this.rig = rig;
      home = session.newFolder();
    }

    void run(Workloads all) throws IOException, InterruptedException {
      session.say("Writing the tables");
      rig.setReadahead(TUNED_READAHEAD_KIB);
      try (Daemons stock = new Daemons(rig, home, false, Map.of())) {
        Tables.write(stock, all.tables());
        if (!session.quick()) {
          RealGrep.writeInputs(stock);
        }
        runCeilings(
            stock,
            session.quick()
                ? List.of(all.busy())
                : List.of(all.cold(), all.busy(), all.pipeline()));
      }
      takeTurns("busy", all.busy());
      takeTurns("sparse", all.sparse());
      if (session.quick()) {
        return;
      }
      for (Workload workload :
          List.of(all.cold(), all.day(), all.point(), all.grep(), all.pipeline(), all.crowd())) {
        takeTurns(workload.name(), workload);
      }
      rig.setReadahead(OLD_READAHEAD_KIB);
      takeTurns("cold128k", all.cold());
      rig.setReadahead(TUNED_READAHEAD_KIB);
      try (Daemons stock = new Daemons(rig, home, false, Map.of())) {
        Tables.arrangeForLoop(stock);
        runCeilings(stock, List.of(all.loop()));
      }
      takeTurns("loop", all.loop());
      if ("loop/copied".matches(wanted)) {
        measure("loop/copied", all.loop(), true, "copied");
      }
    }

    /** Side by side, each with slots of its own, since they share no disk that they read. */
    void runCeilings(Daemons stock, List<Workload> workloads)
        throws IOException, InterruptedException {
      rig.dropPageCache();
      for (Workload workload : workloads) {
        Trial.warmUp(stock, workload);
      }
      Map<String, FutureTask<Trial.Result>> running = new LinkedHashMap<>();
      for (Workload workload : workloads) {
        String name = workload.name() + "/ceiling";
        if (name.matches(wanted)) {
          FutureTask<Trial.Result> trial =
              new FutureTask<>(() -> new Trial(stock, true).run(workload));
          running.put(name, trial);
          new Thread(trial, name).start();
        }
      }
      try {
        for (Map.Entry<String, FutureTask<Trial.Result>> trial : running.entrySet()) {
          keep(
              trial.getKey(),
              new Outcome(trial.getValue().get(), new Rig.Work(0, 0, 0), ReadAheadBytes.NONE, 0));
        }
      } catch (ExecutionException e) {
        throw new IOException(e.getCause());
      }
      Tables.deleteOutputs(stock);
    }

    void takeTurns(String title, Workload workload) throws IOException, InterruptedException {
      howdahFirst = !howdahFirst;
      for (boolean howdah : List.of(howdahFirst, !howdahFirst)) {
        String name = title + (howdah ? "/howdah" : "/stock");
        if (name.matches(wanted)) {
          measure(name, workload, howdah, "auto");
        }
      }
    }

    /** On new daemons, so that Howdah has cached nothing and knows no user. */
    void measure(String name, Workload workload, boolean howdah, String dramKind)
        throws IOException, InterruptedException {
      boolean slow = workload.beside() == Workload.Beside.SLOW_NETWORK;
      Map<String, String> agentKeys =
          Map.of(
              "howdah.tier.dram.capacity",
              workload.tierMebibytes() / Rig.WORKERS + "m",
              "howdah.tier.dram.kind",
              dramKind,
              // In place of the speed that a real interface tells.
              "howdah.network.rate",
              String.valueOf(slow ? Rig.LIMITED_BYTES_PER_SECOND : 0));
      try (Daemons daemons = new Daemons(rig, home, howdah, agentKeys)) {
        if (workload.beside() == Workload.Beside.REAL_GREP) {
          RealGrep.warmUp(daemons);
        }
        rig.dropPageCache();
        rig.squeeze(Rig.MEMORY_MIB);
        Trial.warmUp(daemons, workload);
        Rig.Work before = rig.work();
        rig.pace(true);
        if (slow) {
          rig.limitNetwork(true);
        }
        Trial.Result result = new Trial(daemons, false).run(workload);
        if (slow) {
          rig.limitNetwork(false);
        }
        rig.pace(false);
        Rig.Work work = rig.work().since(before);
        Tables.deleteOutputs(daemons);
        if (howdah) {
          CacheStatus status = daemons.rest().status();
          keep(name, new Outcome(result, work, status.readAhead(), status.hitBytes()));
        } else {
          keep(name, new Outcome(result, work, ReadAheadBytes.NONE, 0));
        }
        if (workload.tierMebibytes() > 0 && !slow && dramKind.equals("auto")) {
          aftermaths.put(name, Aftermath.of(rig, daemons, howdah));
          session.say(name + ": " + aftermaths.get(name));
        }
      }
    }

    void keep(String name, Outcome outcome) {
      outcomes.put(name, outcome);
      session.say(name + ": " + String.join(" | ", outcome.cells()));
    }
  }
}
