package dev.howdah.namenode.locations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.namenode.locations.ClusterLoad.Reading;
import dev.howdah.proto.Load;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.util.Time;
import org.junit.jupiter.api.Test;

/** Each block has replicas on the hosts a, b and c. A string of letters is a list of hosts. */
class ListingNarrowerTest {
  private static final Reading IDLE = new Reading(false, Set.of(), Set.of(), Set.of());

  @Test
  void callersOwnContainersAreRoomOnABusyClusterAndNobodyElses() {
    ClusterLoad load = new ClusterLoad();
    Load.Builder report = Load.newBuilder().setBusy(true);
    report.addHeldBuilder().setApplicationId("application_1_0001").addHosts("C");
    load.hear("stream", report.build());
    assertThat(list(load.latestFor("application_1_0001"), "c", "b")).containsExactly("c", "bac");
    assertThat(list(load.latestFor("application_1_0002"), "c", "b")).containsExactly("cab", "bac");
  }

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final ReplicaFacts replicas = ReplicaSteeringTest.replicas(Set.of());
  private final ReplicaSteering steering = new ReplicaSteering(replicas, new DiskMap());
  private final DatanodeInfo[] nodes = {node("a"), node("b"), node("c")};
  private List<List<String>> uuids = List.of();
  private final ListingNarrower narrower =
      new ListingNarrower(id -> uuids.get((int) id), replicas, meters);
  private String caller = "alice";
  private long nowMillis;

  @Test
  void cachedBlocksKeepOnlyTheirCachedHosts() {
    assertThat(list(IDLE, "c", "", "bc", "x")).containsExactly("c", "abc", "bc", "abc");
    assertThat(counted("narrowed")).isEqualTo(2);
  }

  @Test
  void busyClusterKeepsEveryReplica() {
    assertThat(list(new Reading(true, Set.of(), Set.of(), Set.of()), "c", "b"))
        .containsExactly("cab", "bac");
    assertThat(counted("busy")).isEqualTo(2);
  }

  @Test
  void unreportedLoadKeepsEveryReplica() {
    assertThat(list(null, "c", "")).containsExactly("cab", "abc");
    assertThat(counted("no_report")).isOne();
  }

  @Test
  void reportOfTooManyHostsIsNotKept() {
    ClusterLoad load = new ClusterLoad();
    List<String> hosts = Collections.nCopies(ClusterLoad.MAX_HOSTS + 1, "a");
    load.hear(this, Load.newBuilder().addAllOpenHosts(hosts).build());
    assertThat(load.latestFor("")).isEqualTo(new Reading(true, Set.of(), Set.of(), Set.of()));
  }

  @Test
  void blockKeepsEveryReplicaWhileNoCachedHostHasRoom() {
    assertThat(list(new Reading(false, Set.of("c"), Set.of("a", "b"), Set.of()), "c", "bc"))
        .containsExactly("cab", "bc");
    assertThat(counted("no_room")).isOne();
  }

  @Test
  void retiringHostIsNeverTheOnlyChoice() {
    nodes[2].startDecommission();
    assertThat(list(IDLE, "c", "bc")).containsExactly("abc", "b");
  }

  @Test
  void hostThatCachesAWholeTableGetsTwiceItsShareAndNoMore() {
    List<String> hosts = list(IDLE, Collections.nCopies(30, "a").toArray(String[]::new));
    assertThat(Collections.frequency(hosts, "a")).isEqualTo(20);
    assertThat(Collections.frequency(hosts, "abc")).isEqualTo(10);
    assertThat(counted("skewed")).isEqualTo(10);
  }

  @Test
  void fewBlocksMayAllGoToOneHost() {
    assertThat(list(IDLE, "a", "a", "a", "a", "a")).containsExactly("a", "a", "a", "a", "abc");
  }

  @Test
  void partitionsThatAreListedOneByOneCountTogether() {
    for (int partition = 0; partition < 30; partition++) {
      list(IDLE, "a");
    }
    assertThat(counted("narrowed")).isEqualTo(20);
    nowMillis += ListingSkewLimiter.GAP_MILLIS;
    assertThat(list(IDLE, "a", "a", "a", "a")).containsOnly("a");
    caller = "bob";
    assertThat(list(IDLE, "a", "a", "a", "a")).containsOnly("a");
  }

  /** Lists a file with a block for each string of holders, through Hadoop's own encoding. */
  private List<String> list(Reading load, String... holders) {
    uuids =
        Arrays.stream(holders)
            .map(each -> each.chars().mapToObj(Character::toString).toList())
            .toList();
    List<LocatedBlock> blocks = new ArrayList<>();
    String[] storages = {"on-a", "on-b", "on-c"};
    StorageType[] types = {StorageType.DISK, StorageType.SSD, StorageType.ARCHIVE};
    for (int id = 0; id < holders.length; id++) {
      LocatedBlock stock = new LocatedBlock(new ExtendedBlock("pool", id), nodes, storages, types);
      blocks.add(
          steering.apply(stock, uuids.get(id), new ReplicaSteering.View(true, true, "", null)));
    }
    LocatedBlocks file = new LocatedBlocks(0, false, blocks, null, true, null, null);
    double before = counted("narrowed");
    boolean narrowed = narrower.apply(List.of(file), load, caller, nowMillis);
    assertThat(narrowed).isEqualTo(counted("narrowed") > before);

    List<String> hosts = new ArrayList<>();
    for (LocatedBlock block :
        PBHelperClient.convert(PBHelperClient.convert(file)).getLocatedBlocks()) {
      assertThat(block.getStorageIDs()[0]).isEqualTo("on-" + block.getLocations()[0].getHostName());
      hosts.add(
          Arrays.stream(block.getLocations())
              .map(DatanodeInfo::getHostName)
              .collect(Collectors.joining()));
    }
    return hosts;
  }

  private double counted(String outcome) {
    return meters.counter("howdah.lens.listed.blocks", "outcome", outcome).count();
  }

  private static DatanodeInfo node(String name) {
    return new DatanodeInfo.DatanodeInfoBuilder()
        .setIpAddr("10.0.0." + (name.charAt(0) - 'a'))
        .setHostName(name)
        .setDatanodeUuid(name)
        .setLastUpdateMonotonic(Time.monotonicNow())
        .build();
  }
}
