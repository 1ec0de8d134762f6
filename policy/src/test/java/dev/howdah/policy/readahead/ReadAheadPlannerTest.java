package dev.howdah.policy.readahead;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.readahead.Announcement.Block;
import dev.howdah.policy.readahead.Announcement.Signal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadAheadPlannerTest implements ReadAheadPlanner.Cluster {
  private static final long BLOCK = 128 << 20;
  private static final int ROOM_BLOCKS = 96;
  private static final List<String> VOLUMES = List.of("a", "b", "c");

  private record Order(String volume, LoadKind kind, long dueInMillis) {}

  private final ReadAheadPlanner planner = new ReadAheadPlanner(this);
  private final Map<String, Disk> disks = new HashMap<>();
  private final Map<Long, Order> orders = new LinkedHashMap<>();
  private final Map<Long, Disk> routes = new HashMap<>();
  private final Set<Long> cached = new HashSet<>();
  private long wastedBytes;
  private long nextBlock;
  private long now;
  private double quota = 1;

  @BeforeEach
  void addDisks() {
    for (String volume : VOLUMES) {
      DiskHost host =
          new DiskHost(
              volume,
              new DiskHost.Orders() {
                @Override
                public void load(long blockId, LoadKind kind, long dueInMillis) {
                  assertThat(orders.put(blockId, new Order(volume, kind, dueInMillis)))
                      .as("an earlier order for the block")
                      .isNull();
                }

                @Override
                public void release(long blockId) {
                  assertThat(orders.remove(blockId).volume()).isEqualTo(volume);
                }
              });
      disks.put(volume, new Disk(host));
      disks.get(volume).report(150_000_000, 0, 0, false);
      planner.setRoom(host, ROOM_BLOCKS / 3 * BLOCK);
    }
  }

  @Test
  void unknownUserGetsALittleIdleTimeHoweverItNamesItself() {
    for (String context : List.of("one", "two", "three")) {
      announce(Signal.LISTED, "mallory", context, "/t/" + context, blocks(100));
    }

    assertThat(orders.values()).hasSize(ROOM_BLOCKS / 64);
    assertThat(orders.values()).allMatch(order -> order.kind() == LoadKind.TENTATIVE);
  }

  @Test
  void unknownUserGetsMoreIdleTimeOnlyWhileOthersLikeItRead() {
    teachToRead("etl", 4);
    list("crawler", "/all", 100);
    loadAll();
    assertThat(orders.values())
        .hasSize(ROOM_BLOCKS / 8)
        .allMatch(order -> order.kind() == LoadKind.TENTATIVE);

    pass(61);
    list("another", "/all", 100);
    assertThat(orders).hasSize(ROOM_BLOCKS / 64);
  }

  @Test
  void callerWhoSkipsSomeIsFollowedLessFarThanOneWhoReadsAll() {
    readAll(list("etl", "/old", 4), BLOCK * 17 / 20);
    list("etl", "/large", 1000);
    assertThat(orders.size()).isBetween(1, 7);
  }

  @Test
  void tentativeLoadDrawsReadersOnlyOnceItIsInMemory() {
    list("stranger", "/t", 1);
    assertThat(routes).isEmpty();
    loadAll();
    assertThat(routes).hasSize(1);
  }

  @Test
  void strangersSmallFilesLeavePlacesInEveryQueue() {
    teachToRead("etl", 4);
    List<Block> small =
        blocks(4000).stream().map(each -> new Block(each.id(), 99, VOLUMES)).toList();
    announce(Signal.LISTED, "mallory", "", "/small", small);
    assertThat(list("etl", "/new", 3)).allMatch(block -> orders.containsKey(block.id()));
  }

  @Test
  void callerThatReadsGetsOneReplicaOfEachBlockSpreadOverTheDisksAndReleasedWhenRead() {
    teachToRead("etl", 6);

    List<Block> input = list("etl", "/new", 9);

    assertThat(orders).hasSize(9);
    assertThat(orders.values()).allMatch(order -> order.kind() == LoadKind.EXPECTED);
    assertThat(VOLUMES).allSatisfy(volume -> assertThat(ordersOn(volume)).isEqualTo(3));
    orders.forEach((id, order) -> assertThat(routes.get(id)).isSameAs(disks.get(order.volume())));
    readAll(input, BLOCK);
    assertThat(orders).isEmpty();
    assertThat(routes).isEmpty();
    assertThat(planner.followedBlocks()).isZero();
    assertThat(wastedBytes).isZero();
  }

  @Test
  void busyOrStalledDiskIsPassedOver() {
    teachToRead("etl", 6);
    disks.get("a").report(150_000_000, 0, 0.9, false);
    disks.get("b").report(150_000_000, 0, 0, true);

    list("etl", "/new", 4);

    assertThat(ordersOn("c")).isEqualTo(4);
  }

  @Test
  void queryFallsDueBeforeABatchJobAndAFirstBlockBeforeALaterOne() {
    teachToRead("etl", 6, 5_000);
    teachToRead("analyst", 6, 500);

    List<Block> batch = list("etl", "/one", 6);
    List<Block> query = list("analyst", "/two", 1);

    assertThat(due(query.get(0))).isEqualTo(500);
    assertThat(due(batch.get(0))).isEqualTo(5_000);
    assertThat(due(batch.get(5))).isGreaterThan(5_000);
  }

  @Test
  void scanStaysABoundedDistanceAheadOfItsReaders() {
    teachToRead("etl", 4);
    List<Block> input = list("etl", "/large", 1000);
    loadAll();
    assertThat(orders).hasSize(16);
    readAll(input.subList(0, 4), BLOCK);
    loadAll();
    assertThat(orders).hasSize(24);
  }

  @Test
  void scanThatPausesHoldsBackItsCallersNextUntilItGoesOn() {
    teachToRead("etl", 2);
    List<Block> paused = list("etl", "/paused", 6);
    loadAll();
    readAll(paused.subList(0, 1), BLOCK);
    pass(3);
    List<Block> next = list("etl", "/next", 2);
    assertThat(next).noneMatch(block -> orders.containsKey(block.id()));

    readAll(paused.subList(1, 6), BLOCK);
    pass(1);
    assertThat(next).allMatch(block -> orders.containsKey(block.id()));
  }

  @Test
  void columnarReaderGetsNothingOfThatTableAndKeepsItsOthers() {
    teachToRead("etl", 40);
    readAll(list("etl", "/columns/day=1", 4), BLOCK / 8);
    pass(20);

    list("etl", "/columns/day=2", 4);
    assertThat(orders).isEmpty();
    list("etl", "/rows", 4);
    assertThat(orders).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"_delta_log", ".hoodie/metadata"})
  void tablesLogSaysNothingOfHowItsDataIsRead(String log) {
    teachToRead("etl", 40);
    readAll(list("etl", "/lake/visits/" + log, 1), BLOCK / 8);
    pass(20);

    list("etl", "/lake/visits/day=2", 4);
    assertThat(orders).hasSize(4);
  }

  @Test
  void killedJobsBlocksAreReleasedAndCountedAndItsCallerIsDoubtedUntilItReadsAgain() {
    teachToRead("etl", 4);
    list("etl", "/killed", 8);
    loadAll();

    pass(61);

    assertThat(orders).isEmpty();
    assertThat(wastedBytes).isEqualTo(8 * BLOCK);
    List<Block> next = list("etl", "/next", 30);
    assertThat(orders).isEmpty();
    readAll(next, BLOCK);
    list("etl", "/later", 2);
    assertThat(orders).hasSize(2);
  }

  @Test
  void userWhoListsInALoopLeavesRoomForOthersAndKeepsToItsQuota() {
    teachToRead("mallory", 200);
    teachToRead("etl", 8);
    for (int round = 0; round < 50; round++) {
      list("mallory", "/loop" + round, 100);
      loadAll();
    }
    assertThat(orders.size()).isBetween(ROOM_BLOCKS / 2, 2 * ROOM_BLOCKS / 3);

    assertThat(list("etl", "/new", 8)).allMatch(block -> orders.containsKey(block.id()));

    planner.clear();
    quota = 0.05;
    teachToRead("colleague", 8);
    list("etl", "/limited", 8);
    list("colleague", "/same-tenant", 8);
    assertThat(orders).hasSize(4);
  }

  @Test
  void listingOfAMillionFilesIsBoundedAndShutsNobodyOut() {
    teachToRead("etl", 4);
    for (int page = 0; page < 1000; page++) {
      list("crawler", "/everything", 1000);
    }
    assertThat(planner.followedBlocks()).isEqualTo(ScanTable.MAX_CLAIMS_OF_A_SCAN);
    for (int table = 0; table < 1000; table++) {
      list("crawler", "/table" + table, 2000);
    }
    assertThat(planner.followedBlocks()).isEqualTo(ScanTable.MAX_CLAIMS / 4);

    assertThat(list("etl", "/new", 4)).allMatch(block -> orders.containsKey(block.id()));
  }

  @Test
  void cachedBlockIsSkippedAndOneThatWasJustReadGoesToTheSameNode() {
    teachToRead("etl", 4);
    List<Block> input = list("etl", "/again", 2);
    input.forEach(block -> planner.onRead(block.id(), disks.get("c").host(), BLOCK, now));
    teachToRead("etl", 20);
    cached.add(input.get(0).id());

    announce(Signal.LISTED, "etl", "", "/elsewhere", input);

    assertThat(orders).containsOnlyKeys(input.get(1).id());
    assertThat(ordersOn("c")).isOne();
  }

  @Test
  void readersWhoGoToOtherReplicasEndTheReadingAhead() {
    teachToRead("etl", 2);
    for (Block block : list("etl", "/observed", 4)) {
      String other = orders.get(block.id()).volume().equals("a") ? "b" : "a";
      planner.onRead(block.id(), disks.get(other).host(), BLOCK, now);
    }

    list("etl", "/next", 4);

    assertThat(orders).isEmpty();
  }

  @Test
  void openIsLoadedWhereItsReaderWasSentOnceSuchOpensAreKnownToBeScans() {
    List<Block> first = blocks(4);
    announce(Signal.OPENED, "distcp", "", "/t", first);
    assertThat(orders).isEmpty();
    readAll(first, BLOCK);

    announce(Signal.OPENED, "distcp", "", "/t", blocks(3));

    assertThat(ordersOn("a")).isEqualTo(3);
  }

  @Test
  void outputIsKeptOnlyWhereItHasBeenReadSoonBefore() {
    List<Block> first = blocks(2);
    announce(Signal.WRITTEN, "etl", "", "", first);
    announce(Signal.WRITTEN, "archiver", "", "", blocks(2));
    assertThat(orders).isEmpty();
    pass(20);
    readAll(first, BLOCK);
    pass(121);

    announce(Signal.WRITTEN, "archiver", "", "", blocks(2));
    announce(Signal.WRITTEN, "etl", "", "", blocks(2));

    assertThat(orders.values()).hasSize(2).allMatch(order -> order.kind() == LoadKind.FRESH);
  }

  @Test
  void shortCircuitReaderEarnsTrustOnlyByWhatIsMeasured() {
    DiskHost host = disks.get("a").host();
    planner.setRoom(disks.get("b").host(), 0);
    planner.setRoom(disks.get("c").host(), 0);
    list("etl", "/one", 4).forEach(block -> planner.onHandedOver(block.id(), host, now));
    pass(20);

    List<Block> second = list("etl", "/two", 4);
    assertThat(orders.values()).isNotEmpty().allMatch(order -> order.kind() == LoadKind.TENTATIVE);
    second.forEach(block -> planner.onHandedOver(block.id(), host, now));
    planner.onRead(second.get(3).id(), host, BLOCK, now);
    pass(20);

    list("etl", "/three", 2);
    assertThat(orders.values()).hasSize(2).allMatch(order -> order.kind() == LoadKind.EXPECTED);
  }

  @Test
  void whateverHappensRoomIsKeptAndEverythingIsGivenBack() {
    for (long seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      teachToRead("user0", 30);
      teachToRead("user1", 30);
      List<Block> known = blocks(120);
      for (int step = 0; step < 400; step++) {
        int first = random.nextInt(known.size() - 20);
        long id = known.get(first).id();
        DiskHost host = disks.get(VOLUMES.get(random.nextInt(3))).host();
        switch (random.nextInt(9)) {
          case 0, 1 ->
              announce(
                  List.of(Signal.values()).get(random.nextInt(4)),
                  "user" + random.nextInt(3),
                  "job" + random.nextInt(5),
                  "/t" + random.nextInt(9),
                  known.subList(first, first + random.nextInt(20)));
          case 2 -> planner.onLoaded(id, host, BLOCK, now);
          case 3 -> planner.onStarted(id, host, now);
          case 4 -> planner.onHandedOver(id, host, now);
          case 5, 6 -> planner.onRead(id, host, BLOCK >> random.nextInt(6), now);
          case 7 -> pass(random.nextInt(3));
          default -> {
            if (random.nextInt(10) == 0) {
              orders.values().removeIf(order -> order.volume().equals(host.uuid()));
              planner.forgetLoadsOn(host);
            }
          }
        }
        assertThat(orders.keySet().containsAll(routes.keySet())).as("seed %d", seed).isTrue();
        assertThat(planner.heldBytes()).as("seed %d", seed).isEqualTo(orders.size() * BLOCK);
        assertThat(ordersOn(host.uuid())).isLessThanOrEqualTo(ROOM_BLOCKS / 3);
      }
      pass(125);
      assertThat(orders).as("seed %d", seed).isEmpty();
      assertThat(planner.followedBlocks()).isZero();
      assertThat(disks.values()).allMatch(disk -> disk.millisToServe(0) == 0);
    }
  }

  @Override
  public Disk diskOf(String storageId) {
    return disks.get(storageId);
  }

  @Override
  public boolean mayLoad(long blockId) {
    return !cached.contains(blockId);
  }

  @Override
  public void route(long blockId, Disk disk) {
    routes.compute(blockId, (id, old) -> disk);
  }

  @Override
  public void wasted(String user, String context, long bytes) {
    wastedBytes += bytes;
  }

  private void teachToRead(String user, int blocks) {
    teachToRead(user, blocks, 0);
  }

  private void teachToRead(String user, int blocks, long leadMillis) {
    List<Block> input = list(user, "/lesson" + nextBlock, blocks);
    now += leadMillis;
    readAll(input, BLOCK);
  }

  private List<Block> list(String user, String folder, int blocks) {
    List<Block> listed = blocks(blocks);
    announce(Signal.LISTED, user, "", folder, listed);
    return listed;
  }

  private void announce(
      Signal signal, String user, String context, String folder, List<Block> all) {
    planner.announce(
        new Announcement(
            signal,
            user,
            context,
            folder,
            new Announcement.Allowance(quota < 1 ? 1 : 0, quota),
            all),
        now);
  }

  private List<Block> blocks(int count) {
    nextBlock += count;
    return LongStream.range(nextBlock - count, nextBlock)
        .mapToObj(id -> new Block(id, BLOCK, VOLUMES))
        .toList();
  }

  private void readAll(List<Block> blocks, long bytes) {
    for (Block block : blocks) {
      Disk disk = routes.getOrDefault(block.id(), disks.get("a"));
      planner.onRead(block.id(), disk.host(), bytes, now);
    }
  }

  private void loadAll() {
    for (int before = -1; before != orders.size(); ) {
      before = orders.size();
      for (long id : new ArrayList<>(orders.keySet())) {
        planner.onLoaded(id, disks.get(orders.get(id).volume()).host(), BLOCK, now);
      }
    }
  }

  private void pass(int seconds) {
    for (int second = 0; second < seconds; second++) {
      now += 1000;
      planner.tick(now);
    }
  }

  private long due(Block block) {
    return orders.get(block.id()).dueInMillis();
  }

  private long ordersOn(String volume) {
    return orders.values().stream().filter(order -> order.volume().equals(volume)).count();
  }
}
