package dev.howdah.it.simulation;

import dev.howdah.agent.HollowReplicas;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.locations.AnnouncedFiles;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.policy.readahead.Announcement;
import dev.howdah.policy.readahead.Disk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A few DataNodes and NameNodes, and all that can be done to them. */
final class Cluster {
  static final int BLOCKS = 40;

  final World world;
  final Policies policies;
  final List<DataNode> dataNodes = new ArrayList<>();
  final List<NameNode> nameNodes = new ArrayList<>();
  final List<Route> routes = new ArrayList<>();

  /** The one that HDFS has made active. Others may believe that they still are. */
  NameNode rightful;

  private final int maxTrackedBlocks;
  private long epoch;

  Cluster(World world) {
    this.world = world;
    policies = new Policies(world);
    maxTrackedBlocks = world.chance(0.2) ? BLOCKS / 2 : 1000;
    for (int left = 2 + world.below(2); left > 0; left--) {
      NameNode nameNode =
          new NameNode(world, "namenode" + nameNodes.size(), maxTrackedBlocks, this::replicasOf);
      nameNode.start(policies.current());
      nameNodes.add(nameNode);
    }
    for (int left = 2 + world.below(3); left > 0; left--) {
      DataNode dataNode = new DataNode(world, "node" + dataNodes.size());
      dataNodes.add(dataNode);
      nameNodes.forEach(nameNode -> routes.add(new Route(world, dataNode, nameNode)));
    }
    activate(nameNodes.get(0));
  }

  /** Low blocks are read most. Readers of every eighth keep returning to parts of it. */
  void read() {
    long blockId = world.below(1 + world.below(1 + world.below(BLOCKS)) + world.below(12));
    blockId %= BLOCKS;
    long bytes = world.replica(blockId).lengthBytes();
    boolean part = blockId % 8 == 3 && world.chance(0.95);
    long offset = part ? (world.chance(0.7) ? 1 : 2) * World.MIB : 0;
    String client = NameNode.clientOf(world.below(NameNode.APPLICATIONS.size() + 1));
    world.pick(holdersOf(blockId)).agent.read(blockId, offset, part ? 4096 : bytes, client);
  }

  /** A job announces a few blocks, and mostly goes on to read them where the lens would send it. */
  void scan() {
    NameNode asked = rightful;
    List<Announcement.Block> blocks = new ArrayList<>();
    for (long blockId = world.below(BLOCKS), left = 1L + world.below(5);
        left > 0;
        left--, blockId = (blockId + 1) % BLOCKS) {
      long id = blockId;
      List<String> volumes =
          holdersOf(id).stream().map(node -> HollowReplicas.volumeOn(node.name, id)).toList();
      blocks.add(new Announcement.Block(id, world.replica(id).lengthBytes(), volumes));
    }
    AnnouncedFiles files = new AnnouncedFiles(world.pick(List.of(Announcement.Signal.values())));
    files.add(new AnnouncedFiles.File("", blocks));
    asked.announce("user" + world.below(2), NameNode.pathOf(blocks.get(0).id()), files);
    if (world.chance(0.85)) {
      blocks.forEach(
          block -> world.after(1500 + world.below(2000), () -> readAsRouted(block, asked)));
    }
  }

  private void readAsRouted(Announcement.Block block, NameNode asked) {
    Disk planned = asked.view.disks().routeOf(block.id());
    DataNode node =
        holdersOf(block.id()).stream()
            .filter(each -> planned == null || each.name.equals(planned.host().uuid()))
            .findFirst()
            .orElseThrow();
    if (planned != null) {
      world.count("reads of planned blocks");
    }
    node.agent.read(block.id(), 0, block.bytes(), NameNode.clientOf(0));
  }

  void causeTrouble() {
    DataNode dataNode = world.pick(dataNodes);
    long blockId = world.below(1 + world.below(BLOCKS));
    switch (world.below(16)) {
      case 0 -> world.pick(routes).snap();
      case 1 -> partition(dataNode);
      case 2 -> partition(world.pick(nameNodes));
      case 3 -> world.pick(routes).cut(outageMillis(), world.chance(0.5), world.chance(0.5));
      case 4, 5 -> failOver();
      case 6 -> restart(world.pick(nameNodes));
      case 7 -> restart(dataNode);
      case 8 -> changeReplica(blockId);
      case 9 -> pin(world.pick(holdersOf(blockId)), blockId);
      case 10 -> dataNode.agent.allowDram((2 + world.below(20)) * World.MIB);
      case 11 -> dataNode.agent.loseLenders();
      case 12, 13 -> changePolicy();
      case 14 -> dataNode.agent.changeVolumes(world.below(3));
      default -> warmOrEvict(blockId);
    }
  }

