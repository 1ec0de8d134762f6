package dev.howdah.bench.engines;

import dev.howdah.api.RunFacts;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.RestClient;
import dev.howdah.sandbox.Waiting;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the coordinator has credited to one application: the reply to {@code v1/applications/ID}.
 */
record Credit(
    String state,
    long hitBytes,
    long missBytes,
    List<RunFacts.Misses> misses,
    RunFacts.ReadAheadUse readAhead,
    Recurring recurring) {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  record Recurring(
      @Nullable Double learned, @Nullable String learnedFrom, @Nullable String notLearnedBecause) {}

  /** Agents report in batches, so this waits a while for all the bytes. */
  static Credit of(String application, long inputBytes, RestClient rest) throws IOException {
    Waiting.atMost(
        TIMEOUT,
        () -> {
          Credit credit = get(application, rest);
          return credit.bytes() >= inputBytes && !credit.state().equals("unfinished");
        });
    return get(application, rest);
  }

  long bytes() {
    return hitBytes + missBytes;
  }

  double hitShare() {
    return (double) hitBytes / bytes();
  }

  /** Hits, and what had been read ahead by the time that it was wanted. */
  double inMemoryShare() {
    return (double) (hitBytes + readAhead.usedBytes()) / bytes();
  }

  /** Such as "2048 bytes cached-elsewhere, 512 bytes outranked". */
  String reasonsForMisses() {
    return misses.stream()
        .map(each -> each.bytes() + " bytes " + each.reason())
        .collect(Collectors.joining(", "));
  }

  String affinity() {
    return recurring.learned() == null
        ? "not learned: " + recurring.notLearnedBecause()
        : recurring.learned() + ", from " + recurring.learnedFrom();
  }

  private static Credit get(String application, RestClient rest) throws IOException {
    HttpResponse<String> reply = rest.send("GET", "v1/applications/" + application, "");
    if (reply.statusCode() != 200) {
      throw new IOException("the coordinator does not know " + application + ": " + reply.body());
    }
    return Json.read(reply.body(), Credit.class);
  }
}
