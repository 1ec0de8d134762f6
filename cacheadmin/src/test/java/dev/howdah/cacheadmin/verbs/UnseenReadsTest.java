package dev.howdah.cacheadmin.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.howdah.api.CacheStatus;
import dev.howdah.api.ReadAheadBytes;
import dev.howdah.api.UsageReport;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.output.Console;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A hit share leaves out short-circuit reads, so it never stands without them. */
class UnseenReadsTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final Console console = new Console(new PrintStream(out, true, UTF_8), System.err, false);

  @Test
  void statusShowsThemForTheClusterAndForEachNode() {
    assertThat(status(100, 200))
        .containsPattern("Hit share: +100.0% .*unseen: 300 short-circuit opens, of which 100 hit")
        .containsPattern("worker1 .*100.0% \\(unseen: 100 of 300 opens\\)");
  }

  @Test
  void statusSaysNothingOfThemIfThereAreNone() {
    assertThat(status(0, 0)).contains("100.0%").doesNotContain("unseen");
  }

  @Test
  void rollUpShowsThemBesideTheShare() {
    var row = new UsageReport.Row("/sales", 4096, 0, 0, 0, 100, 200, null, null);
    var report = new UsageReport("table", 60, List.of(row), null, false);

    RollUp.print(new Document(new Gson().toJsonTree(report).getAsJsonObject(), ""), false, console);

    assertThat(out.toString(UTF_8))
        .containsPattern("HIT_SHARE +UNSEEN_HITS")
        .containsPattern("/sales .*100.0% +100 of 300");
  }

  private String status(long hits, long misses) {
    ReadAheadBytes none = ReadAheadBytes.NONE;
    var node = new CacheStatus.Node("worker1", "id", 4096, 0, hits, misses, 0, none, List.of());
    StatusVerb.print(
        new CacheStatus("active", 60, 4096, 0, hits, misses, none, 0, 0, 0, 0, 0, 0, List.of(node)),
        new CacheStatus.PolicyState(List.of(), null),
        console);
    return out.toString(UTF_8);
  }
}
