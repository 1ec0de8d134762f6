package dev.howdah.it.simulation;

import dev.howdah.agent.format.ReplicaVersion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** The clock, the luck and the replicas of one run. All happens on one thread, by one seed. */
public final class World {
  public static final String POOL = "pool";

  static final long MIB = 1 << 20;

  private static final boolean TRACED = Boolean.getBoolean("trace");

  private record Event(long millis, long order, Runnable action) {}

  final Weather weather;
  final Map<String, Long> counts = new TreeMap<>();

  private final SplittableRandom random;
  private final Path emptyFolder;
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::order));
  private final Map<Long, Long> stamps = new HashMap<>();
  private long nowMillis;
  private long scheduled;
  private boolean troubled = true;
  private long history;

  World(long seed, Weather weather, Path emptyFolder) {
    random = new SplittableRandom(seed);
    this.weather = weather;
    this.emptyFolder = emptyFolder;
  }

  public long nowMillis() {
    return nowMillis;
  }

  public void after(long millis, Runnable action) {
    events.add(new Event(nowMillis + millis, scheduled++, action));
  }

  public void every(long millis, BooleanSupplier goesOn, Runnable action) {
    after(
        millis,
        () -> {
          if (goesOn.getAsBoolean()) {
            action.run();
            every(millis, goesOn, action);
          }
        });
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean chance(double share) {
    return random.nextDouble() < share;
  }

  /** Mostly a small part of the most. */
  public long lateness(long mostMillis) {
    return (long) (Math.pow(random.nextDouble(), 4) * (double) mostMillis);
  }

  /** Never true in fair weather, nor after the last fault. */
  public boolean mishap(double share) {
    return mishap(Weather.FAULTS, share);
  }

  /** Of 1 to 4 MiB. */
  public ReplicaVersion replica(long blockId) {
    return new ReplicaVersion(
        POOL, blockId, stamps.getOrDefault(blockId, 1L), (1 + blockId % 4) * MIB);
  }

  public Path emptyFolder() {
    return emptyFolder;
  }

  /** Notes that something has happened, so that a test can tell that the seeds reach it. */
  public void count(String what) {
    counts.merge(what, 1L, Long::sum);
    trace(what, "");
  }

  boolean mishap(Weather least, double share) {
    return troubled && weather.includes(least) && chance(share);
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  void changeReplica(long blockId) {
    stamps.put(blockId, replica(blockId).generationStamp() + 1);
  }

  void endTroubles() {
    troubled = false;
    trace("the last fault is over", "");
  }

  void trace(String what, Object detail) {
    history = 31 * history + what.hashCode() + nowMillis;
    if (TRACED) {
      System.out.println(nowMillis + " " + what + " " + detail.toString().replaceAll("\\s+", " "));
    }
  }

  /** A digest of all that was traced, and when. */
  long history() {
    return history;
  }

  void run(Duration time, Runnable afterEachEvent) {
    long endMillis = nowMillis + time.toMillis();
    while (!events.isEmpty() && events.element().millis() <= endMillis) {
      Event next = events.remove();
      nowMillis = next.millis();
      next.action().run();
      afterEachEvent.run();
    }
    nowMillis = endMillis;
  }
}
