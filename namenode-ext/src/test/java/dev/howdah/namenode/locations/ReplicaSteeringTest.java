package dev.howdah.namenode.locations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.namenode.hadoop.HostReplicas;
import dev.howdah.namenode.locations.ReplicaSteering.View;
import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.DiskHost;
import dev.howdah.policy.readahead.NetworkLink;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedStripedBlock;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.util.Time;
import org.junit.jupiter.api.Test;

class ReplicaSteeringTest {
  private static final long TEN_GIGABITS = 1_250_000_000;
  private static final String OUTSIDER = "10.0.0.9";
  private static final String[] STORAGES = {"on-a", "on-b", "on-c"};

  private final Set<String> slow = new HashSet<>();
  private final DiskMap disks = new DiskMap();
  private final ReplicaSteering steering = new ReplicaSteering(replicas(slow), disks);
  private boolean popular;
  private final StorageType[] types = {StorageType.DISK, StorageType.SSD, StorageType.ARCHIVE};
  private boolean marks = true;
  private final DatanodeInfo[] nodes = {node("a", 1), node("b", 2), node("c", 3)};
  private DatanodeInfo[] pinned = {};

  @Test
  void cachedReplicaGoesFirstWithItsStorage() {
    LocatedBlock block = steer(List.of("c"), true, OUTSIDER);
    assertThat(uuids(block.getLocations())).containsExactly("c", "a", "b");
    assertThat(block.getStorageIDs()).containsExactly("on-c", "on-a", "on-b");
    assertThat(block.getStorageTypes()[0]).isEqualTo(StorageType.ARCHIVE);
    assertThat(uuids(block.getCachedLocations())).containsExactly("c");
  }

  @Test
  void readersOwnReplicaStaysAhead() {
    assertThat(uuids(steer(List.of("c"), true, "10.0.0.1").getLocations()))
        .containsExactly("a", "c", "b");
  }

  @Test
  void readersOwnDiskThatSeeksYieldsToACopyInItsZone() {
    addWorker("a");
    nodes[0].setNetworkLocation("/east/rack1");
    nodes[2].setNetworkLocation("/east/rack2");
    assertThat(uuids(steer(List.of("c"), true, "10.0.0.1").getLocations()))
        .containsExactly("c", "a", "b");

    nodes[2].setNetworkLocation("/eastern/rack1");
    assertThat(uuids(steer(List.of("c"), true, "10.0.0.1").getLocations()))
        .containsExactly("a", "b", "c");
  }

  @Test
  void ownDiskIsReadOnceTheHoldersLinkIsSlowerOrTheBlockPopular() {
    addWorker("a");
    NetworkLink link = addWorker("c");
    assertThat(firstsOf(12, List.of("c"), "10.0.0.1")).isEqualTo("cccccccaaaaa");
    link.forgetSent();
    link.report(TEN_GIGABITS, 0.95);
    assertThat(firstsOf(1, List.of("c"), "10.0.0.1")).isEqualTo("a");
    link.report(TEN_GIGABITS, 0);
    popular = true;
    assertThat(firstsOf(1, List.of("c"), "10.0.0.1")).isEqualTo("a");
    assertThat(firstsOf(1, List.of("c"), OUTSIDER)).isEqualTo("c");
  }

  @Test
  void readersSpreadOverTheHoldersAndPreferTheirRack() {
    addWorker("b");
    addWorker("c");
    assertThat(firstsOf(30, List.of("b", "c"), OUTSIDER)).startsWith("bb").contains("c");
    disks.linkOf("b").forgetSent();
    disks.linkOf("c").forgetSent();
    nodes[2].setNetworkLocation("/another-rack");
    assertThat(firstsOf(5, List.of("b", "c"), OUTSIDER)).isEqualTo("bbbbc");
  }

  @Test
  void copyInAnotherZoneIsMarkedAndKeepsItsPlace() {
    nodes[0].setNetworkLocation("/east/rack1");
    nodes[2].setNetworkLocation("/west/rack1");
    LocatedBlock block = steer(List.of("c"), true, OUTSIDER);
    assertThat(uuids(block.getLocations())).containsExactly("a", "b", "c");
    assertThat(uuids(block.getCachedLocations())).containsExactly("c");
  }

