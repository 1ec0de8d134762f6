package dev.howdah.bench;

import dev.howdah.bench.coordinator.CoordinatorBenchmark;
import dev.howdah.bench.disks.DisksBenchmark;
import dev.howdah.bench.engines.EnginesBenchmark;
import dev.howdah.bench.files.FilesBenchmark;
import dev.howdah.bench.jobs.JobsBenchmark;
import dev.howdah.bench.jobs.OutageBenchmark;
import dev.howdah.bench.memory.MemoryBenchmark;
import dev.howdah.bench.mix.LearningBenchmark;
import dev.howdah.bench.mix.MixBenchmark;
import dev.howdah.bench.namenode.NameNodeBenchmark;
import dev.howdah.bench.namenode.TablesBenchmark;
import dev.howdah.bench.read.ReadBenchmark;
import dev.howdah.bench.scheduler.SchedulerBenchmark;
import dev.howdah.bench.tiers.TiersBenchmark;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The benchmarks that {@code howdah bench} knows. A new one is one line here. */
final class Catalog {
  /** A benchmark, with the options that its JVM needs. */
  record Entry(String name, Supplier<Benchmark> benchmark, List<String> jvmOptions) {}

  /** The optimizing compiler would cost more CPU than it saves. */
  private static final List<String> MIX_OPTIONS =
      List.of(
          "-Xms2g",
          "-Xmx4g",
          "-Xmn1g",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:ReservedCodeCacheSize=128m");

  static final List<Entry> ENTRIES =
      List.of(
          new Entry("read", ReadBenchmark::new, List.of("-Xmx1g", "-XX:+UseParallelGC")),
          new Entry("tiers", TiersBenchmark::new, List.of("-Xmx1g", "-XX:+UseSerialGC")),
          new Entry("files", FilesBenchmark::new, List.of("-Xmx2g", "-XX:+UseSerialGC")),
          // A heap that grew would pass for a process that takes memory.
          new Entry(
              "memory",
              MemoryBenchmark::new,
              List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC")),
          new Entry(
              "disks",
              DisksBenchmark::new,
              List.of(
                  "-Xms512m",
                  "-Xmx512m",
                  "-XX:+AlwaysPreTouch",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1")),
          new Entry("mix", MixBenchmark::new, MIX_OPTIONS),
          new Entry(
              "outage",
              OutageBenchmark::new,
              List.of("-Xmx2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")),
          new Entry("learning", LearningBenchmark::new, MIX_OPTIONS),
          new Entry(
              "jobs",
              JobsBenchmark::new,
              List.of(
                  "-Xmx2g",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:ReservedCodeCacheSize=128m")),
          new Entry("engines", EnginesBenchmark::overSockets, EnginesBenchmark.JVM_OPTIONS),
          new Entry(
              "engines-short-circuit",
              EnginesBenchmark::shortCircuited,
              EnginesBenchmark.JVM_OPTIONS),
          new Entry(
              "scheduler",
              SchedulerBenchmark::new,
              List.of("-Xmx3g", "-Xmn1g", "-XX:+UseSerialGC")),
          new Entry(
              "namenode",
              NameNodeBenchmark::new,
              List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC")),
          new Entry(
              "tables", TablesBenchmark::new, List.of("-Xms1g", "-Xmx1g", "-XX:+UseParallelGC")),
          new Entry(
              "coordinator",
              CoordinatorBenchmark::new,
              List.of("-Xms3g", "-Xmx3g", "-XX:+UseParallelGC")));

  private Catalog() {}

  static Optional<Entry> find(String name) {
    return ENTRIES.stream().filter(entry -> entry.name().equals(name)).findAny();
  }

  static List<String> names() {
    return ENTRIES.stream().map(Entry::name).toList();
  }
}
