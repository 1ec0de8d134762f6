package dev.howdah.bench.disks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The workers' hardware: real ext4 and a real page cache, on emulated spindles. Bytes are an eighth
 * of a real cluster's, and times are real.
 */
final class Rig implements Closeable {
  static final int SCALE = 8;
  static final int WORKERS = 4;
  static final int DISKS_PER_WORKER = 2;
  static final int DISKS = WORKERS * DISKS_PER_WORKER;
  static final int BLOCK_BYTES = (128 << 20) / SCALE;
  static final int DISK_BYTES_PER_SECOND = 150_000_000 / SCALE;
  static final int SEEK_MICROS = 8_000;

  /** 2.5 Gb/s, which is what a worker's two disks read together. */
  static final int LIMITED_BYTES_PER_SECOND = 312_500_000 / SCALE;

  /** For the page cache and the tiers of all workers together. */
  static final int MEMORY_MIB = 3072;

  /**
   * The script has no parent, so it is not ended with the descendants of this process. The shell
   * stays until this process goes, since Java closes the pipes of a child that has ended.
   */
  private static final String DETACHED =
      "setsid --fork bash rig.sh \"$@\"; exec tail --pid=$PPID -f /dev/null >/dev/null";

  /** What all spindles have done. */
  record Work(long readBytes, long seeks, long busyMicros) {
    Work since(Work earlier) {
      return new Work(
          readBytes - earlier.readBytes, seeks - earlier.seeks, busyMicros - earlier.busyMicros);
    }
  }

  private final Path folder;
  private final Process supervisor;
  private final List<String> loops;
  private final Process memoryHolder;

  Rig(Path folder) throws IOException {
    this.folder = folder;
    for (String name : List.of("rig.sh", "spindle.c", "pages.c")) {
      try (InputStream source = Objects.requireNonNull(Rig.class.getResourceAsStream(name))) {
        Files.copy(source, folder.resolve(name));
      }
    }
    List<String> command = new ArrayList<>(List.of("bash", "-c", DETACHED, ""));
    Stream.of(DISKS, DISK_BYTES_PER_SECOND, SEEK_MICROS, SCALE)
        .forEach(number -> command.add(String.valueOf(number)));
    IntStream.range(0, WORKERS).forEach(worker -> command.add(addressOf(worker)));
    supervisor = start(command);
    loops = Splitter.on(' ').splitToList(lineFrom(supervisor, "the spindles did not start"));
    memoryHolder = start(List.of("./pages", "hold"));
  }

  /** Says what this machine lacks, and otherwise how to start the benchmark's JVM. */
  static List<String> namespaces() throws IOException {
    if (!Files.isWritable(Path.of("/dev/loop-control")) || !Files.exists(Path.of("/dev/fuse"))) {
      throw new IOException(
          "bench disks needs Linux, root, /dev/fuse and /dev/loop-control, to mount its spindles");
    }
    List<String> path = Splitter.on(File.pathSeparator).splitToList(System.getenv("PATH"));
    List<String> missing = new ArrayList<>();
    Stream.of("gcc", "ip", "losetup", "mkfs.ext4", "setsid", "tc", "unshare")
        .filter(tool -> path.stream().noneMatch(each -> Files.isExecutable(Path.of(each, tool))))
        .forEach(missing::add);
    if (!Files.exists(Path.of("/usr/include/fuse3/fuse_lowlevel.h"))) {
      missing.add("the headers of libfuse 3");
    }
    if (!missing.isEmpty()) {
      throw new IOException(
          "bench disks needs "
              + String.join(", ", missing)
              + "; on Debian, install gcc, libfuse3-dev, e2fsprogs and iproute2");
    }
    return List.of("unshare", "--mount", "--net");
  }

  /** In the benchmark's own network namespace. */
  static String addressOf(int worker) {
    return "192.0.2." + (worker + 1);
  }

  Path volume(int disk) {
    return folder.resolve("spindle" + disk).resolve("volume");
  }

  /** A tmpfs. */
  Path tiers() {
    return folder.resolve("tiers");
  }

