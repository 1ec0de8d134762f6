package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.howdah.it.Listeners.Listener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/**
 * The short form of the engines benchmark. It downloads Spark and Tez, so only CI runs it unasked.
 */
@EnabledIf("isAskedFor")
class EnginesTest {
  private static final int TIMEOUT_MINUTES = 20;

  /** The benchmark itself fails if a result differs from stock's. */
  @Test
  @Timeout(value = TIMEOUT_MINUTES, unit = TimeUnit.MINUTES)
  void sparkAndTezAreSteeredAndCreditedAndStayOnLoopback(@TempDir Path folder) throws Exception {
    Launcher launcher = new Launcher(folder, folder.resolve("sandbox"));
    FutureTask<String> benchmark =
        new FutureTask<>(() -> launcher.succeed("bench", "engines", "--quick", "--json"));
    new Thread(benchmark).start();
    Set<Listener> listeners = ConcurrentHashMap.newKeySet();
    await()
        .atMost(Duration.ofMinutes(TIMEOUT_MINUTES))
        .pollInterval(Duration.ofSeconds(2))
        .ignoreExceptions() // A process may end while its sockets are being listed.
        .until(
            () -> {
              listeners.addAll(Listeners.ofThisProcessTree());
              return benchmark.isDone();
            });
    String report = benchmark.get();
    System.out.println(report);

    assertThat(listeners).allMatch(listener -> listener.address().isLoopbackAddress());
    JsonObject figures =
        JsonParser.parseString(report).getAsJsonObject().getAsJsonObject("figures");
    for (String engine : new String[] {"spark", "tez"}) {
      assertThat(figure(figures, engine + "NarrowedBlocks")).as(report).isPositive();
      assertThat(figure(figures, engine + "CreditedRatio")).as(report).isGreaterThan(0.9);
      assertThat(figure(figures, engine + "HitShare")).as(report).isGreaterThan(0.85);
    }
    // Tez gives up a host after 3 s, which load can bring about. In this form Spark never does.
    assertThat(figure(figures, "sparkCacheLocalShare")).as(report).isOne();
    assertThat(figure(figures, "sizingError")).as(report).isLessThanOrEqualTo(0.05);
    assertThat(report).as("one run teaches nothing").contains("not learned: untimed-reads");
  }

  static boolean isAskedFor() {
    return Boolean.parseBoolean(System.getProperty("howdah.test.engines", System.getenv("CI")));
  }

  private static double figure(JsonObject figures, String name) {
    assertThat(figures.keySet()).contains(name);
    return figures.get(name).getAsDouble();
  }
}