  void endTroubles() {
    world.endTroubles();
    routes.forEach(Route::heal);
    nameNodes.stream().filter(each -> !each.isRunning()).toList().forEach(this::start);
  }

  void changeReplica(long blockId) {
    world.trace("replica changes", blockId);
    world.changeReplica(blockId);
    dataNodes.forEach(dataNode -> dataNode.agent.replicaChanged(blockId));
  }

  void stop(NameNode nameNode) {
    world.trace("stops", nameNode.name);
    nameNode.stop();
    routesOf(nameNode).forEach(route -> route.lose(nameNode));
  }

  void start(NameNode nameNode) {
    if (!nameNode.isRunning()) {
      nameNode.start(policies.current());
      if (nameNode == rightful) {
        activate(nameNode);
      }
    }
  }

  private void activate(NameNode nameNode) {
    world.trace("becomes active", nameNode.name);
    rightful = nameNode;
    epoch += 1 + world.below(100);
    nameNode.coordinator.standBy();
    nameNode.coordinator.activate(epoch, World.POOL);
  }

  /** The deposed one finds out at once, late or never. */
  private void failOver() {
    NameNode deposed = rightful;
    Coordinator unaware = deposed.coordinator;
    NameNode successor = world.pick(nameNodes);
    if (successor != deposed && successor.isRunning()) {
      world.count("failovers");
      activate(successor);
      if (unaware != null && world.chance(0.7)) {
        world.after(world.lateness(30_000), () -> standByUnlessRightful(deposed, unaware));
      }
    }
  }

  private void standByUnlessRightful(NameNode nameNode, Coordinator coordinator) {
    if (nameNode != rightful) {
      world.trace("stands by", nameNode.name);
      coordinator.standBy();
    }
  }

  private void restart(NameNode nameNode) {
    stop(nameNode);
    world.after(outageMillis(), () -> start(nameNode));
  }

  private void restart(DataNode dataNode) {
    world.count("restarts of a DataNode");
    world.trace("restarts", dataNode.name);
    routesOf(dataNode).forEach(route -> route.lose(dataNode));
    dataNode.restart();
  }

  private void partition(Object node) {
    world.count("partitions");
    long millis = outageMillis();
    routesOf(node).forEach(route -> route.cut(millis, true, true));
  }

  private void pin(DataNode dataNode, long blockId) {
    if (maxTrackedBlocks < BLOCKS) {
      return; // At the limit on copies a pin stays out of the view, and stock HDFS alone shows it.
    }
    world.count("pins");
    dataNode.agent.setPinned(blockId, true);
    if (world.chance(0.7)) {
      world.after(world.below(15_000), () -> dataNode.agent.setPinned(blockId, false));
    }
  }

  /** Each NameNode reads it from the store in its own time. */
  private void changePolicy() {
    policies.change();
    for (NameNode nameNode : nameNodes) {
      Coordinator reader = nameNode.coordinator;
      if (reader != null) {
        world.after(world.lateness(1000), () -> reader.setPolicy(policies.current()));
      }
    }
  }

  /** An operator may reach a deposed NameNode too. */
  private void warmOrEvict(long blockId) {
    Coordinator asked = world.pick(nameNodes).coordinator;
    if (asked != null && asked.isActive()) {
      List<BlockReplicas> block = List.of(replicasOf(blockId));
      Duration time = Duration.ofSeconds(world.below(20));
      if (world.chance(0.5)) {
        world.trace("warms", blockId);
        asked.warm(block, time, null);
      } else {
        world.trace("evicts", blockId);
        asked.evict(block, time);
      }
    }
  }

  private BlockReplicas replicasOf(long blockId) {
    List<String> nodes = holdersOf(blockId).stream().map(node -> node.name).toList();
    return new BlockReplicas(blockId, world.replica(blockId).lengthBytes(), nodes);
  }

  private long outageMillis() {
    return 500 + world.lateness(world.chance(0.05) ? 1_500_000 : 60_000);
  }

  private List<DataNode> holdersOf(long blockId) {
    return IntStream.range(0, Math.min(3, dataNodes.size()))
        .mapToObj(replica -> dataNodes.get((int) ((blockId + replica) % dataNodes.size())))
        .toList();
  }

  private List<Route> routesOf(Object node) {
    return routes.stream().filter(route -> route.touches(node)).toList();
  }
}
