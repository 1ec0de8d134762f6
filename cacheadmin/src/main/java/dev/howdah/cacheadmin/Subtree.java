package dev.howdah.cacheadmin;

import dev.howdah.policy.Units;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Path;

/** A file, or the files under a folder, and the orders that an operator can give for them. */
record Subtree(RestClient nameNode, Path qualified) {
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  /** How much of it is cached. */
  record Coverage(Fields reply) {
    long blocks() {
      return reply.whole("blocks");
    }

    long bytes() {
      return reply.whole("bytes");
    }

    long cachedBlocks() {
      return reply.whole("cachedBlocks");
    }

    long blocksUnderWay() {
      return reply.whole("blocksUnderWay");
    }

    boolean isWhole() {
      return cachedBlocks() == blocks();
    }

    boolean isSettled() {
      return blocksUnderWay() == 0;
    }

    String describe() {
      return "%s of %s cached (%s of %s)%s"
          .formatted(
              cachedBlocks(),
              Figures.count(blocks(), "block"),
              reply.size("cachedBytes"),
              reply.size("bytes"),
              isSettled() ? "" : ", " + blocksUnderWay() + " under way");
    }
  }

  String path() {
    return qualified.toUri().getPath();
  }

  Route route(String name) {
    return new Route(name).with("path", path());
  }

  Coverage coverage() throws IOException {
    return new Coverage(nameNode.post(route("v1/warm").with("dryRun", true)));
  }

  /** With no time given, the hold lasts for the policy's window. */
  Coverage warm(Optional<Duration> hold) throws IOException {
    Route warm = route("v1/warm");
    return new Coverage(
        nameNode.post(
            hold.map(time -> warm.with("hold", Units.formatDuration(time))).orElse(warm)));
  }

  /** Also ends any hold, and any earlier keep-out. */
  Coverage evict(Duration keepOut) throws IOException {
    return new Coverage(
        nameNode.post(route("v1/evict").with("keepOut", Units.formatDuration(keepOut))));
  }

  /** Polls until the goal is met or the time is up, and returns the last answer either way. */
  Coverage await(
      Coverage first, Predicate<Coverage> goal, Duration timeout, Consumer<Coverage> onChange)
      throws IOException {
    long startNanos = System.nanoTime();
    long pauseMillis = FIRST_PAUSE_MILLIS;
    Coverage latest = first;
    while (!goal.test(latest)) {
      long leftMillis = timeout.minusNanos(System.nanoTime() - startNanos).toMillis();
      if (leftMillis <= 0) {
        break;
      }
      pause(Math.min(pauseMillis, leftMillis));
      long askedNanos = System.nanoTime();
      Coverage polled = coverage();
      // Each poll has the NameNode list the whole path, so a large one is asked about less often.
      long tookMillis = (System.nanoTime() - askedNanos) / 1_000_000;
      pauseMillis = Math.max(4 * tookMillis, Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS));
      if (!polled.equals(latest) && !goal.test(polled)) {
        onChange.accept(polled);
      }
      latest = polled;
    }
    return latest;
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
