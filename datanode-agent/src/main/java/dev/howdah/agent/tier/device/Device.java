package dev.howdah.agent.tier.device;

import dev.howdah.agent.format.DamagedException;
import dev.howdah.base.runtime.Clock;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.io.IOUtils;

/**
 * The way to what lies under one directory. Every operation on it goes through here, so that its
 * health is known.
 *
 * <p>A thread that waits for a device cannot be interrupted. So the device has threads of its own,
 * and a caller who has waited too long walks away. Only a read of memory saves that hop, and a
 * fill: each has a watchdog instead.
 */
public final class Device {
  /** One step, which takes a sound device well under 100 ms. */
  @FunctionalInterface
  public interface Io<T> {
    T run() throws IOException;
  }

  /** The same, with no result. */
  @FunctionalInterface
  public interface Step {
    void run() throws IOException;
  }

  /**
   * Runs before each operation, in the manner of Hadoop's fault injectors: no file system can be
   * made to fail or hang on demand.
   */
  @FunctionalInterface
  public interface Injector {
    Injector NONE = directory -> {};

    void before(Path directory) throws IOException;
  }

  private final Path directory;
  private final boolean isMemory;
  private final Executor threads;
  private final Clock clock;
  private final Injector injector;
  private final DeviceHealth health = new DeviceHealth();

  public Device(
      Path directory, boolean isMemory, Executor threads, Clock clock, Injector injector) {
    this.directory = directory;
    this.isMemory = isMemory;
    this.threads = threads;
    this.clock = clock;
    this.injector = injector;
  }

  /**
   * Does the work on one of the device's threads, for a caller that serves other directories too.
   *
   * @throws StalledException if the work has not ended in time, or was never begun
   */
  public <T> T callApart(Io<T> io) throws IOException {
    if (health.isHung()) {
      throw stalled();
    }
    return handOver(io, new CompletableFuture<>(), DeviceHealth.TIMEOUT);
  }

  /** As the other {@code call}, for work that uses nothing that the caller must release. */
  public <T> T call(Io<T> io) throws IOException {
    return call(io, new CompletableFuture<>());
  }

  /**
   * Does a reader's work, unless the device hangs. Memory is read on the calling thread.
   *
   * @param ended completed when the work no longer uses its files and buffers
   * @throws StalledException if the work has not ended, or was never begun
   */
  public <T> T call(Io<T> io, CompletableFuture<Boolean> ended) throws IOException {
    if (!isMemory && !health.isHung()) {
      try {
        return handOver(io, ended, DeviceHealth.READ_TIMEOUT);
      } catch (StalledException e) {
        noteStall();
        throw e;
      }
    }
    try {
      if (health.isHung()) {
        throw stalled();
      }
      return watch(io);
    } finally {
      ended.complete(true);
    }
  }

  /** Does the work on this thread, however long it takes. */
  public void run(Step step) throws IOException {
    watch(
        () -> {
          step.run();
          return true;
        });
  }

  /** The same, with a result. */
  public <T> T watch(Io<T> io) throws IOException {
    DeviceHealth.Operation operation = health.begin(clock.nanoTime());
    try {
      injector.before(directory);
      return io.run();
    } catch (StalledException elsewhere) {
      health.forget(operation);
      throw elsewhere;
    } catch (DamagedException
        | FileNotFoundException
        | NoSuchFileException
        | ClosedChannelException ofOneFile) {
      throw ofOneFile;
    } catch (IOException e) {
      if (!ResourceExhaustion.explains(e)) {
        health.noteError(e, clock.nanoTime());
      }
      throw e;
    } finally {
      health.end(operation, clock.nanoTime());
    }
  }

  /**
   * Does work on this thread that should need only the page cache. Its speed says nothing of the
   * device, but if it hangs, so does the device.
   */
  public <T> T watchCached(Io<T> io) throws IOException {
    DeviceHealth.Operation operation = health.begin(clock.nanoTime());
    try {
      return io.run();
    } finally {
      health.forget(operation);
    }
  }

  /** Whether reads should come here, and not go to the disk. */
  public boolean serves() {
    return health.serves(clock.nanoTime());
  }

  /** Whether readers use it on their own threads. */
  public boolean isMemory() {
    return isMemory;
  }

  public boolean isHung() {
    return health.isHung();
  }

  /** A reader has given up waiting. Others go to the disk until what it waited for has ended. */
  public void noteStall() {
    health.noteStall(clock.nanoTime());
  }

  public void look() {
    health.look(clock.nanoTime());
  }

  /** Why it takes no fills; empty if it does. */
  String problem() {
    String problem = health.problem(clock.nanoTime());
    return problem.isEmpty()
        ? ""
        : "%s is degraded: %s; check its device, which returns unaided when it mends"
            .formatted(directory, problem);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing a late result cannot throw.
  private <T> T handOver(Io<T> io, CompletableFuture<Boolean> ended, Duration timeout)
      throws IOException {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      threads.execute(() -> complete(result, io, ended));
      return result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      ended.complete(true);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      look();
    }
    result.thenAccept(late -> IOUtils.closeStream(late instanceof Closeable open ? open : null));
    throw stalled();
  }

  private <T> void complete(
      CompletableFuture<T> result, Io<T> io, CompletableFuture<Boolean> ended) {
    try {
      T value = watch(io);
      ended.complete(true);
      result.complete(value);
    } catch (Throwable e) {
      ended.complete(true);
      result.completeExceptionally(e);
    }
  }

  private StalledException stalled() {
    return new StalledException("the device under " + directory + " does not answer");
  }
}