  /** Unpaced, the spindles are as fast as the machine, which is for what is not measured. */
  void pace(boolean paced) throws IOException {
    for (int disk = 0; disk < DISKS; disk++) {
      Files.writeString(head(disk), paced ? "1" : "0", StandardOpenOption.WRITE);
    }
  }

  /** Takes the size at full scale. The kernel reads up to the largest request, if that is more. */
  void setReadahead(int kibibytes) throws IOException {
    for (String loop : loops) {
      Path queue = Path.of("/sys/block", loop, "queue");
      int largestRequest = Math.max(kibibytes, 1280) / SCALE;
      Files.writeString(queue.resolve("max_sectors_kb"), String.valueOf(largestRequest));
      Files.writeString(queue.resolve("read_ahead_kb"), String.valueOf(kibibytes / SCALE));
    }
  }

  /** Limits what each DataNode sends to the other workers' clients. */
  void limitNetwork(boolean limited) throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    lines.add("qdisc " + (limited ? "add dev lo root handle 1: htb" : "del dev lo root"));
    for (int worker = 1; limited && worker <= WORKERS; worker++) {
      String from = "protocol ip u32 match ip src " + addressOf(worker - 1);
      lines.add(
          "class add dev lo parent 1: classid 1:%d htb rate %dbps burst 128k quantum 65536"
              .formatted(worker, LIMITED_BYTES_PER_SECOND));
      lines.add(
          "filter add dev lo parent 1: prio 1 %s match ip dst 127.0.1.%d flowid 1:0"
              .formatted(from, worker));
      lines.add(
          "filter add dev lo parent 1: prio 2 %s match ip sport 9866 0xffff flowid 1:%d"
              .formatted(from, worker));
    }
    Path batch = Files.write(folder.resolve("network"), lines);
    if (start(List.of("tc", "-batch", batch.toString())).waitFor() != 0) {
      throw new IOException("tc cannot limit the network; the kernel needs sch_htb and cls_u32");
    }
  }

  void dropPageCache() throws IOException, InterruptedException {
    for (int disk = 0; disk < DISKS; disk++) {
      if (start(List.of("./pages", "drop", volume(disk).toString())).waitFor() != 0) {
        throw new IOException("cannot drop the pages of " + volume(disk));
      }
    }
  }

  /** Holds all of the machine's memory but so much. */
  void squeeze(int mebibytes) throws IOException {
    memoryHolder.getOutputStream().write((mebibytes + "\n").getBytes(UTF_8));
    memoryHolder.getOutputStream().flush();
    long available = Long.parseLong(lineFrom(memoryHolder, "the page cache cannot be squeezed"));
    if (available < 0.9 * mebibytes) {
      throw new IOException(
          "bench disks needs " + mebibytes + " MiB of free memory, and has " + available);
    }
  }

  Work work() throws IOException {
    long[] sums = new long[3];
    for (int disk = 0; disk < DISKS; disk++) {
      List<String> words = Splitter.on(' ').splitToList(Files.readString(head(disk)).strip());
      for (int i = 0; i < sums.length; i++) {
        sums[i] += Long.parseLong(words.get(i));
      }
    }
    if (!memoryHolder.isAlive()) {
      throw new IOException("the machine ran out of memory, so the page cache was not squeezed");
    }
    return new Work(sums[0], sums[1], sums[2]);
  }

  @Override
  public void close() throws IOException {
    memoryHolder.destroyForcibly();
    supervisor.getOutputStream().close();
    supervisor.getInputStream().readAllBytes(); // It ends once the spindles are gone.
    supervisor.destroyForcibly();
  }

  /** For a process that says one line, and then nothing until it is asked again. */
  static String lineFrom(Process process, String failure) throws IOException {
    String line =
        new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8)).readLine();
    if (line == null) {
      throw new IOException(failure);
    }
    return line;
  }

  private Path head(int disk) {
    return volume(disk).resolveSibling("fuse").resolve("head");
  }

  private Process start(List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectError(Redirect.INHERIT)
        .start();
  }
}
