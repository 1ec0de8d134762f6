package dev.howdah.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.howdah.hooks.hadoop.InputRange;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.security.AccessControlException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CachedInputTest implements Locator {
  private static final int BLOCK_BYTES = 100;

  /** What a stock NameNode gives for files of one block and three replicas. */
  private static final int PAGE_FILES = 334;

  /** For each file, the host that caches each block. */
  private final TreeMap<String, List<String>> files = new TreeMap<>();

  private final List<String> calls = new ArrayList<>();

  @Test
  void mapIsCachedWhereAtLeastHalfOfItsBytesAre() throws IOException {
    files.put("big", List.of("a", "b", "", "c"));
    files.put("small", List.of("c"));
    CachedInput input =
        input(
            new InputRange(0, "big", 0, 110),
            new InputRange(1, "big", 110, 90),
            new InputRange(2, "big", 200, 110),
            new InputRange(3, "big", 200, 100),
            new InputRange(3, "big", 300, 50),
            new InputRange(3, "small", 0, 50),
            new InputRange(4, "small", 0, 0));
    input.refresh(10, 1, task -> true);
    assertThat(IntStream.range(0, 5).mapToObj(input::hostsOf))
        .containsExactly(List.of("a"), List.of("b"), List.of(), List.of("c"), List.of());
    assertThat(calls).containsExactly("big 0+350", "small 0+50");
  }

  @Test
  void budgetGoesRoundTheFilesOfPendingMaps() throws IOException {
    CachedInput input =
        input(
            IntStream.range(0, 5)
                .mapToObj(task -> new InputRange(task, "f" + task, 0, 1))
                .toArray(InputRange[]::new));
    input.refresh(2, 1, task -> true);
    input.refresh(2, 1, task -> task != 2);
    input.refresh(2, 1, task -> task == 1);
    input.refresh(2, 1, task -> false);
    assertThat(calls).containsExactly("f0 0+1", "f1 0+1", "f3 0+1", "f4 0+1", "f1 0+1");
  }

  @Test
  void hugeFileIsLookedUpInStretchesThatEachCountAgainstTheBudget() throws IOException {
    CachedInput input =
        input(
            IntStream.range(0, 80_000)
                .mapToObj(task -> new InputRange(task, "huge", 100L * task, 100))
                .toArray(InputRange[]::new));
    input.refresh(2, 1, task -> true);
    assertThat(calls).containsExactly("huge 0+10000", "huge 10000+10000");
  }

  @Test
  void evictedOrDeletedInputIsNoLongerCached() throws IOException {
    files.putAll(Map.of("evicted", List.of("a"), "deleted", List.of("a")));
    CachedInput input =
        input(new InputRange(0, "deleted", 0, 9), new InputRange(1, "evicted", 0, 9));
    input.refresh(2, 1, task -> true);
    assertThat(input.hostsOf(0)).containsExactly("a");
    files.put("evicted", List.of(""));
    files.remove("deleted");
    input.refresh(2, 1, task -> true);
    assertThat(input.hostsOf(0)).isEmpty();
    assertThat(input.hostsOf(1)).isEmpty();
  }

  @Test
  void failureEndsTheRoundAndTheNextGoesOnPastIt() throws IOException {
    files.put("good", List.of("a"));
    CachedInput input = input(new InputRange(0, "bad", 0, 9), new InputRange(1, "good", 0, 9));
    assertThatIOException().isThrownBy(() -> input.refresh(9, 1, task -> true));
    assertThat(calls).hasSize(1);
    input.refresh(1, 1, task -> true);
    assertThat(input.hostsOf(1)).containsExactly("a");
  }

  @Test
  void hundredThousandFilesAreAllKnownAfterThreeHundredCalls() throws IOException {
    CachedInput input = everyNthFile("/logs/", 100_000, 1);
    input.refresh(1000, 1, task -> true);
    assertThat(calls).hasSize(300);
    assertThat(IntStream.range(0, 100_000))
        .allMatch(task -> input.hostsOf(task).equals(List.of("host" + task % 7)));

    calls.clear();
    input.refresh(200, 10, task -> true);
    input.refresh(200, 10, task -> true);
    assertThat(calls).hasSize(40).doesNotHaveDuplicates().allMatch(call -> call.startsWith("list"));
  }

  @Test
  void lastFewPendingFilesAreLookedUpOneByOne() throws IOException {
    everyNthFile("/logs/", 1000, 1).refresh(200, 10, task -> task < 3);
    assertThat(calls).hasSize(3).noneMatch(call -> call.startsWith("list"));
  }

  @ParameterizedTest
  @CsvSource({"/sparse/,50", "/closed/,1"})
  void folderThatIsNotWorthListingIsTriedOnce(String folder, int step) throws IOException {
    CachedInput input = everyNthFile(folder, 20, step);
    input.refresh(1000, 1, task -> true);
    assertThat(calls).filteredOn(call -> call.startsWith("list")).hasSize(1);
    assertThat(IntStream.range(0, 20)).noneMatch(task -> input.hostsOf(task).isEmpty());
  }

  /** One map for each, in an order that is not that of their names. */
  private CachedInput everyNthFile(String folder, int maps, int step) {
    InputRange[] ranges = new InputRange[maps];
    for (int i = 0; i < maps * step; i++) {
      String file = folder + Integer.toHexString(Integer.reverse(i / step)) + "-" + i % step;
      files.put(file, List.of("host" + i / step % 7));
      ranges[i / step] = new InputRange(i / step, file, 0, 9);
    }
    return input(ranges);
  }

  private CachedInput input(InputRange... ranges) {
    return new CachedInput(List.of(ranges), this);
  }

  @Override
  public BlockLocation[] locate(String file, long start, long length) throws IOException {
    calls.add(file + " " + start + "+" + length);
    List<String> hosts = files.get(file);
    if (hosts == null) {
      throw file.equals("bad") ? new IOException(file) : new FileNotFoundException(file);
    }
    return blocksOn(hosts);
  }

  @Override
  public int callsToList(String folder) {
    return folder.isEmpty() ? 0 : 1;
  }

  @Override
  public Map<String, BlockLocation[]> list(String folder, String firstName) throws IOException {
    calls.add("list " + folder + firstName);
    if (folder.equals("/closed/")) {
      throw new AccessControlException(folder);
    }
    Map<String, BlockLocation[]> page = new HashMap<>();
    files.subMap(folder + firstName, folder + Character.MAX_VALUE).entrySet().stream()
        .limit(PAGE_FILES)
        .forEach(
            file -> page.put(file.getKey().substring(folder.length()), blocksOn(file.getValue())));
    return page;
  }

  private static BlockLocation[] blocksOn(List<String> hosts) {
    BlockLocation[] blocks = new BlockLocation[hosts.size()];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = new BlockLocation(null, null, (long) i * BLOCK_BYTES, BLOCK_BYTES);
      blocks[i].setCachedHosts(hosts.get(i).isEmpty() ? null : new String[] {hosts.get(i)});
    }
    return blocks;
  }
}
