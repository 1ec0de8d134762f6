package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FileDescriptor;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.io.nativeio.NativeIO.POSIX;
import org.apache.hadoop.io.nativeio.NativeIOException;
import org.junit.jupiter.api.Test;

class PageCacheAdviceTest extends OnCluster {
  @Test
  void fillGivesUpItsReplicasPagesAndSucceedsThoughTheKernelRefuses() throws Exception {
    TestFile file = cluster.write(MIB + 7);
    List<String> dropped = new CopyOnWriteArrayList<>();
    POSIX.CacheManipulator before = POSIX.getCacheManipulator();
    POSIX.setCacheManipulator(
        new POSIX.NoMlockCacheManipulator() {
          @Override
          public void posixFadviseIfPossible(
              String name, FileDescriptor open, long offset, long bytes, int advice)
              throws NativeIOException {
            if (advice == POSIX.POSIX_FADV_DONTNEED && open.valid()) {
              dropped.add(offset + "+" + bytes);
              throw new NativeIOException("refused", 1);
            }
          }
        });
    try {
      assertThat(coordinator.tryFill(file.blockId()).hasFilled()).isTrue();
    } finally {
      POSIX.setCacheManipulator(before);
    }

    assertThat(dropped).containsExactly("0+" + (MIB + 7));
  }
}
