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
import java.util.stream.IntStream;
import org.apache.hadoop.fs.BlockLocation;
import org.junit.jupiter.api.Test;

class CachedInputTest {
  private static final int BLOCK_BYTES = 100;

  /** For each file, the host that caches each block. */
  private final Map<String, List<String>> files = new HashMap<>();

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
    input.refresh(10, task -> true);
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
    input.refresh(2, task -> true);
    input.refresh(2, task -> task != 2);
    input.refresh(2, task -> task == 1);
    input.refresh(2, task -> false);
    assertThat(calls).containsExactly("f0 0+1", "f1 0+1", "f3 0+1", "f4 0+1", "f1 0+1");
  }

  @Test
  void hugeFileIsLookedUpInStretchesThatEachCountAgainstTheBudget() throws IOException {
    CachedInput input =
        input(
            IntStream.range(0, 80_000)
                .mapToObj(task -> new InputRange(task, "huge", 100L * task, 100))
                .toArray(InputRange[]::new));
    input.refresh(2, task -> true);
    assertThat(calls).containsExactly("huge 0+10000", "huge 10000+10000");
  }

  @Test
  void evictedOrDeletedInputIsNoLongerCached() throws IOException {
    files.putAll(Map.of("evicted", List.of("a"), "deleted", List.of("a")));
    CachedInput input =
        input(new InputRange(0, "deleted", 0, 9), new InputRange(1, "evicted", 0, 9));
    input.refresh(2, task -> true);
    assertThat(input.hostsOf(0)).containsExactly("a");
    files.put("evicted", List.of(""));
    files.remove("deleted");
    input.refresh(2, task -> true);
    assertThat(input.hostsOf(0)).isEmpty();
    assertThat(input.hostsOf(1)).isEmpty();
  }

  @Test
  void failureEndsTheRoundAndTheNextGoesOnPastIt() throws IOException {
    files.put("good", List.of("a"));
    CachedInput input = input(new InputRange(0, "bad", 0, 9), new InputRange(1, "good", 0, 9));
    assertThatIOException().isThrownBy(() -> input.refresh(9, task -> true));
    assertThat(calls).hasSize(1);
    input.refresh(1, task -> true);
    assertThat(input.hostsOf(1)).containsExactly("a");
  }

  private CachedInput input(InputRange... ranges) {
    return new CachedInput(List.of(ranges), this::locate);
  }

  private BlockLocation[] locate(String file, long start, long length) throws IOException {
    calls.add(file + " " + start + "+" + length);
    List<String> hosts = files.get(file);
    if (hosts == null) {
      throw file.equals("bad") ? new IOException(file) : new FileNotFoundException(file);
    }
    BlockLocation[] blocks = new BlockLocation[hosts.size()];
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = new BlockLocation(null, null, (long) i * BLOCK_BYTES, BLOCK_BYTES);
      blocks[i].setCachedHosts(hosts.get(i).isEmpty() ? null : new String[] {hosts.get(i)});
    }
    return blocks;
  }
}
