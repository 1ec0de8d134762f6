package dev.howdah.replay.format;

import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.NameHashes;
import java.time.Duration;

/** Tells a new read of a file from the open of one more task, which reads only its own split. */
final class TaskOpens {
  /** Between the opens of a user who names no job. */
  static final Duration LONGEST_GAP = Duration.ofMinutes(5);

  private record Pass(long opens, long lastMillis) {}

  private final RecentKeys<Boolean> ofJobs = new RecentKeys<>(Duration.ofHours(6));
  private final RecentKeys<Pass> ofUsers = new RecentKeys<>(LONGEST_GAP);

  /** Call for each open, in order of time. */
  boolean startsRead(BlockScan file) {
    if (file.job() == JobNames.NONE) {
      return file.blocks() <= 1 || startsPass(file);
    }
    if (file.job() == JobNames.SHELL) {
      return true;
    }
    long key = NameHashes.pair(file.job(), file.file());
    boolean first = ofJobs.get(key) == null;
    ofJobs.put(key, true, file.millis());
    return first;
  }

  /** With no job's name to go by, a file is taken to have a task for each block. */
  private boolean startsPass(BlockScan file) {
    long key = NameHashes.pair(file.requester().application(), file.file());
    Pass pass = ofUsers.get(key);
    long opens =
        pass == null || file.millis() - pass.lastMillis > LONGEST_GAP.toMillis()
            ? 0
            : pass.opens % file.blocks();
    ofUsers.put(key, new Pass(opens + 1, file.millis()), file.millis());
    return opens == 0;
  }
}
