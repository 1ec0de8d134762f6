package dev.howdah.sandbox.model.hadoop;

import java.io.FileDescriptor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.io.nativeio.NativeIO;

/**
 * Stands for libhadoop, in the whole JVM. Advice to drop a replica's pages goes to the model. Cache
 * directives may lock memory, which does nothing here: the model keeps their blocks resident.
 */
public final class ModelledKernel extends NativeIO.POSIX.NoMlockCacheManipulator {
  static final Map<FileDescriptor, ModelledStream> OPEN = new ConcurrentHashMap<>();

  private ModelledKernel() {}

  /** A DataNode with locked memory needs this before it starts, and so before its plugins do. */
  public static void install() {
    if (NativeIO.POSIX.POSIX_FADV_DONTNEED < 0) {
      // Without libhadoop every kind of advice is -1, and a sender's SEQUENTIAL would drop pages.
      NativeIO.POSIX.POSIX_FADV_DONTNEED = 4;
    }
    NativeIO.POSIX.setCacheManipulator(new ModelledKernel());
  }

  @Override
  public void posixFadviseIfPossible(
      String name, FileDescriptor file, long offset, long bytes, int advice) {
    ModelledStream stream = OPEN.get(file);
    if (stream != null && advice == NativeIO.POSIX.POSIX_FADV_DONTNEED) {
      stream.drop(offset, bytes == 0 ? Long.MAX_VALUE : offset + bytes);
    }
  }
}
