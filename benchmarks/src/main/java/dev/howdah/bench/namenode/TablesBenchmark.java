package dev.howdah.bench.namenode;

import com.google.common.collect.Lists;
import dev.howdah.api.PageInfo;
import dev.howdah.api.RuleReport;
import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.link.Conversation;
import dev.howdah.link.Dialer;
import dev.howdah.proto.Application;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.Waiting;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.net.NetUtils;

/** What rules by path and roll-ups cost a NameNode, in heap and in time under its lock. */
public final class TablesBenchmark implements Benchmark {
  private static final String RULE = "/warehouse/db0";
  private static final int RULE_FILES = Tree.TABLES_IN_A_DATABASE * Tree.FILES_IN_A_TABLE;
  private static final int RULE_BLOCKS = RULE_FILES * Tree.BLOCKS_IN_A_FILE;
  private static final int TABLES = Tree.FILES / Tree.FILES_IN_A_TABLE;
  private static final int USERS = 10_000;
  private static final int FIRST_APPLICATION = 10_000;
  private static final int TIER_BLOCKS = 512;
  private static final Duration BETWEEN_CHANGES = Duration.ofMillis(200);
  private static final List<String> LOCKS =
      List.of("ListForRules", "PathsOfBlocks", "MissingPaths");

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    session.say(
        String.format("Starting a NameNode with %,d files in %,d tables", Tree.FILES, TABLES));
    try (var nameNode =
        new NameNodeProcess(session.newFolder(), true, List.of("-Xms3g", "-XX:+UseParallelGC"))) {
      nameNode.awaitReady();
      try (Agents agents = new Agents(nameNode)) {
        Future<?> idling = agents.startIdling(TIER_BLOCKS);
        long emptyBytes = nameNode.liveHeapBytes();
        session.say(String.format("Keeping %,d files by a rule", RULE_FILES));
        long startNanos = System.nanoTime();
        nameNode.rest().putPolicy("cache: [{path: " + RULE + "}]");
        Waiting.atMost(
            Duration.ofMinutes(10), () -> nameNode.rest().status().copies() >= RULE_BLOCKS);
        report.figure("secondsToCache", (System.nanoTime() - startNanos) / 1e9);
        RuleReport.Rule rule = get(nameNode, "v1/rules", RuleReport.class).rules().get(0);
        report.figure("keptFiles", (double) rule.files(), Target.atLeast(RULE_FILES));
        report.figure(
            "keptBlocks",
            (double) Objects.requireNonNull(rule.coverage()).cachedBlocks(),
            Target.atLeast(RULE_BLOCKS));
        long keptBytes = nameNode.liveHeapBytes();
        report.figure(
            "heapBytesForAKeptBlock",
            (double) (keptBytes - emptyBytes) / RULE_BLOCKS,
            Target.atMost(600));

        session.say(String.format("Reading every table as one of %,d users", USERS));
        announceUsers(nameNode);
        agents.readAs(oneBlockOfEachTable());
        report.figure(
            "tables",
            get(nameNode, "v1/top?by=table", PageInfo.class).total(),
            Target.atLeast(TABLES));
        report.figure(
            "users",
            get(nameNode, "v1/top?by=user", PageInfo.class).total(),
            Target.atLeast(USERS));
        report.figure(
            "rollUpHeapMebibytes",
            (double) (nameNode.liveHeapBytes() - keptBytes) / (1 << 20),
            Target.atMost(45));

        session.say("Changing the rule's tree without a pause");
        measureLocks(nameNode, agents, Duration.ofSeconds(session.quick() ? 20 : 60), report);
        idling.cancel(false);
      }
    }
    report.note(
        String.format(
            "The NameNode is real. Its %,d DataNodes, their agents and the ResourceManager are simulated, on real streams. While the lock is measured, a file under the rule is renamed five times a second, every table is read, and the top tables are asked for, every 10 s.",
            Tree.NODES));
  }

  private static void measureLocks(
      NameNodeProcess nameNode, Agents agents, Duration time, Report report)
      throws IOException, InterruptedException {
    Table table = report.table("Holds of the namesystem's read lock", "for", "holds", "mean ms");
    Map<String, Double> before = nameNode.bean("FSNamesystem");
    long startNanos = System.nanoTime();
    try (FileSystem files =
        FileSystem.newInstance(
            URI.create("hdfs://" + NetUtils.getHostPortString(nameNode.rpcAddress())),
            new Configuration())) {
      List<Path> names = List.of(new Path(Tree.pathOf(0)), new Path(Tree.pathOf(0) + ".moved"));
      for (int change = 0; change < time.dividedBy(BETWEEN_CHANGES); change++) {
        files.rename(names.get(change % 2), names.get(1 - change % 2));
        if (change % 50 == 0) {
          agents.readAs(oneBlockOfEachTable());
          get(nameNode, "v1/top?by=table", PageInfo.class);
        }
        Thread.sleep(BETWEEN_CHANGES.toMillis());
      }
    }
    Map<String, Double> after = nameNode.bean("FSNamesystem");
    double heldNanos = 0;
    double longestMeanNanos = 0;
    for (String lock : LOCKS) {
      String name = "FSNReadLockHowdah" + lock + "Nanos";
      double holds =
          after.getOrDefault(name + "NumOps", 0.0) - before.getOrDefault(name + "NumOps", 0.0);
      double meanNanos = after.getOrDefault(name + "AvgTime", Double.NaN);
      table.row(lock, String.format("%,.0f", holds), Report.ratio(meanNanos / 1e6));
      heldNanos += holds * meanNanos;
      longestMeanNanos = Math.max(longestMeanNanos, meanNanos);
    }
    report.figure(
        "readLockShare", heldNanos / (System.nanoTime() - startNanos), Target.atMost(0.05));
    report.figure("meanLockHoldMillis", longestMeanNanos / 1e6, Target.atMost(1));
  }

  private static Map<Integer, Integer> oneBlockOfEachTable() {
    return IntStream.range(0, TABLES)
        .boxed()
        .collect(
            Collectors.toMap(
                table -> table * Tree.FILES_IN_A_TABLE * Tree.BLOCKS_IN_A_FILE,
                table -> FIRST_APPLICATION + table % USERS));
  }

  /** Says what a ResourceManager would: that each user runs an application. */
  private static void announceUsers(NameNodeProcess nameNode) throws IOException {
    List<Application> applications =
        IntStream.range(0, USERS)
            .mapToObj(
                user ->
                    Application.newBuilder()
                        .setId("application_1700000000000_" + (FIRST_APPLICATION + user))
                        .setName("scan")
                        .setUser("analyst" + user)
                        .setQueue("root.team" + user % 100)
                        .build())
            .toList();
    ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    try (var unused =
        Dialer.forScheduler(
            nameNode.coordinatorAddress(),
            new Configuration(false),
            thread,
            peer -> {
              Lists.partition(applications, 500)
                  .forEach(
                      some ->
                          peer.send(
                              SchedulerMessage.newBuilder().addAllApplications(some).build()));
              return new Conversation<>() {
                @Override
                public void onMessage(SchedulerCommand command) {}

                @Override
                public void onClosed() {}
              };
            })) {
      Waiting.until(
          "the applications are known",
          () -> get(nameNode, "v1/runs", PageInfo.class).total() == USERS);
    } finally {
      thread.shutdown();
    }
  }

  private static <T> T get(NameNodeProcess nameNode, String route, Class<T> type)
      throws IOException {
    return Json.read(nameNode.rest().send("GET", route, "").body(), type);
  }
}
