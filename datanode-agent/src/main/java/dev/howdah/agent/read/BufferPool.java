package dev.howdah.agent.read;

import dev.howdah.agent.format.RegionReader;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jctools.queues.MpmcArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * Lends buffers to readers without a lock. They are pooled, not thread-local, because a DataNode
 * starts a thread for each connection. They take at most 70 MiB of direct memory.
 */
final class BufferPool {

  /** The kernel copies faster between addresses that are aligned alike. */
  private static final int PAGE_BYTES = 4096;

  private final Stock usual = new Stock(512, RegionReader.BUFFER_BYTES);
  private final Stock large = new Stock(32, RegionReader.LARGE_BUFFER_BYTES);

  /** From the heap, once the direct ones are all in use. */
  ByteBuffer borrow() {
    ByteBuffer buffer = usual.take();
    return buffer == null ? ByteBuffer.allocate(RegionReader.BUFFER_BYTES) : buffer;
  }

  /** Null if all are in use. */
  @Nullable ByteBuffer borrowLarge() {
    return large.take();
  }

  static boolean isLarge(ByteBuffer buffer) {
    return buffer.capacity() >= RegionReader.LARGE_BUFFER_BYTES;
  }

  void giveBack(ByteBuffer buffer) {
    if (buffer.isDirect()) {
      (isLarge(buffer) ? large : usual).idle.add(buffer);
    }
  }

  private static final class Stock {
    final Queue<ByteBuffer> idle;
    private final AtomicInteger made = new AtomicInteger();
    private final int most;
    private final int bytes;

    Stock(int most, int bytes) {
      this.most = most;
      this.bytes = bytes;
      idle = new MpmcArrayQueue<>(most);
    }

    @Nullable ByteBuffer take() {
      ByteBuffer buffer = idle.poll();
      return buffer == null && made.getAndUpdate(count -> Math.min(count + 1, most)) < most
          ? ByteBuffer.allocateDirect(bytes + 2 * PAGE_BYTES).alignedSlice(PAGE_BYTES)
          : buffer;
    }
  }
}
