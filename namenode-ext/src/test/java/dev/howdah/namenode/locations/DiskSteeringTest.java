package dev.howdah.namenode.locations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.DiskHost;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.util.Time;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DiskSteeringTest {
  private static final long BLOCK = 128 << 20;
  private static final String[] VOLUMES = {"a", "b", "c"};

  private final Set<String> slow = new HashSet<>();
  private final DiskMap disks = new DiskMap();
  private final DiskSteering steering = new DiskSteering(ReplicaSteeringTest.replicas(slow), disks);
  private final StorageType[] types = {StorageType.DISK, StorageType.DISK, StorageType.DISK};
  private final DatanodeInfo[] nodes =
      Stream.of(VOLUMES)
          .map(
              name ->
                  new DatanodeInfo.DatanodeInfoBuilder()
                      .setIpAddr("10.0.0." + (int) name.charAt(0))
                      .setHostName(name)
                      .setDatanodeUuid(name)
                      .setNetworkLocation("/east/" + name)
                      .setLastUpdateMonotonic(Time.monotonicNow())
                      .build())
          .toArray(DatanodeInfo[]::new);
  private boolean choosesDisk = true;
  private boolean mayReorder = true;

  @BeforeEach
  void addDisks() {
    for (String volume : VOLUMES) {
      disks.add(volume, new Disk(new DiskHost(volume, null)));
      queue(volume, 0);
    }
  }

  @Test
  void nearestDiskIsKeptUntilAnotherIsClearlyLessBusyCountingWhatWasJustSent() {
    assertThat(Stream.generate(this::open).limit(4))
        .containsExactly(
            List.of("a", "b", "c"),
            List.of("b", "a", "c"),
            List.of("c", "a", "b"),
            List.of("a", "b", "c"));
  }

  @Test
  void plannedReplicaGoesFirstHoweverBusyUnlessItHasStalled() {
    choosesDisk = false;
    queue("c", 9);
    disks.route(1, disks.diskOf("c"));
    assertThat(open()).startsWith("c");

    disks.diskOf("c").report(150_000_000, 0, 0, true);
    assertThat(open()).containsExactly("a", "b", "c");
  }

  @Test
  void slowNodeOrAnotherZoneOrAnExcludedFileIsNeverMovedForward() {
    queue("a", 9);
    slow.add("b");
    nodes[2].setNetworkLocation("/west/c");
    assertThat(open()).startsWith("a");

    slow.clear();
    mayReorder = false;
    assertThat(open()).startsWith("a");
  }

  @Test
  void flashGoesBeforeADiskAndAnUnknownVolumeKeepsItsPlace() {
    disks.remove("c", disks.diskOf("c"));
    queue("a", 9);
    queue("b", 9);
    assertThat(open()).endsWith("c");
    types[2] = StorageType.SSD;
    assertThat(open()).startsWith("c");

    disks.remove("a", disks.diskOf("a"));
    assertThat(open()).startsWith("a");
  }

  @Test
  void readerIsNotSentFromItsOwnDiskToASlowerLink() {
    queue("a", 2);
    DiskHost host = disks.diskOf("b").host();
    disks.addHost(host);
    host.link().report(125_000_000, 0.9);
    assertThat(open()).startsWith("c");
  }

  @Test
  void viewOfACoordinatorThatHasStoppedIsNotUsed() {
    disks.confirm(1000);

    assertThat(disks.isUsable(5000)).isTrue();
    assertThat(disks.isUsable(7000)).isFalse();
  }

  private void queue(String volume, int blocks) {
    disks.diskOf(volume).report(150_000_000, blocks * BLOCK, 0, false);
  }

  /** Through Hadoop's own encoding. Each replica must keep its storage. */
  private List<String> open() {
    LocatedBlock stock =
        new LocatedBlock(
            new ExtendedBlock("pool", 1, BLOCK, 1), nodes, VOLUMES, types, 0, false, null);
    LocatedBlock block =
        PBHelperClient.convertLocatedBlockProto(
            PBHelperClient.convertLocatedBlock(
                steering.apply(
                    stock,
                    new DiskSteering.Call(
                        choosesDisk, 1, () -> mayReorder, nodes[0].getIpAddr(), 0))));
    List<String> order =
        Arrays.stream(block.getLocations()).map(DatanodeInfo::getDatanodeUuid).toList();
    assertThat(block.getStorageIDs()).containsExactlyElementsOf(order);
    return order;
  }
}
