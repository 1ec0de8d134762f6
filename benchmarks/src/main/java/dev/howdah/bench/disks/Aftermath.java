package dev.howdah.bench.disks;

import dev.howdah.base.host.KernelCounters;
import dev.howdah.sandbox.Waiting;
import java.io.IOException;
import java.nio.file.Path;

/**
 * What happens when a job takes the memory of a trial's resident tiers.
 *
 * @param takingSeconds for the job to get its memory
 * @param lossKnownSeconds from then until the coordinator believes in no more than the whole page
 *     cache holds
 */
record Aftermath(double takingSeconds, double lossKnownSeconds) {
  private static final int LEFT_MEBIBYTES = Rig.MEMORY_MIB / 4;

  static Aftermath of(Rig rig, Daemons daemons, boolean howdah) throws IOException {
    long startNanos = System.nanoTime();
    rig.squeeze(LEFT_MEBIBYTES);
    long takenNanos = System.nanoTime();
    if (howdah) {
      Waiting.until(
          "the coordinator knows of the loss",
          () -> daemons.rest().status().usedBytes() <= pageCacheBytes());
    }
    long knownNanos = System.nanoTime();
    rig.squeeze(Rig.MEMORY_MIB);
    return new Aftermath(
        (double) (takenNanos - startNanos) / 1e9, (double) (knownNanos - takenNanos) / 1e9);
  }

  /** More than is called available, since the kernel counts some of it as its reserve. */
  private static long pageCacheBytes() throws IOException {
    KernelCounters kibibytes = KernelCounters.in(Path.of("/proc/meminfo"));
    return (kibibytes.get("Active(file):") + kibibytes.get("Inactive(file):")) << 10;
  }
}
