package dev.howdah.replay.format;

import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.NameHashes;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Finds the listing that led to an open: the same user's, of the file or of its folder. */
final class RecentListings {
  /** From a listing to the first open under it, and from each such open to the next. */
  static final Duration LONGEST_GAP = Duration.ofMinutes(1);

  private record Listed(long millis, long job, long lastUsedMillis) {}

  private final RecentKeys<Listed> listings = new RecentKeys<>(LONGEST_GAP);

  void add(TraceEntry listing, long nowMillis) {
    listings.put(
        key(listing.reader(), listing.file()),
        new Listed(nowMillis, listing.job(), nowMillis),
        nowMillis);
  }

  /** The blocks of an open, at the time when they were listed. */
  @Nullable BlockScan listingOf(TraceEntry open, BlockScan blocks) {
    String path = open.file();
    for (String listed : new String[] {path, path.substring(0, path.lastIndexOf('/'))}) {
      long key = key(open.reader(), listed);
      Listed listing = listings.get(key);
      if (listing != null && blocks.millis() - listing.lastUsedMillis <= LONGEST_GAP.toMillis()) {
        listings.put(
            key, new Listed(listing.millis, listing.job, blocks.millis()), blocks.millis());
        return blocks.listedAt(listing.millis, listing.job);
      }
    }
    return null;
  }

  private static long key(String user, String path) {
    return NameHashes.pair(NameHashes.of(user), NameHashes.of(path.equals("/") ? "" : path));
  }
}
