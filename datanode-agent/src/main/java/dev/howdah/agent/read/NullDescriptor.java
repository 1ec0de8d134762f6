package dev.howdah.agent.read;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Queue;
import org.apache.hadoop.io.IOUtils;
import org.jctools.queues.MpmcArrayQueue;

/**
 * A descriptor of {@code /dev/null}, which takes a sender's advice to the kernel and does nothing.
 * One read has it at a time, and then gives it to the next.
 */
final class NullDescriptor {
  /** A descriptor remembers every stream that was made of it, so it cannot serve for ever. */
  private static final int MAX_USES = 16;

  private static final Queue<NullDescriptor> IDLE = new MpmcArrayQueue<>(64);

  private final FileInputStream owner;
  private int uses;

  private NullDescriptor() throws IOException {
    owner = new FileInputStream("/dev/null");
  }

  static NullDescriptor borrow() throws IOException {
    NullDescriptor idle = IDLE.poll();
    return idle == null ? new NullDescriptor() : idle;
  }

  FileDescriptor descriptor() throws IOException {
    return owner.getFD();
  }

  /** Call once for each {@link #borrow}. */
  void giveBack() {
    if (++uses >= MAX_USES || !IDLE.offer(this)) {
      IOUtils.closeStream(owner);
    }
  }
}
