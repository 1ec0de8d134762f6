package dev.howdah.sandbox.process;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.howdah.sandbox.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Tells whether a cluster's process runs. The process holds a file lock, which the system drops
 * when it dies. Its id is believed only under that lock, since a stale one may be anyone's by now.
 */
final class ProcessLock {
  private final Path lockFile;
  private final Path pidFile;

  ProcessLock(SandboxFolder folder) {
    lockFile = folder.cluster().resolve("process.lock");
    pidFile = folder.cluster().resolve("process.pid");
  }

  /** Makes this process the cluster's, for as long as the result is open. */
  FileChannel take() throws IOException {
    if (isHeld()) {
      throw new IOException("another process already runs this cluster");
    }
    Folders.replace(pidFile, ProcessHandle.current().pid() + "\n");
    FileChannel channel = FileChannel.open(lockFile, CREATE, WRITE);
    channel.lock();
    return channel;
  }

  /** Not for the holder to call: closing any channel to the file drops a process's lock on it. */
  boolean isHeld() throws IOException {
    if (!Files.exists(lockFile)) {
      return false;
    }
    // Shared, so that two who only look do not take each other for the holder.
    try (FileChannel channel = FileChannel.open(lockFile)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    }
  }

  Optional<ProcessHandle> holder() throws IOException {
    return isHeld()
        ? ProcessHandle.of(Long.parseLong(Files.readString(pidFile).strip()))
        : Optional.empty();
  }
}
