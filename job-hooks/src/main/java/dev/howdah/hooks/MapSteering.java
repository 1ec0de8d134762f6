package dev.howdah.hooks;

import dev.howdah.hooks.hadoop.AllocatorListener;
import dev.howdah.hooks.hadoop.PendingMaps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds hints to each allocate call, and pairs the containers in its response with cached maps.
 * After its first fault it takes its hints back and does nothing more.
 */
final class MapSteering implements AllocatorListener {
  private static final Logger LOG = LoggerFactory.getLogger(MapSteering.class);

  /** The longest that the first ask for maps waits to have its hints with it. */
  private static final long FIRST_ASK_WAIT_MILLIS = 3_000;

  private final HintWriter hints = new HintWriter();
  private final PendingMaps pending;
  private final CacheWatcher watcher;
  private Backlog backlog = nothingCached();
  private boolean hasAsked;
  private boolean failed;
  private int cacheLocalMaps;

  MapSteering(PendingMaps pending, CacheWatcher watcher) {
    this.pending = pending;
    this.watcher = watcher;
  }

  @Override
  public synchronized void beforeAllocate(AllocateRequest request) {
    try {
      backlog = nothingCached();
      boolean known = !failed && survey();
      if (known || hints.hasSent()) {
        List<ResourceRequest> asks = new ArrayList<>(request.getAskList());
        if (asks.addAll(hints.changes(backlog))) {
          request.setAskList(asks);
        }
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    } catch (Throwable e) {
      giveUp(e);
    }
  }

  @Override
  public synchronized void afterAllocate(AllocateResponse response) {
    try {
      // In place: the response's setter appends to the list instead of replacing it.
      cacheLocalMaps += Pairing.arrange(response.getAllocatedContainers(), pending, backlog);
    } catch (Throwable e) {
      giveUp(e);
    }
  }

  @Override
  public synchronized void onFailedCall() {
    hints.resendAll();
  }

  @Override
  public synchronized void onStop() {
    watcher.stop();
    LOG.info("Howdah paired {} maps with a node that caches their input", cacheLocalMaps);
  }

  /** Renews the backlog. Returns whether there are pending maps with input in HDFS. */
  private boolean survey() throws IllegalAccessException, InterruptedException {
    List<TaskAttemptId> maps = pending.attempts();
    BitSet tasks = new BitSet();
    maps.forEach(map -> tasks.set(map.getTaskId().getId()));
    watcher.setPending(tasks);
    if (maps.isEmpty()) {
      return false;
    }
    if (!hasAsked) {
      hasAsked = true;
      watcher.awaitFirstRound(FIRST_ASK_WAIT_MILLIS);
    }
    CachedInput input = watcher.input();
    if (input == null) {
      return false;
    }
    backlog = new Backlog(maps, input::hostsOf);
    return true;
  }

  private void giveUp(Throwable cause) {
    if (!failed) {
      failed = true;
      watcher.stop();
      LOG.warn("Howdah steps aside after a fault, and the job goes on as stock", cause);
    }
  }

  private static Backlog nothingCached() {
    return new Backlog(Collections.emptyList(), task -> Collections.emptyList());
  }
}
