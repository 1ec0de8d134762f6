package dev.howdah.agent.fill;

import dev.howdah.agent.tier.Allocation;
import dev.howdah.agent.tier.device.Device;
import dev.howdah.base.runtime.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Asks whether a file system has space for a fill. That takes a change of threads, which costs more
 * than a small fill does, so those share an answer for a moment. Any thread may call.
 */
final class SpaceCheck {
  private record Answer(long askedNanos, AtomicLong spareBytes) {}

  private static final long SHARED_BYTES = 1 << 20;
  private static final long SMALL_BYTES = SHARED_BYTES / 8;
  private static final long VALID_NANOS = Duration.ofMillis(100).toNanos();

  private final Clock clock;
  private final Map<Device, Answer> answers = new ConcurrentHashMap<>();

  SpaceCheck(Clock clock) {
    this.clock = clock;
  }

  boolean hasSpace(Allocation allocation, long bytes) {
    return (bytes <= SMALL_BYTES && takeShared(allocation, bytes)) || allocation.hasSpaceFor(bytes);
  }

  private boolean takeShared(Allocation allocation, long bytes) {
    long nowNanos = clock.nanoTime();
    Answer last = answers.get(allocation.device());
    if (last != null
        && nowNanos - last.askedNanos() < VALID_NANOS
        && last.spareBytes().addAndGet(-bytes) >= 0) {
      return true;
    }
    boolean hasSpace = allocation.hasSpaceFor(SHARED_BYTES);
    if (hasSpace) {
      answers.put(allocation.device(), new Answer(nowNanos, new AtomicLong(SHARED_BYTES - bytes)));
    }
    return hasSpace;
  }
}
