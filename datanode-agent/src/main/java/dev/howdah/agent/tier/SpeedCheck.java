package dev.howdah.agent.tier;

import dev.howdah.base.Faults;
import dev.howdah.base.SiteKeys;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Measures each PMem and SSD folder and the DataNode's disks, and closes a folder that is no faster
 * than they are. For one thread, which a hung disk may keep.
 */
public final class SpeedCheck {
  /** The DataNode's disks. */
  public interface Disks {
    /** Times one read of some replica, if there is any. */
    void sample(Speed speed) throws IOException;
  }

  /** Less than this is within the noise of two equal devices. */
  private static final double LEAST_SPEEDUP = 1.5;

  private static final long WHILE_WELL_NANOS = Duration.ofMinutes(1).toNanos();
  private static final long WHILE_CLOSED_NANOS = Duration.ofSeconds(15).toNanos();

  private final List<FileTier> tiers;
  private final Disks disks;
  private final Faults faults;
  private final Speed diskSpeed = new Speed();
  private final Map<Folder, Speed> speeds = new HashMap<>();
  private @Nullable ByteBuffer buffer;
  private long dueNanos = System.nanoTime() + WHILE_CLOSED_NANOS;

  public SpeedCheck(List<FileTier> tiers, Disks disks, Faults faults) {
    this.tiers =
        tiers.stream()
            .filter(
                tier -> tier.isConfigured() && tier.kind() != Tier.TIER_DRAM && !tier.isBorrowed())
            .toList();
    this.disks = disks;
    this.faults = faults;
  }

  /** Samples whatever is not known yet, and everything when that is due. */
  public void step() {
    boolean due = System.nanoTime() - dueNanos >= 0;
    if (!tiers.isEmpty() && (due || !diskSpeed.isKnown())) {
      faults.contain("speed", "the disks", () -> disks.sample(diskSpeed));
    }
    boolean anyClosed = false;
    for (FileTier tier : tiers) {
      long bestBytesPerSecond = 0;
      for (Folder folder : tier.folders()) {
        Speed speed = speeds.computeIfAbsent(folder, unused -> new Speed());
        if (folder.isSound() && !folder.device.isHung() && (due || !speed.isKnown())) {
          faults.contain("speed", folder.path, () -> sample(folder, speed));
        }
        anyClosed |= judge(folder, speed);
        bestBytesPerSecond = Math.max(bestBytesPerSecond, speed.median());
      }
      tier.setSpeeds(bestBytesPerSecond, diskSpeed.uncached());
    }
    if (due) {
      dueNanos = System.nanoTime() + (anyClosed ? WHILE_CLOSED_NANOS : WHILE_WELL_NANOS);
    }
  }

  private void sample(Folder folder, Speed speed) throws IOException {
    ByteBuffer lent = buffer == null ? Speed.newBuffer() : buffer;
    buffer = null; // A device that hangs keeps it.
    speed.note(
        Speed.SAMPLE_BYTES, folder.device.callApart(() -> Speed.timeRead(folder.newFile(0), lent)));
    buffer = lent;
  }

  private boolean judge(Folder folder, Speed speed) {
    boolean closed =
        speed.isKnown() && (double) speed.median() < LEAST_SPEEDUP * (double) diskSpeed.uncached();
    folder.setSlowness(
        closed
            ? "%s is no faster than the disk (%d against %d MB/s); use a faster device, or set %s to off"
                .formatted(
                    folder.path,
                    speed.median() / 1_000_000,
                    diskSpeed.uncached() / 1_000_000,
                    SiteKeys.SPEED_CHECK.key())
            : "");
    return closed;
  }
}
