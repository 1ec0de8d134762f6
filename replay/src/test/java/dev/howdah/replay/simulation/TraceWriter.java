package dev.howdah.replay.simulation;

import dev.howdah.policy.Policy;
import dev.howdah.replay.format.TraceLoader;
import dev.howdah.replay.format.TraceSettings;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Gathers jobs into a CSV trace. */
final class TraceWriter {
  static final long BLOCK_BYTES = 1024;

  record Application(String name, double affinity) {}

  private final StringBuilder csv =
      new StringBuilder("second,file,block,bytes,application,affinity,job\n");
  private int jobs;

  /** Reads a file's blocks from the first, evenly over some seconds. */
  void job(double second, String file, int blocks, double seconds, Application application) {
    jobs++;
    for (int block = 0; block < blocks; block++) {
      row(second + block * seconds / blocks, file, block, BLOCK_BYTES, application);
    }
  }

  /** A job that reads one block. */
  void read(double second, String file, long bytes, Application application) {
    jobs++;
    row(second, file, 0, bytes, application);
  }

  Trace read(Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("trace.csv"), csv);
    Trace trace = new Trace();
    TraceSettings settings = new TraceSettings(Policy.DEFAULT, null, null, 1, 1, 0, 0);
    TraceLoader.load(settings, List.of(), List.of(file), trace, progress -> {});
    return trace;
  }

  private void row(double second, String file, int block, long bytes, Application application) {
    csv.append(Math.round(second * 1000) / 1000.0).append(',').append(file).append(',');
    csv.append(block).append(',').append(bytes).append(',').append(application.name()).append(',');
    csv.append(application.affinity()).append(',').append(jobs).append('\n');
  }
}
