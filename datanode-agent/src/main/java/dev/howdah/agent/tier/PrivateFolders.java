package dev.howdah.agent.tier;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;

/**
 * Makes folders that no other user can read or replace. A copy holds users' data, and the default
 * place for it, /dev/shm, is open to everyone.
 */
final class PrivateFolders {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");
  private static final int WRITABLE_BY_ALL = 1 << 1;
  private static final int STICKY = 1 << 9;
  private static final long ROOT = 0;

  private final long userId;

  PrivateFolders(long userId) {
    this.userId = userId;
  }

  static PrivateFolders ofThisProcess() {
    return new PrivateFolders(new UnixSystem().getUid());
  }

  /**
   * Creates what is missing of a DataNode's own folder, and checks the way to it. Only that folder
   * ever has its permissions changed; those above it may be the operator's.
   *
   * @param own directly inside the configured folder
   * @throws IOException saying what is wrong, and what to do about it
   */
  void prepare(Path own) throws IOException {
    Path step = Objects.requireNonNull(own.getRoot());
    int depth = 0;
    for (Path name : own) {
      boolean exposed = (mode(step) & WRITABLE_BY_ALL) != 0;
      step = step.resolve(name);
      createIfMissing(step);
      boolean configuredOrOwn = ++depth >= own.getNameCount() - 1;
      if (configuredOrOwn || exposed) {
        checkOwner(step, /* rootWillDo= */ !configuredOrOwn);
      }
      if (depth == own.getNameCount() - 1
          && (mode(step) & (WRITABLE_BY_ALL | STICKY)) == WRITABLE_BY_ALL) {
        throw new IOException(step + " can be changed by every user; run chmod 700 on it");
      }
    }
    Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(own);
    if (!OWNER_ONLY.containsAll(permissions)) {
      permissions.retainAll(OWNER_ONLY);
      Files.setPosixFilePermissions(own, permissions);
    }
    if (!permissions.equals(OWNER_ONLY) || !Files.isWritable(own)) {
      throw new IOException(own + " is read-only; let the DataNode's user write to it");
    }
  }

  private static void createIfMissing(Path folder) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      try {
        Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
      } catch (FileAlreadyExistsException raced) {
        // Another DataNode made it, or someone else did: the checks that follow tell which.
      } catch (IOException e) {
        throw new IOException(
            folder + " is missing and cannot be made (" + e + "); make it for the DataNode's user",
            e);
      }
    }
    if (!Files.isDirectory(folder) && !Files.isSymbolicLink(folder)) {
      throw new IOException(folder + " is not a folder; remove it, or name another");
    }
  }

  private void checkOwner(Path folder, boolean rootWillDo) throws IOException {
    if (Files.isSymbolicLink(folder)) {
      throw new IOException(folder + " is a symbolic link; remove it, or name the real folder");
    }
    long owner =
        Integer.toUnsignedLong(
            (int) Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS));
    if (owner != userId && !(rootWillDo && owner == ROOT)) {
      throw new IOException(
          folder + " belongs to another user (uid " + owner + "); give it to the DataNode's user");
    }
  }

  private static int mode(Path folder) throws IOException {
    return (int) Files.getAttribute(folder, "unix:mode");
  }
}
