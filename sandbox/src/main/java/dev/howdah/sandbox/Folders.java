package dev.howdah.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.hadoop.fs.FileUtil;

/** File operations that must be safe beside other processes and other people's files. */
public final class Folders {
  private Folders() {}

  /** Writes a file so that a reader sees all of the old text or all of the new. */
  public static void replace(Path file, String text) throws IOException {
    Path folder = Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
    Path draft = folder.resolve(file.getFileName() + "." + ProcessHandle.current().pid() + ".tmp");
    Files.writeString(draft, text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Deletes a file or a tree, if it is there. A symbolic link is removed, and never followed. */
  public static void delete(Path path) throws IOException {
    if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      Files.deleteIfExists(path);
    } else if (!FileUtil.fullyDelete(path.toFile())) {
      throw new IOException("cannot delete all of " + path);
    }
  }
}
