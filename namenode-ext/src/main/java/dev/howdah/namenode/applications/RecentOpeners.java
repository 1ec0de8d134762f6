package dev.howdah.namenode.applications;

import com.carrotsearch.hppc.BitMixer;
import dev.howdah.namenode.locations.RecentBlocks;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who opened each block lately, for reads whose client name says nothing.
 *
 * <p>An open has no client name and a read has no caller context, so the block is all that joins
 * them. But an executor has one client name and one application for life. A block that only one
 * application has opened ties the two together, which later settles blocks that several share.
 */
final class RecentOpeners {
  /**
   * Those of one block.
   *
   * @param latest the last few, the latest first
   * @param userBits a Bloom filter of the users of them all
   */
  private record Openers(List<ApplicationRun> latest, long userBits) {
    static final Openers NONE = new Openers(List.of(), 0);
  }

  private static final Duration GENERATION_TIME = Duration.ofMinutes(10);
  private static final int MAX_OPENERS_OF_BLOCK = 4;
  private static final int MAX_CLIENTS = 20_000;

  private final Map<String, ApplicationRun> byClient = new LinkedHashMap<>(16, 0.75f, true);

  private final RecentBlocks<Openers> byBlock = new RecentBlocks<>(GENERATION_TIME, Openers.NONE);

  /**
   * Notes an open.
   *
   * @param forAnyUser the opener is a service, which may read for any user's application
   */
  void put(long[] blockIds, ApplicationRun opener, boolean forAnyUser) {
    long userBits = forAnyUser ? -1L : bitsOf(opener.user());
    // The blocks of a file mostly have the same openers, and then share one record.
    Openers before = null;
    Openers after = Openers.NONE;
    for (long blockId : blockIds) {

      Openers earlier = byBlock.get(blockId);
      if (!earlier.equals(before)) {
        before = earlier;
        after = new Openers(withLatest(opener, earlier.latest()), earlier.userBits() | userBits);
      }
      byBlock.put(blockId, after);
    }
  }

  /** False only if the block's opens are known, and none was by or for this user. */
  boolean mayInclude(long blockId, String user) {
    long known = byBlock.get(blockId).userBits();
    return known == 0 || (known & bitsOf(user)) == bitsOf(user);
  }

  /** The client's own application if that opened the block, or else the latest opener. */
  @Nullable ApplicationRun of(long blockId, String client) {
    List<ApplicationRun> openers = byBlock.get(blockId).latest();
    if (openers.isEmpty()) {
      return null;
    }
    ApplicationRun own = byClient.get(client);
    if (own != null && openers.contains(own)) {
      return own;
    }
    ApplicationRun latest = openers.get(0);
    if (openers.size() == 1 && latest.recurring != null && !client.isEmpty()) {
      byClient.put(client, latest);
      if (byClient.size() > MAX_CLIENTS) {
        byClient.remove(byClient.keySet().iterator().next());
      }
    }
    return latest;
  }

  void tick(long nowMillis) {
    byBlock.tick(nowMillis);
  }

  /** Three of the 64. A shift goes by the low six bits of its distance. */
  private static long bitsOf(String user) {
    int hash = BitMixer.mix32(user.hashCode());
    return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12));
  }

  private static List<ApplicationRun> withLatest(
      ApplicationRun opener, List<ApplicationRun> earlier) {
    if (earlier.isEmpty()) {
      return List.of(opener);
    }
    if (earlier.size() == 1 && earlier.contains(opener)) {
      return earlier;
    }
    return Stream.concat(Stream.of(opener), earlier.stream().filter(run -> run.outcome == null))
        .distinct()
        .limit(MAX_OPENERS_OF_BLOCK)
        .toList();
  }
}
