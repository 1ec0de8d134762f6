package dev.howdah.replay.simulation;

import com.carrotsearch.hppc.LongByteHashMap;
import com.carrotsearch.hppc.cursors.LongByteCursor;
import dev.howdah.policy.ranking.Read;
import dev.howdah.replay.simulation.BlockQueue.Block;

/**
 * Einziger, Friedman and Manes's W-TinyLFU, with a fixed window of 1%. Its counts are exact where
 * the original's are sketched, so it loses nothing to collisions.
 */
final class WindowTinyLfu implements SimulatedCache {
  private static final int MAX_READS = 15;

  /** Counts halve each time this many times the capacity has been read. */
  private static final double SAMPLE_CAPACITIES = 10;

  private final long capacityBytes;
  private final long windowCapacityBytes;
  private final long protectedCapacityBytes;
  private final BlockQueue window = new BlockQueue();
  private final BlockQueue probation = new BlockQueue();
  private final BlockQueue protectedBlocks = new BlockQueue();
  private LongByteHashMap counts = new LongByteHashMap();
  private long sampledBytes;

  WindowTinyLfu(long capacityBytes) {
    this.capacityBytes = capacityBytes;
    windowCapacityBytes = capacityBytes / 100;
    protectedCapacityBytes = (capacityBytes - windowCapacityBytes) / 5 * 4;
  }

  @Override
  public boolean peek(Read read) {
    long id = read.blockId();
    return window.has(id) || probation.has(id) || protectedBlocks.has(id);
  }

  @Override
  public Outcome read(Read read, long nowMillis) {
    long id = read.blockId();
    count(read);
    if (window.move(id, window)) {
      return Outcome.HIT;
    }
    if (protectedBlocks.move(id, protectedBlocks) || probation.move(id, protectedBlocks)) {
      while (protectedBlocks.bytes() > protectedCapacityBytes) {
        probation.add(protectedBlocks.removeOldest());
      }
      return Outcome.HIT;
    }
    if (read.chargeBytes() > capacityBytes) {
      return Outcome.BYPASSED;
    }
    window.add(new Block(id, read.chargeBytes()));
    while (window.bytes() > windowCapacityBytes) {
      offer(window.removeOldest());
    }
    while (usedBytes() > capacityBytes) {
      victims().removeOldest();
    }
    return Outcome.FILLED;
  }

  private void offer(Block candidate) {
    while (usedBytes() + candidate.bytes > capacityBytes) {
      if (victims().isEmpty() || counts.get(candidate.id) <= counts.get(victims().oldest().id)) {
        return;
      }
      victims().removeOldest();
    }
    probation.add(candidate);
  }

  private BlockQueue victims() {
    return probation.isEmpty() ? protectedBlocks : probation;
  }

  private long usedBytes() {
    return window.bytes() + probation.bytes() + protectedBlocks.bytes();
  }

  private void count(Read read) {
    counts.put(read.blockId(), (byte) Math.min(MAX_READS, counts.get(read.blockId()) + 1));
    sampledBytes += Math.min(read.chargeBytes(), capacityBytes);
    if (sampledBytes >= SAMPLE_CAPACITIES * capacityBytes) {
      sampledBytes /= 2;
      LongByteHashMap halved = new LongByteHashMap(counts.size());
      for (LongByteCursor count : counts) {
        if (count.value > 1) {
          halved.put(count.key, (byte) (count.value / 2));
        }
      }
      counts = halved;
    }
  }
}
