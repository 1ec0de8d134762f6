package dev.howdah.policy.readahead;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.howdah.policy.TablePaths;
import dev.howdah.policy.readahead.Announcement.Signal;
import dev.howdah.policy.readahead.Habit.Trust;
import dev.howdah.policy.readahead.Scan.Claim;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The scans that are being followed, and their callers' habits. Every part is bounded, and one user
 * can fill only a quarter of it. What does not fit is simply not read ahead.
 */
final class ScanTable {
  static final int MAX_CLAIMS = 1 << 16;

  /** So that one huge job leaves something for its user's others. */
  static final int MAX_CLAIMS_OF_A_SCAN = MAX_CLAIMS / 16;

  private static final int MAX_DOUBTED_CLAIMS = 256;
  private static final int MAX_SCANS = 4096;
  private static final int USERS_TO_FILL = 4;
  private static final int MAX_HABITS = 8192;
  private static final int MAX_CLAIMS_ON_A_BLOCK = 4;

  /** Of a caller who is not known to read. These few show when that changes. */
  private static final int MAX_DOUBTED_SCANS = 16;

  private final Set<Scan> scans = new LinkedHashSet<>();
  private final Map<String, Scan> gathering = new HashMap<>();
  private final Map<String, Account> accounts = new HashMap<>();
  private final Map<String, Habit> habits = new LinkedHashMap<>(16, 0.75f, true);
  private final LongObjectHashMap<List<Claim>> claimsByBlock = new LongObjectHashMap<>();
  private final Map<Signal, Habit> strangers = new EnumMap<>(Signal.class);
  private int claims;

  /** Returns the scan that has taken some of the blocks, if any has. */
  @Nullable Scan add(Announcement announcement, long nowMillis) {
    Account known = accounts.get(announcement.user());
    if (!hasRoom(known)) {
      return null;
    }
    Scan scan = null;
    for (Announcement.Block block : announcement.blocks()) {
      if (isNews(block.id(), announcement.signal())) {
        scan = scan == null ? scanFor(announcement, nowMillis) : scan;
        if (scan == null || !hasRoom(scan.account) || isFull(scan, nowMillis)) {
          break;
        }
        claim(scan, block);
      }
    }
    return scan;
  }

  List<Claim> claimsOn(long blockId) {
    return claimsByBlock.getOrDefault(blockId, List.of());
  }

  /** A copy, the oldest first. */
  List<Scan> scans() {
    return List.copyOf(scans);
  }

  int claimCount() {
    return claims;
  }

  void remove(Scan scan) {
    scans.remove(scan);
    gathering.remove(scan.key, scan);
    for (Claim claim : scan.claims) {
      List<Claim> others = claimsOn(claim.block.id());
      others.remove(claim);
      if (others.isEmpty()) {
        claimsByBlock.remove(claim.block.id());
      }
    }
    claims -= scan.claims.size();
    scan.account.claims -= scan.claims.size();
    scan.ofCaller.scans--;
    scan.doubt(0);
    if (--scan.account.scans == 0) {
      accounts.remove(scan.account.user);
    }
  }

  /** A task's open of a file that its job has listed is no news. */
  private boolean isNews(long blockId, Signal signal) {
    return claimsOn(blockId).size() < (signal == Signal.OPENED ? 1 : MAX_CLAIMS_ON_A_BLOCK);
  }

  private static boolean isFull(Scan scan, long nowMillis) {
    return scan.claims.size()
        >= (scan.trust(nowMillis) == Trust.SKIPS ? MAX_DOUBTED_CLAIMS : MAX_CLAIMS_OF_A_SCAN);
  }

  private boolean hasRoom(@Nullable Account account) {
    return claims < MAX_CLAIMS && (account == null || account.claims < MAX_CLAIMS / USERS_TO_FILL);
  }

  /**
   * A table's hidden directories, such as Delta's log, are apart. They are read first and in
   * another way, so their few bytes would decide for all of its data.
   */
  private static String dataSetOf(String folder) {
    String table = TablePaths.tableOfDirectory(folder);
    boolean hidden =
        folder.startsWith("/_", table.length()) || folder.startsWith("/.", table.length());
    return hidden ? table + "/_" : table;
  }

  private @Nullable Scan scanFor(Announcement announcement, long nowMillis) {
    String caller = announcement.callerKind();
    String table = caller + "\n" + dataSetOf(announcement.folder());
    // Each task has a context of its own.
    boolean ofTask =
        announcement.signal() == Signal.OPENED || announcement.signal() == Signal.WRITTEN;
    String key = ofTask ? table : table + "\n" + announcement.context();
    Scan scan = gathering.get(key);
    if (scan != null && nowMillis - scan.startMillis <= Scan.GATHERING_MILLIS) {
      return scan;
    }
    Account known = accounts.get(announcement.user());
    if (scans.size() >= MAX_SCANS || (known != null && known.scans >= MAX_SCANS / USERS_TO_FILL)) {
      return null;
    }
    Habit ofCaller = habit(caller);
    Habit ofTable = habits.get(table);
    if (ofCaller.scans >= MAX_DOUBTED_SCANS
        && ofCaller.trust(nowMillis) != Trust.READS
        && (ofTable == null || ofTable.trust(nowMillis) != Trust.READS)) {
      return null;
    }
    Account account = accounts.computeIfAbsent(announcement.user(), Account::new);
    Habit ofStrangers = strangers.computeIfAbsent(announcement.signal(), unused -> new Habit());
    scan = new Scan(key, announcement, account, ofCaller, habit(table), ofStrangers, nowMillis);
    scans.add(scan);
    gathering.put(key, scan);
    account.scans++;
    ofCaller.scans++;
    return scan;
  }

  private void claim(Scan scan, Announcement.Block block) {
    List<Claim> others = claimsByBlock.get(block.id());
    if (others == null) {
      others = new ArrayList<>(1);
      claimsByBlock.put(block.id(), others);
    }
    for (Claim other : others) {
      if (other.scan.equals(scan)) {
        return;
      }
    }
    Claim claim = new Claim(scan, block);
    others.add(claim);
    scan.claims.add(claim);
    scan.account.claims++;
    claims++;
  }

  private Habit habit(String key) {
    Habit habit = habits.computeIfAbsent(key, unused -> new Habit());
    if (habits.size() > MAX_HABITS) {
      habits.remove(habits.keySet().iterator().next());
    }
    return habit;
  }
}
