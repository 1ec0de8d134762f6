package dev.howdah.policy.cache;

import com.carrotsearch.hppc.BitMixer;
import java.time.Duration;

/**
 * Chooses the blocks that {@link Sizing} follows: one in a power of two, by their hashed ids.
 *
 * <p>Each change costs the shadows their contents. So the sample thins at once when they are
 * crowded, but widens only after hours of reads whose sizes say that a wider one would fit. Each
 * time that it must thin again, it waits twice as long.
 */
final class BlockSample {
  /** The copies that a shadow of the real capacity may hold. */
  static final int MAX_COPIES = 2048;

  private static final long MAX_BYTES = 256L << 30;

  /** A thinner sample must still have room for a fair number of whole blocks. */
  private static final long MIN_BYTES = 16L << 30;

  private static final long MIN_TIMEOUT_MILLIS = Duration.ofHours(6).toMillis();
  private static final long MAX_TIMEOUT_MILLIS = Duration.ofDays(8).toMillis();

  private int bits;
  private long patienceMillis = MIN_TIMEOUT_MILLIS;
  private boolean justWidened;

  // The sampled reads of the present spell of patience.
  private long sinceMillis;
  private long reads;
  private double chargeBytes;

  /** One block in 2 to this power is sampled. */
  int bits() {
    return bits;
  }

  boolean has(long blockId) {
    return (BitMixer.mix64(blockId) & ((1L << bits) - 1)) == 0;
  }

  void noteRead(long readChargeBytes, long nowMillis) {
    if (reads++ == 0) {
      sinceMillis = nowMillis;
    }
    chargeBytes += (double) readChargeBytes;
  }

  /** Returns whether it has changed. */
  boolean review(long capacityBytes, boolean crowded, long nowMillis) {
    int before = bits;
    bits = Math.max(bits, bitsToFit(capacityBytes, MAX_BYTES));
    if (crowded && bits == before && capacityBytes >> (bits + 1) >= MIN_BYTES) {
      bits++;
      patienceMillis = Math.min(MAX_TIMEOUT_MILLIS, (justWidened ? 2 : 1) * patienceMillis);
    }
    boolean waited = reads > 0 && nowMillis - sinceMillis >= patienceMillis;
    if (waited && bits == before && !crowded) {
      double fitBytes = Math.min(MAX_BYTES, MAX_COPIES * chargeBytes / (double) reads);
      bits = Math.min(bits, bitsToFit(capacityBytes, Math.max(2 * MIN_BYTES, (long) fitBytes)));
    }
    if (waited || bits != before) {
      justWidened = bits < before;
      reads = 0;
      chargeBytes = 0;
    }
    return bits != before;
  }

  private static int bitsToFit(long capacityBytes, long mostBytes) {
    int bits = 0;
    while (capacityBytes >> bits > mostBytes) {
      bits++;
    }
    return bits;
  }
}
