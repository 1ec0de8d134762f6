package dev.howdah.agent.tier;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One file's part of a tier. It is taken before the file's first byte is written, and returns only
 * when the file is unlinked and its last reader has closed it: so it counts real bytes.
 *
 * <p>Any thread may call, and no call takes a lock.
 */
public final class Room {
  private final FileTier tier;
  private final Path file;
  private final long bytes;
  private final List<AtomicLong> accounts;

  /** The file's name counts as one holder, until it is unlinked. */
  private final AtomicInteger holders = new AtomicInteger(1);

  Room(FileTier tier, Path file, long bytes, List<AtomicLong> accounts) {
    this.tier = tier;
    this.file = file;
    this.bytes = bytes;
    this.accounts = accounts;
    accounts.forEach(account -> account.addAndGet(bytes));
  }

  public FileTier tier() {
    return tier;
  }

  public Path file() {
    return file;
  }

  public long bytes() {
    return bytes;
  }

  /** Must succeed before the file is opened, and be followed by one {@link #release}. */
  public boolean hold() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  public void release() {
    if (holders.decrementAndGet() == 0) {
      accounts.forEach(account -> account.addAndGet(-bytes));
    }
  }

  /** Removes the file, if there is one. Call again only if it throws. */
  public void unlink() throws IOException {
    Files.deleteIfExists(file);
    release();
  }
}
