package dev.howdah.bench.disks;

import dev.howdah.sandbox.Waiting;
import java.io.IOException;

/**
 * What a trial's resident tiers have cost, and what happens when a job then takes their memory.
 *
 * @param coresFor16Gibibytes the keepers' processor time over the trial's, scaled from what the
 *     tiers held at its end
 * @param takingSeconds for the job to get its memory
 * @param lossKnownSeconds from then until the coordinator believes in no more than can be left
 */
record Aftermath(double coresFor16Gibibytes, double takingSeconds, double lossKnownSeconds) {
  private static final int LEFT_MEBIBYTES = Rig.MEMORY_MIB / 4;

  static Aftermath of(Rig rig, Daemons daemons, boolean howdah, double trialSeconds)
      throws IOException {
    double cores =
        howdah
            ? daemons.residentCpuSeconds()
                / trialSeconds
                * 0x1p34
                / (double) daemons.rest().status().usedBytes()
            : 0;
    long startNanos = System.nanoTime();
    rig.squeeze(LEFT_MEBIBYTES);
    long takenNanos = System.nanoTime();
    if (howdah) {
      Waiting.until(
          "the coordinator knows of the loss",
          () -> daemons.rest().status().usedBytes() >> 20 <= LEFT_MEBIBYTES);
    }
    long knownNanos = System.nanoTime();
    rig.squeeze(Rig.MEMORY_MIB);
    return new Aftermath(
        cores, (double) (takenNanos - startNanos) / 1e9, (double) (knownNanos - takenNanos) / 1e9);
  }
}
