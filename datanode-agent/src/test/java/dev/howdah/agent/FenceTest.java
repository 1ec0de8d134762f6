package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FenceTest {
  private static final long MEMORY_NANOS = Fence.MEMORY.toNanos();

  @Test
  void lowerEpochIsKeptOutUntilTheHigherHasLongBeenGone() {
    Fence fence = new Fence();
    assertThat(fence.admits(20, 0)).isTrue();
    fence.age(20, 5 * MEMORY_NANOS);
    fence.age(10, 6 * MEMORY_NANOS);
    assertThat(fence.admits(10, 6 * MEMORY_NANOS)).isFalse();

    fence.age(10, 6 * MEMORY_NANOS + 1);

    assertThat(fence.admits(9, 6 * MEMORY_NANOS + 1)).isFalse();
    assertThat(fence.admits(10, 6 * MEMORY_NANOS + 1)).isTrue();
  }
}
