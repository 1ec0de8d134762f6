package dev.howdah.base.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Linux says of this host's memory and mounts, and of this process's cgroups. It reads only
 * the kernel's own tables, so a stuck device cannot stall it. For one thread.
 */
public final class LinuxHost {
  /** One reading of {@code /proc/meminfo}. */
  public record Memory(
      long totalBytes, long availableBytes, long sharedBytes, long swapBytes, long usedSwapBytes) {}

  /** What a JVM needs beside its heap, for classes, stacks and direct buffers. */
  private static final long MIN_OFF_HEAP_BYTES = 512L << 20;

  private static final int FIRST_ORDINARY_UID = 1000;
  private static final Pattern REMOVE_IPC = Pattern.compile("(?m)^ *(#?)RemoveIPC *= *(\\w+)");

  private final Path root;
  private final Cgroups cgroups;

  /** Reads the directories {@code proc} and {@code sys} under the root. */
  public LinuxHost(Path root) {
    this.root = root;
    cgroups = new Cgroups(root);
  }

  public static LinuxHost local() {
    return new LinuxHost(Path.of("/"));
  }

  /** A file of {@code /proc}, such as {@code zoneinfo}. */
  public Path proc(String name) {
    return root.resolve("proc").resolve(name);
  }

  public Memory memory() throws IOException {
    KernelCounters kibibytes = KernelCounters.in(proc("meminfo"));
    long swap = kibibytes.sum("SwapTotal:");
    return new Memory(
        kibibytes.get("MemTotal:") << 10,
        kibibytes.get("MemAvailable:") << 10,
        kibibytes.sum("Shmem:") << 10,
        swap << 10,
        (swap - kibibytes.sum("SwapFree:")) << 10);
  }

  /** What the page cache could hold for this process, under the machine's limit and its own. */
  public long availableBytes() throws IOException {
    Memory machine = memory();
    return cgroupLimitsBelow(machine.totalBytes()).stream()
        .mapToLong(limit -> Math.max(0, limit.availableBytes()))
        .reduce(machine.availableBytes(), Math::min);
  }

  /**
   * The device of a number that {@code stat} gave; empty if the file system has none, as with NFS
   * or ZFS.
   */
  public Optional<BlockDevice> blockDevice(long number) {
    long major = ((number >>> 8) & 0xfff) | ((number >>> 32) & ~0xfffL);
    long minor = (number & 0xff) | ((number >>> 12) & 0xffffff00L);
    Path directory = root.resolve("sys/dev/block/" + major + ":" + minor);
    // The whole disk, since its other partitions use the same head.
    Path disk = Files.exists(directory.resolve("partition")) ? directory.resolve("..") : directory;
    return Files.exists(disk.resolve("stat"))
        ? Optional.of(new BlockDevice(disk))
        : Optional.empty();
  }

  /** Takes the interface's name. An alias such as {@code eth0:1} is of its parent. */
  public Optional<NetworkDevice> networkDevice(String name) {
    return Optional.of(root.resolve("sys/class/net").resolve(name.replaceFirst(":.*", "")))
        .filter(Files::exists)
        .map(NetworkDevice::new);
  }

  /** The limits of this process's cgroup and of those above it that are below the given size. */
  public List<MemoryLimit> cgroupLimitsBelow(long machineBytes) throws IOException {
    return cgroups.limitsBelow(machineBytes);
  }

  /**
   * The largest fixed DRAM tier that this process can hold. Its pages are charged to the process's
   * cgroup and cannot be reclaimed, so with more the kernel would kill it. That is the lowest
   * limit, less the heap, and less a tenth of the limit (at least 512 MiB) for the rest of the JVM.
   *
   * @return {@link Long#MAX_VALUE} if no cgroup limits the memory, or this is not Linux
   */
  public long maxFixedDramBytes(long maxHeapBytes) throws IOException {
    if (!Files.exists(proc("meminfo"))) {
      return Long.MAX_VALUE;
    }
    return cgroupLimitsBelow(memory().totalBytes()).stream()
        .mapToLong(MemoryLimit::totalBytes)
        .map(limit -> Math.max(0, limit - maxHeapBytes - Math.max(MIN_OFF_HEAP_BYTES, limit / 10)))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /**
   * Whether systemd-logind removes the files that this process's user has in {@code /dev/shm}, at
   * that user's last logout. It spares system users.
   */
  public boolean removesSharedMemoryAtLogout() throws IOException {
    if (!Files.isDirectory(root.resolve("run/systemd/seats"))
        || KernelCounters.in(proc("self/status")).get("Uid:") < FIRST_ORDINARY_UID) {
      return false;
    }
    List<Path> files = new ArrayList<>();
    for (String place : List.of("usr/lib/systemd", "etc/systemd")) {
      files.add(root.resolve(place).resolve("logind.conf"));
      Path dropIns = root.resolve(place).resolve("logind.conf.d");
      if (Files.isDirectory(dropIns)) {
        try (Stream<Path> all = Files.list(dropIns)) {
          all.filter(file -> file.toString().endsWith(".conf")).sorted().forEach(files::add);
        }
      }
    }
    // The stock file shows the default that the distribution has built in, as a comment.
    Map<String, String> byCommentMark = new HashMap<>();
    for (Path file : files.stream().filter(Files::isReadable).toList()) {
      REMOVE_IPC
          .matcher(new String(Files.readAllBytes(file), UTF_8))
          .results()
          .forEach(line -> byCommentMark.put(line.group(1), line.group(2)));
    }
    return byCommentMark
        .getOrDefault("", byCommentMark.getOrDefault("#", "yes"))
        .matches("(?i)1|y|yes|t|true|on");
  }

  /** The nearest mount above the directory; of two at one point, the later hides the earlier. */
  public Optional<Mount> mountOf(Path directory) throws IOException {
    return Mount.table(root).stream()
        .filter(mount -> (directory + "/").startsWith(mount.point().replaceFirst("/?$", "/")))
        .reduce(
            (earlier, later) ->
                later.point().length() >= earlier.point().length() ? later : earlier);
  }
}
