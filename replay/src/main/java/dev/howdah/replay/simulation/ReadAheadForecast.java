package dev.howdah.replay.simulation;

import dev.howdah.policy.Policy;
import dev.howdah.replay.trace.ScratchFile;
import dev.howdah.replay.trace.Trace;
import java.io.Closeable;
import java.io.DataInput;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * For each read of a trace, the share of its block that had been read ahead. It is worked out once,
 * as if no cache took any load off the disks, and serves every ranking and size.
 */
public final class ReadAheadForecast implements Closeable {
  /** Gives one share for each read, in the order in which the trace plays them. */
  interface Shares {
    double next() throws IOException;
  }

  private static final double STEPS = 255;

  private final ScratchFile shares;

  private ReadAheadForecast(ScratchFile shares) {
    this.shares = shares;
  }

  public static ReadAheadForecast of(
      Trace trace, Policy policy, DiskModel disks, Consumer<String> progress) throws IOException {
    progress.accept("Reading ahead on " + disks.disks() + " disks");
    ModelledDisks cluster = new ModelledDisks(disks, policy);
    ScratchFile shares = new ScratchFile();
    try {
      trace.play(
          (read, nowMillis) ->
              shares.out().writeByte((int) (STEPS * cluster.read(read, nowMillis))),
          cluster::list);
    } catch (IOException | RuntimeException e) {
      shares.close();
      throw e;
    }
    return new ReadAheadForecast(shares);
  }

  Shares shares() throws IOException {
    DataInput in = shares.from(0);
    return () -> in.readUnsignedByte() / STEPS;
  }

  @Override
  public void close() throws IOException {
    shares.close();
  }
}
