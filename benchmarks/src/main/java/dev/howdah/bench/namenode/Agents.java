package dev.howdah.bench.namenode;

import dev.howdah.api.CacheStatus;
import dev.howdah.link.Dialer;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.Waiting;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/** A simulated agent for each node of the {@link Tree}, each on a connection of its own. */
public final class Agents implements Closeable {
  /** For each agent, so 128 MiB a second on every node. */
  static final int ACCESSES_PER_SECOND = 1;

  /** The real agent's tick. */
  private static final long STEP_MILLIS = 25;

  private static final int ACCESSES_IN_A_STEP =
      (int) (Tree.NODES * ACCESSES_PER_SECOND * STEP_MILLIS / 1000);
  private static final int APPLICATIONS = 200;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final NameNodeProcess nameNode;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "agents"));
  private final List<DialledAgent> agents = new ArrayList<>();
  private final List<Dialer<AgentCommand, AgentMessage>> dialers = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private final AtomicLong accesses = new AtomicLong();

  /** The agents' time, which passes only while they read. */
  private long nowMillis;

  public Agents(NameNodeProcess nameNode) throws IOException {
    this.nameNode = nameNode;
    Configuration site = new Configuration(false);
    for (int node = 0; node < Tree.NODES; node++) {
      DialledAgent agent = new DialledAgent(Tree.nodeName(node), random.nextInt(1000));
      agents.add(agent);
      InetAddress source = InetAddress.getByName(Tree.nodeAddress(node));
      dialers.add(
          Dialer.forAgent(nameNode.coordinatorAddress(), source, site, thread, agent::greet));
    }
  }

  /**
   * Reads every block once, and returns when the coordinator has caught up. The tiers open only for
   * the hot blocks, so that those are what they hold.
   */
  public void readEverything() throws IOException {
    await("every agent reports", status -> status.nodes().size() == Tree.NODES);
    for (int first = Tree.HOT_BLOCKS; first < Tree.BLOCKS; first += Tree.HOT_BLOCKS) {
      readUncached(first, Math.min(Tree.BLOCKS, first + Tree.HOT_BLOCKS));
    }
    thread.execute(() -> agents.forEach(agent -> agent.openTier(Tree.TIER_BLOCKS)));
    // More than once if the machine is so slow that the coordinator asks for contents meanwhile.
    Waiting.until("the hot blocks are cached", () -> readUncached(0, Tree.HOT_BLOCKS) == 0);
  }

  /** Gives every node a tier, and has it report at the coordinator's pace from now on. */
  ScheduledFuture<?> startIdling(int tierBlocks) throws IOException {
    await("every agent reports", status -> status.nodes().size() == Tree.NODES);
    thread.execute(() -> agents.forEach(agent -> agent.openTier(tierBlocks)));
    return everyStep(
        () -> {
          nowMillis += STEP_MILLIS;
          agents.forEach(agent -> agent.reportIfDue(nowMillis));
        });
  }

  /** Reads each block as a task of the application with the number that goes with it. */
  void readAs(Map<Integer, Integer> applicationByBlock) throws IOException {
    CompletableFuture.runAsync(
            () -> applicationByBlock.forEach((block, number) -> read(block, client(number))),
            thread)
        .join();
    awaitCoordinator();
  }

  /** Sends reports like those of the turns, but faster, so that the JVM compiles their path. */
  void warmUp(int reports) throws IOException {
    for (int sent = 0; sent < reports; sent += ACCESSES_IN_A_STEP) {
      CompletableFuture.runAsync(this::reportAStepAtOnce, thread).join();
    }
    awaitCoordinator();
  }

  /** Reads at the stated rate, until cancelled. Half of the reads are of hot blocks. */
  ScheduledFuture<?> startReading() {
    return everyStep(this::step);
  }

  /** Says nothing, and keeps so much of a core busy, until cancelled. */
  ScheduledFuture<?> startSpinning(double cores) {
    long nanos = (long) (cores * (double) TimeUnit.MILLISECONDS.toNanos(STEP_MILLIS));
    return everyStep(
        () -> {
          long endNanos = THREADS.getCurrentThreadCpuTime() + nanos;
          while (THREADS.getCurrentThreadCpuTime() < endNanos) {
            Thread.onSpinWait();
          }
        });
  }

  /** Of their thread and those of their connections. */
  long processorNanos() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(each -> each.getName().equals("agents") || each.getName().startsWith("grpc-"))
        .mapToLong(each -> THREADS.getThreadCpuTime(each.getId()))
        .sum();
  }

  long accesses() {
    return accesses.get();
  }

  public long fills() {
    return CompletableFuture.supplyAsync(
            () -> agents.stream().mapToLong(DialledAgent::fills).sum(), thread)
        .join();
  }

  @Override
  public void close() {
    dialers.forEach(Dialer::close);
    thread.shutdownNow();
  }

  private ScheduledFuture<?> everyStep(Runnable step) {
    return thread.scheduleAtFixedRate(step, STEP_MILLIS / 2, STEP_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void step() {
    nowMillis += STEP_MILLIS;
    for (int count = 0; count < ACCESSES_IN_A_STEP; count++) {
      readAny();
    }
    agents.forEach(agent -> agent.reportIfDue(nowMillis));
  }

  private void reportAStepAtOnce() {
    for (int count = 0; count < ACCESSES_IN_A_STEP; count++) {
      readAny().report();
    }
  }

  private DialledAgent readAny() {
    return read(random.nextInt(random.nextBoolean() ? Tree.HOT_BLOCKS : Tree.BLOCKS), client());
  }

  /** Returns how many it read. */
  private long readUncached(int from, int to) throws IOException {
    long before = accesses.get();
    CompletableFuture.runAsync(() -> reportUncached(from, to), thread).join();
    awaitCoordinator();
    return accesses.get() - before;
  }

  private void reportUncached(int from, int to) {
    for (int first = from; first < from + Tree.NODES; first++) {
      DialledAgent agent = agents.get(Tree.nodeOf(first, 0));
      for (int block = first; block < to; block += Tree.NODES) {
        if (!agent.holds(Tree.blockId(block))) {
          agent.read(Tree.blockId(block), client());
          accesses.incrementAndGet();
        }
      }
      agent.report();
    }
  }

  /** On the node that caches it, as the lens would have it, or else on any that has a replica. */
  private DialledAgent read(int block, String client) {
    DialledAgent agent = agents.get(Tree.nodeOf(block, random.nextInt(Tree.REPLICAS)));
    for (int replica = 0; replica < Tree.REPLICAS; replica++) {
      DialledAgent other = agents.get(Tree.nodeOf(block, replica));
      agent = other.holds(Tree.blockId(block)) ? other : agent;
    }
    agent.read(Tree.blockId(block), client);
    accesses.incrementAndGet();
    return agent;
  }

  private String client() {
    return client(1000 + random.nextInt(APPLICATIONS));
  }

  private static String client(int number) {
    return "DFSClient_attempt_1700000000000_" + number + "_m_000123_0_-1234567890_1";
  }

  private void awaitCoordinator() throws IOException {
    await(
        "the coordinator has caught up",
        status ->
            status.readBytes() == accesses.get() * Tree.BLOCK_BYTES && status.fillsUnderWay() == 0);
  }

  /** A coordinator that is behind may answer 503. */
  private void await(String what, Predicate<CacheStatus> condition) throws IOException {
    Waiting.until(
        what,
        () -> {
          HttpResponse<String> reply = nameNode.rest().send("GET", "v1/status", "");
          return reply.statusCode() == 200
              && condition.test(Json.read(reply.body(), CacheStatus.class));
        });
  }
}
