package dev.howdah.agent.tier;

import dev.howdah.agent.format.Region;
import dev.howdah.agent.tier.device.CacheDirectory;
import dev.howdah.agent.tier.device.Device;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One copy's part of a tier. It is taken before the file's first byte is written, and returns only
 * when the file is unlinked and its last reader has closed it: so it counts real bytes.
 *
 * <p>Any thread may call, and no call that a reader makes waits.
 */
public final class Allocation {
  private final CacheTier tier;
  private final CacheDirectory directory;
  private final Path file;
  private final CopyData data;
  private final AtomicLong account;
  private final AtomicLong bytes = new AtomicLong();

  /** The file's name counts as one holder, until it is unlinked. */
  private final AtomicInteger holders = new AtomicInteger(1);

  /** The account is that of a block pool, or of what is lent. */
  Allocation(
      CacheTier tier, CacheDirectory directory, Path file, CopyData data, AtomicLong account) {
    this.tier = tier;
    this.directory = directory;
    this.file = file;
    this.data = data;
    this.account = account;
  }

  public CacheTier tier() {
    return tier;
  }

  public Device device() {
    return directory.device;
  }

  public Path file() {
    return file;
  }

  public CopyData data() {
    return data;
  }

  public long bytes() {
    return bytes.get();
  }

  /** Whether reads should come here, and not go to the disk. */
  public boolean serves() {
    return device().serves() && data.serves();
  }

  /** Opens the copy for a reader. */
  public FileInputStream open(Region region) throws IOException {
    return data.open(file, region);
  }

  /** Asks the file system whether so many more bytes can be written. It may wait. */
  public boolean hasSpaceFor(long moreBytes) {
    return directory.canTake(tier.keepsDataInFiles() ? moreBytes : 0);
  }

  /** Makes the file, which only the DataNode's user can read. */
  public FileChannel create() throws IOException {
    return device().watch(() -> CacheDirectory.create(file));
  }

  /** Must succeed before the file is opened, and be followed by one {@link #release}. */
  public boolean hold() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  public void release() {
    if (holders.decrementAndGet() == 0) {
      data.release(); // First, so that a lender hears of this before the next copy.
      tier.allocations.decrementAndGet();
      add(-bytes.get());
    }
  }

  /** Gives back room that was taken to grow into, and not written. Only for a holder. */
  public void shrink(long byBytes) {
    add(-byBytes);
  }

  /** Removes the file, if there is one. Call again only if it throws. */
  public void unlink() throws IOException {
    data.letGo();
    device().callApart(() -> Files.deleteIfExists(file));
    release();
  }

  CacheDirectory directory() {
    return directory;
  }

  /** Only for a holder. */
  void add(long moreBytes) {
    bytes.addAndGet(moreBytes);
    account.addAndGet(moreBytes);
    directory.usedBytes.addAndGet(moreBytes);
    data.resize(moreBytes);
    tier.addUsed(moreBytes);
  }
}