  private NetworkLink addWorker(String uuid) {
    DiskHost host = new DiskHost(uuid, null);
    Disk disk = new Disk(host);
    disk.report(160_000_000, 0, 0, false);
    disks.add("on-" + uuid, disk);
    disks.addHost(host);
    host.link().report(TEN_GIGABITS, 0);
    return host.link();
  }

  /** Where so many readers who come at once are sent. */
  private String firstsOf(int readers, List<String> holders, String reader) {
    return Stream.generate(() -> steer(holders, true, reader).getLocations()[0].getDatanodeUuid())
        .limit(readers)
        .collect(Collectors.joining());
  }

  @Test
  void retiringOrStaleNodeIsNotMovedForward() {
    nodes[2].startDecommission();
    assertThat(uuids(steer(List.of("c"), true, OUTSIDER).getLocations())).endsWith("c");
    nodes[2].stopDecommission();
    nodes[2].setLastUpdateMonotonic(Time.monotonicNow() - 7_200_000);
    assertThat(uuids(steer(List.of("c"), true, OUTSIDER).getLocations())).endsWith("c");
  }

  @Test
  void slowNodeOrProvidedStorageIsNeitherMovedForwardNorMarked() {
    slow.add("c");
    LocatedBlock block = steer(List.of("b", "c"), true, "10.0.0.3");
    assertThat(uuids(block.getLocations())).containsExactly("b", "a", "c");
    assertThat(uuids(block.getCachedLocations())).containsExactly("b");
    slow.clear();
    types[2] = StorageType.PROVIDED;
    assertThat(uuids(steer(List.of("c"), true, OUTSIDER).getLocations())).endsWith("c");
  }

  @Test
  void withoutMarksTheOrderStillChangesAndOnlyPinsOfStockDataNodesStay() {
    marks = false;
    pinned = new DatanodeInfo[] {nodes[1], nodes[2]};
    LocatedBlock block = steer(List.of("c"), true, OUTSIDER);
    assertThat(uuids(block.getLocations())).containsExactly("c", "a", "b");
    assertThat(uuids(block.getCachedLocations())).containsExactly("b");
  }

  @Test
  void withoutSteeringOnlyTheMarkIsAddedBesideStockPins() {
    pinned = new DatanodeInfo[] {nodes[1]};
    LocatedBlock block = steer(List.of("c"), false, OUTSIDER);
    assertThat(uuids(block.getLocations())).containsExactly("a", "b", "c");
    assertThat(uuids(block.getCachedLocations())).containsExactly("b", "c");
  }

  @Test
  void holderThatNoLongerHasAReplicaIsLeftOut() {
    assertThat(steer(List.of("gone"), true, OUTSIDER).getCachedLocations()).isEmpty();
  }

  @Test
  void stripedBlockIsLeftAlone() {
    LocatedBlock striped =
        new LocatedStripedBlock(
            new ExtendedBlock("pool", -16), nodes, STORAGES, types, new byte[3], 0, false, pinned);
    assertThat(steering.apply(striped, List.of("c"), new View(true, true, OUTSIDER, null)))
        .isSameAs(striped);
  }

  /** A node is stale after an hour. */
  static ReplicaFacts replicas(Set<String> slow) {
    Configuration site = new Configuration(false);
    site.setLong("dfs.namenode.stale.datanode.interval", 3_600_000);
    return new HostReplicas(site, slow::contains);
  }

  /** Through Hadoop's own encoding, which refuses an inconsistent block. */
  private LocatedBlock steer(List<String> holders, boolean reorder, String reader) {
    LocatedBlock stock =
        new LocatedBlock(
            new ExtendedBlock("pool", 1, 128 << 20, 1), nodes, STORAGES, types, 0, false, pinned);
    return PBHelperClient.convertLocatedBlockProto(
        PBHelperClient.convertLocatedBlock(
            steering.apply(
                stock,
                holders,
                new View(marks, reorder, reader, new ReplicaSteering.Reading(1, popular, 0)))));
  }

  private static List<String> uuids(DatanodeInfo[] nodes) {
    return Arrays.stream(nodes).map(DatanodeInfo::getDatanodeUuid).toList();
  }

  private static DatanodeInfo node(String uuid, int number) {
    return new DatanodeInfo.DatanodeInfoBuilder()
        .setIpAddr("10.0.0." + number)
        .setHostName(uuid)
        .setDatanodeUuid(uuid)
        .setLastUpdateMonotonic(Time.monotonicNow())
        .build();
  }
}
