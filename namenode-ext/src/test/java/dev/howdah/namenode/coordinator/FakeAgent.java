package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.proto.Access;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.Change;
import dev.howdah.proto.Contents;
import dev.howdah.proto.Copy;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Hello;
import dev.howdah.proto.Loss;
import dev.howdah.proto.Report;
import dev.howdah.proto.Tier;
import dev.howdah.proto.TierStatus;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An agent in memory. Messages wait in two queues, so that a test decides when each arrives. */
final class FakeAgent implements Peer<AgentCommand> {
  final String uuid;
  final Deque<AgentCommand> inbox = new ArrayDeque<>();
  final Deque<AgentMessage> outbox = new ArrayDeque<>();
  long capacityBytes;
  String problem = "";
  int fills;
  int refusedFills;
  boolean closed;

  private final Map<Long, Copy> copies = new TreeMap<>();
  private final Map<Long, Long> replicaBytes = new HashMap<>();
  private Conversation<AgentMessage> coordinator;
  private long sequence;

  FakeAgent(String uuid, long capacityBytes) {
    this.uuid = uuid;
    this.capacityBytes = capacityBytes;
  }

  void connect(Coordinator to) {
    inbox.clear();
    outbox.clear();
    sequence = 0;
    closed = false;
    coordinator = to.acceptAgent(this);
    post(
        AgentMessage.newBuilder().setHello(Hello.newBuilder().setDatanodeUuid(uuid).setHost(uuid)));
  }

  void disconnect() {
    closed = true;
    coordinator.onClosed();
  }

  Set<Long> blocks() {
    return copies.keySet();
  }

  void read(long blockId, long blockBytes, long readBytes, String client) {
    replicaBytes.put(blockId, blockBytes);
    boolean hit = copies.containsKey(blockId);
    report(
        Report.newBuilder()
            .setHitBytes(hit ? readBytes : 0)
            .setMissBytes(hit ? 0 : readBytes)
            .addAccesses(
                Access.newBuilder()
                    .setBlockId(blockId)
                    .setBlockBytes(blockBytes)
                    .setChargeBytes(blockBytes)
                    .setReadBytes(readBytes)
                    .setTier(hit ? Tier.TIER_DRAM : Tier.TIER_NONE)
                    .setClient(client)));
  }

  /** Drops a copy of its own accord, as when the replica changes. */
  void lose(long blockId) {
    if (copies.remove(blockId) != null) {
      report(Report.newBuilder().addChanges(Change.newBuilder().setRemoved(loss(blockId))));
    }
  }

  void report(Report.Builder report) {
    post(AgentMessage.newBuilder().setReport(report.addTiers(tier())));
  }

  /** Delivers everything, both ways, until nothing is left. */
  void settle() {
    while (!closed && !(inbox.isEmpty() && outbox.isEmpty())) {
      deliverOne();
      obeyOne();
    }
  }

  void deliverOne() {
    if (!closed && !outbox.isEmpty()) {
      coordinator.onMessage(outbox.remove());
    }
  }

  void obeyOne() {
    AgentCommand command = closed ? null : inbox.poll();
    if (command != null && command.hasResync()) {
      sendContents();
    } else if (command != null && command.hasOrders()) {
      command.getOrders().getEvictList().forEach(this::lose);
      command.getOrders().getFillList().forEach(this::fill);
    }
  }

  @Override
  public boolean isReady() {
    return !closed;
  }

  @Override
  public void send(AgentCommand command) {
    assertThat(command.getBlockPool()).isNotEmpty();
    inbox.add(command);
  }

  @Override
  public void close(String reason) {
    closed = true;
  }

  private void sendContents() {
    // A page for each copy, so that paging is always exercised.
    post(
        AgentMessage.newBuilder()
            .setContents(Contents.newBuilder().setFirstPage(true).addTiers(tier())));
    for (Copy copy : copies.values()) {
      post(AgentMessage.newBuilder().setContents(Contents.newBuilder().addCopies(copy)));
    }
    post(AgentMessage.newBuilder().setContents(Contents.newBuilder().setLastPage(true)));
  }

  private void fill(Fill fill) {
    long blockId = fill.getBlockId();
    long bytes = replicaBytes.get(blockId);
    Change.Builder answer = Change.newBuilder();
    if (!copies.containsKey(blockId) && usedBytes() + bytes > capacityBytes) {
      refusedFills++;
      answer.setFillFailed(loss(blockId));
    } else {
      fills++;
      copies.put(
          blockId,
          Copy.newBuilder()
              .setBlockId(blockId)
              .setTier(Tier.TIER_DRAM)
              .setChargeBytes(bytes)
              .setAffinity(fill.getAffinity())
              .setRecentReads(1)
              .build());
      answer.setFilled(copies.get(blockId));
    }
    report(Report.newBuilder().addChanges(answer));
  }

  long usedBytes() {
    return copies.values().stream().mapToLong(Copy::getChargeBytes).sum();
  }

  private TierStatus.Builder tier() {
    return TierStatus.newBuilder()
        .setTier(Tier.TIER_DRAM)
        .setCapacityBytes(capacityBytes)
        .setUsedBytes(usedBytes())
        .setProblem(problem);
  }

  private static Loss.Builder loss(long blockId) {
    return Loss.newBuilder().setBlockId(blockId);
  }

  private void post(AgentMessage.Builder message) {
    outbox.add(message.setSequence(sequence++).build());
  }
}
