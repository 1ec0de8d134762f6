package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.howdah.api.CachedCopy;
import dev.howdah.api.Coverage;
import dev.howdah.api.PathExplanation;
import dev.howdah.api.PathExplanation.BlockExplanation;
import dev.howdah.api.RunFacts;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.explain.BlockExplainer;
import dev.howdah.namenode.explain.BlockState;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.proto.Access;
import dev.howdah.proto.Copy;
import dev.howdah.proto.Tier;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds each explanation to what really happened: to the verdict that the planner counted, and to
 * what the agents held.
 */
class ExplanationPropertiesTest {
  private static final long MIB = 1 << 20;
  private static final int BLOCKS = 24;
  private static final Viewer OPERATOR = new Viewer("hdfs", true);

  /** A block's last offer, and the copies that its node then had. */
  private record LastOffer(String verdict, FakeAgent node, Set<Long> copies, boolean allHeld) {}

  private final FakeCluster cluster = new FakeCluster(1000, 6 * MIB, 9 * MIB, 4 * MIB);
  private final Map<Long, LastOffer> offers = new HashMap<>();
  private final Set<String> reasonsSeen = new HashSet<>();

  static LongStream seeds() {
    return LongStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyExplanationGivesThePlannersRealReason(long seed) {
    Random random = new Random(seed);
    cluster.setPolicy(
        FakeCluster.POLICY.replace(
                "ranking: window", "ranking: " + (seed % 2 == 0 ? "adaptive" : "window"))
            + (seed % 4 < 2 ? "" : "quotas: [{user: alice, share: 0.6}, {user: bob, share: 0.3}]"));
    cluster.settle();
    List<String> clients =
        List.of(
            cluster.submit("grep", "alice", "root.a"),
            cluster.submit("wordcount", "bob", "root.b"),
            cluster.submit("aggregation", "carol", "root.c"));
    for (int step = 0; step < 300; step++) {
      cluster.pass(Duration.ofMillis(random.nextInt(20_000)));
      long block = (long) (BLOCKS * Math.pow(random.nextDouble(), 2));
      FakeAgent node = cluster.agents.get(random.nextInt(3));
      if (random.nextInt(40) == 0) {
        togglePin(node, block);
      } else {
        read(node, block, random.nextInt(8) == 0, clients.get(random.nextInt(3)));
      }
      checkAll();
    }
    assertThat(reasonsSeen)
        .contains("cached", "evicted", "not-read")
        .containsAnyOf("outranked", "over-quota");
  }

  @Test
  void tierFullOfPinsIsNamedAndNoBidIsGiven() {
    FakeAgent node = cluster.agents.get(2);
    node.setPinned(100, 4 * MIB, true);
    String id = "application_1700000000000_0001";
    read(node, 0, false, cluster.submit("grep"));

    BlockExplanation block = explain(0);
    assertThat(block.reason()).isEqualTo("held");
    assertThat(block.outrankedBy()).isNull();
    assertThat(block.remedy()).contains("-listDirectives").doesNotContain("-setAffinity");
    assertThat(run(id).remedy()).isEqualTo(block.remedy());
  }

  @Test
  void partialCopyCountsAsTheRoomThatItTakes() {
    FakeAgent node = cluster.agents.get(1);
    node.read(
        Access.newBuilder()
            .setBlockId(4)
            .setBlockBytes(5 * MIB)
            .setWantedBytes(MIB)
            .setChargeBytes(MIB)
            .setReadBytes(MIB));
    cluster.settle();

    assertThat(explain(4).cachedBytes()).isEqualTo(cluster.status().usedBytes()).isEqualTo(MIB);
    assertThat(cluster.coordinator.coverage(List.of(replicasOf(4))))
        .isEqualTo(new Coverage(1, 5 * MIB, 0, MIB, 0, 1));
  }

  @Test
  void missesOfStagingFilesAndOfFarCopiesGetNoFalseRemedy() {
    cluster.open(1, "/user/alice/.staging/job_1/job.xml");
    read(cluster.agents.get(0), 1, false, cluster.submit("grep"));
    RunFacts staging = run("application_1700000000000_0001");
    assertThat(staging.misses()).map(RunFacts.Misses::reason).containsExactly("staging");
    assertThat(staging.remedy()).isNull();

    read(cluster.agents.get(0), 2, false, "");
    read(cluster.agents.get(1), 2, false, cluster.submit("iceberg scan"));
    RunFacts far = run("application_1700000000000_0002");
    assertThat(far.misses()).map(RunFacts.Misses::reason).containsExactly("cached-elsewhere");
    assertThat(far.remedy()).isNull();
    cluster.setPolicy("firstReads: {chooseDisk: false}");
    assertThat(run(far.id()).remedy()).contains("firstReads.chooseDisk");
  }

  private void togglePin(FakeAgent node, long block) {
    Copy copy = node.copyOf(block);
    if (copy != null) {
      node.setPinned(block, copy.getChargeBytes(), !copy.getPinned());
      cluster.settle();
    }
  }

  private void read(FakeAgent node, long block, boolean footerOnly, String client) {
    cluster.settle();
    Map<String, Long> before = verdicts();
    Set<Long> copies = Set.copyOf(node.blocks());
    long pinnedBytes =
        copies.stream()
            .map(node::copyOf)
            .filter(Copy::getPinned)
            .mapToLong(Copy::getChargeBytes)
            .sum();
    boolean allHeld = pinnedBytes + bytesOf(block) > node.capacities.get(Tier.TIER_DRAM);

    node.read(block, bytesOf(block), footerOnly ? 1000 : bytesOf(block), client);
    cluster.settle();
    String verdict =
        Iterables.getOnlyElement(Maps.difference(before, verdicts()).entriesDiffering().keySet());
    offers.put(block, new LastOffer(verdict, node, copies, allHeld));
  }

  private void checkAll() {
    long explainedBytes = 0;
    for (long block = 0; block < BLOCKS; block++) {
      BlockExplanation explained = explain(block);
      reasonsSeen.add(explained.reason());
      explainedBytes += explained.copies().stream().mapToLong(CachedCopy::bytes).sum();
      check(block, explained);
    }
    assertThat(explainedBytes).isEqualTo(cluster.status().usedBytes());
  }

  private void check(long block, BlockExplanation explained) {
    LastOffer last = offers.get(block);
    String expected;
    if (cluster.agents.stream().anyMatch(agent -> agent.blocks().contains(block))) {
      expected = "cached";
    } else if (last == null) {
      expected = "not-read";
    } else {
      expected = last.verdict().matches("admitted|already-cached") ? "evicted" : last.verdict();
    }
    assertThat(explained.reason()).as("%s", explained).isEqualTo(expected);
    assertThat(explained.cachedBytes()).isEqualTo(explained.cached() ? bytesOf(block) : 0);
    if (expected.equals("held")) {
      assertThat(last.allHeld()).as("pins left too little room for %s", explained).isTrue();
    }
    PathExplanation.Outranker rival = explained.outrankedBy();
    if (!expected.equals("over-quota")) {
      assertThat(rival != null).as("%s", explained).isEqualTo(expected.equals("outranked"));
    }
    if (rival != null) {
      assertThat(explained.bid()).as("%s", explained).isLessThanOrEqualTo(rival.goodness());
      assertThat(rival.host()).isEqualTo(last.node().uuid);
      assertThat(last.copies()).contains(Long.parseLong(rival.path().substring("/data/".length())));
    }
  }

  private BlockExplanation explain(long block) {
    BlockState state =
        cluster.coordinator.inspection().orElseThrow().of(replicasOf(block), OPERATOR, Map.of());
    Map<Long, String> rivalPaths =
        state.rival() == null
            ? Map.of()
            : Map.of(state.rival().blockId(), "/data/" + state.rival().blockId());
    return new BlockExplainer(cluster.coordinator.policy(), true, rivalPaths)
        .explain("/data/" + block, 0, replicasOf(block), state);
  }

  private RunFacts run(String id) {
    return cluster.coordinator.applications().factsOf(id, OPERATOR).orElseThrow();
  }

  private Map<String, Long> verdicts() {
    return cluster.coordinator.timeline(Duration.ZERO).offers();
  }

  private BlockReplicas replicasOf(long block) {
    return new BlockReplicas(
        block, bytesOf(block), cluster.agents.stream().map(agent -> agent.uuid).toList());
  }

  private static long bytesOf(long block) {
    return (1 + block % 5) * MIB;
  }
}
