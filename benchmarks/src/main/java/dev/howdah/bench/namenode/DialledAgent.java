package dev.howdah.bench.namenode;

import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.proto.Access;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.BlockLoad;
import dev.howdah.proto.Change;
import dev.howdah.proto.Contents;
import dev.howdah.proto.Copy;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Hello;
import dev.howdah.proto.LoadEvent;
import dev.howdah.proto.Loss;
import dev.howdah.proto.Report;
import dev.howdah.proto.Tier;
import dev.howdah.proto.TierStatus;
import dev.howdah.proto.VolumeStatus;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An agent with no data, on a real stream. Its fills take no time. For one thread. */
final class DialledAgent implements Conversation<AgentCommand> {
  private static final long IDLE_MILLIS = 2_000;
  private static final long AVAILABLE_BYTES = 32L << 30;

  private final String name;
  private final Set<Long> copies = new HashSet<>();
  private Report.Builder report = Report.newBuilder();
  private @Nullable Peer<AgentMessage> coordinator;
  private boolean led;
  private long sequence;
  private long fills;
  private long capacityBytes;
  private long gapMillis;
  private long reportedMillis;
  private boolean paced;

  /** The phase, of less than a second, keeps agents from reporting in step. */
  DialledAgent(String name, long phaseMillis) {
    reportedMillis = -phaseMillis;
    this.name = name;
  }

  Conversation<AgentCommand> greet(Peer<AgentMessage> peer) {
    coordinator = peer;
    sequence = 0;
    send(
        AgentMessage.newBuilder().setHello(Hello.newBuilder().setDatanodeUuid(name).setHost(name)));
    return this;
  }

  void openTier(int blocks) {
    capacityBytes = blocks * Tree.BLOCK_BYTES;
  }

  boolean holds(long blockId) {
    return copies.contains(blockId);
  }

  long fills() {
    return fills;
  }

  void read(long blockId, String client) {
    boolean hit = holds(blockId);
    report.addAccesses(
        Access.newBuilder()
            .setBlockId(blockId)
            .setBlockBytes(Tree.BLOCK_BYTES)
            .setChargeBytes(Tree.BLOCK_BYTES)
            .setReadBytes(Tree.BLOCK_BYTES)
            .setTier(hit ? Tier.TIER_DRAM : Tier.TIER_NONE)
            .setDurationMicros(hit ? 2_000_000 : 3_000_000)
            .setClient(client));
    if (!hit && paced) {
      report.addLoadEvents(event(blockId, LoadEvent.Kind.KIND_STARTED));
      report.clearVolumes().addVolumes(volume(sequence % 2));
    }
    report.setHitBytes(report.getHitBytes() + (hit ? Tree.BLOCK_BYTES : 0));
    report.setMissBytes(report.getMissBytes() + (hit ? 0 : Tree.BLOCK_BYTES));
  }

  void report() {
    if (led) {
      send(AgentMessage.newBuilder().setReport(report.addTiers(tier())));
      report = Report.newBuilder();
    }
  }

  /** Keeps the coordinator's gap, as the real agent does. From now on answers wait for it too. */
  void reportIfDue(long nowMillis) {
    paced = true;
    long silentMillis = nowMillis - reportedMillis;
    boolean hasNews = report.getAccessesCount() + report.getChangesCount() > 0;
    if (silentMillis >= (hasNews ? Math.min(gapMillis, IDLE_MILLIS) : IDLE_MILLIS)) {
      reportedMillis = nowMillis;
      report();
    }
  }

  @Override
  public void onMessage(AgentCommand command) {
    if (command.hasSettings()) {
      gapMillis = command.getSettings().getReportGapMillis();
    } else if (command.hasResync()) {
      led = true;
      Contents.Builder all = Contents.newBuilder().setFirstPage(true).setLastPage(true);
      copies.forEach(blockId -> all.addCopies(copy(blockId)));
      send(AgentMessage.newBuilder().setContents(all.addTiers(tier())));
      report.addVolumes(volume(0)).setAvailableMemoryBytes(AVAILABLE_BYTES);
    } else if (command.hasLoads()) {
      for (BlockLoad load : command.getLoads().getLoadList()) {
        report.addLoadEvents(event(load.getBlockId(), LoadEvent.Kind.KIND_LOADED));
      }
    } else if (command.hasOrders()) {
      for (long blockId : command.getOrders().getEvictList()) {
        copies.remove(blockId);
        report.addChanges(Change.newBuilder().setRemoved(Loss.newBuilder().setBlockId(blockId)));
      }
      for (Fill fill : command.getOrders().getFillList()) {
        fills++;
        copies.add(fill.getBlockId());
        report.addChanges(
            Change.newBuilder().setFilled(copy(fill.getBlockId())).setOrderId(fill.getOrderId()));
      }
      if (!paced) {
        report();
      }
    }
  }

  @Override
  public void onClosed() {
    led = false;
  }

  /** Its one disk, on which a reader comes and goes. */
  private VolumeStatus.Builder volume(long readers) {
    return VolumeStatus.newBuilder()
        .setStorageId(Tree.storageId(name))
        .setSeeks(true)
        .setBytesPerSecond(150_000_000)
        .setWaitingBytes(readers * Tree.BLOCK_BYTES);
  }

  private static LoadEvent.Builder event(long blockId, LoadEvent.Kind kind) {
    return LoadEvent.newBuilder().setBlockId(blockId).setKind(kind).setBytes(Tree.BLOCK_BYTES);
  }

  private TierStatus.Builder tier() {
    return TierStatus.newBuilder()
        .setTier(Tier.TIER_DRAM)
        .setCapacityBytes(capacityBytes)
        .setUsedBytes(copies.size() * Tree.BLOCK_BYTES);
  }

  private static Copy.Builder copy(long blockId) {
    return Copy.newBuilder()
        .setBlockId(blockId)
        .setTier(Tier.TIER_DRAM)
        .setChargeBytes(Tree.BLOCK_BYTES);
  }

  private void send(AgentMessage.Builder message) {
    if (coordinator != null) {
      coordinator.send(message.setSequence(sequence++).build());
    }
  }
}
