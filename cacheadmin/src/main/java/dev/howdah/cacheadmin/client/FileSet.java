package dev.howdah.cacheadmin.client;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.howdah.api.Coverage;
import dev.howdah.api.PageInfo;
import dev.howdah.api.PathExplanation;
import dev.howdah.base.runtime.Clock;
import dev.howdah.cacheadmin.output.CommandException;
import dev.howdah.policy.Units;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The files under a path that an operator has typed, and the orders that can be given for them. A
 * glob or a mount table may have split the path into parts, whose replies are summed.
 *
 * @param roots the matches of the path, in the user's own file system
 */
public record FileSet(String path, List<Path> roots, List<Part> parts, Clock clock) {
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 2000;

  /** A file or a directory of one name service, which the user sees at {@code shownPath}. */
  public record Part(RestClient nameNode, String path, String shownPath) {}

  private interface PartCall {
    JsonObject ask(Part part, JsonObject sumSoFar) throws IOException;
  }

  public List<RestClient> nameNodes() {
    return parts.stream().map(Part::nameNode).distinct().toList();
  }

  /** A page of a {@link PathExplanation}, without the parts that the user cannot read. */
  public Document explain(int offset, int limit) throws IOException {
    return sum(
        Set.of(HTTP_NOT_FOUND, HTTP_FORBIDDEN),
        (part, sumSoFar) -> {
          int before = sumSoFar.has("total") ? sumSoFar.get("total").getAsInt() : 0;
          int wanted = Math.max(0, limit - Math.max(0, before - offset));
          RequestPath route = new RequestPath("v1/explain").with("path", part.path());
          Document reply =
              part.nameNode()
                  .get(
                      route
                          .with("offset", Math.max(0, offset - before))
                          .with("limit", Math.max(1, wanted)));
          JsonObject json = reply.json();
          List<JsonElement> blocks = json.getAsJsonArray("blocks").asList();
          blocks.subList(Math.min(wanted, blocks.size()), blocks.size()).clear();
          for (JsonElement block : blocks) {
            String below =
                block.getAsJsonObject().get("path").getAsString().substring(part.path().length());
            String shown =
                (part.shownPath() + "/" + below).replaceAll("/+", "/").replaceFirst("/$", "");
            block.getAsJsonObject().addProperty("path", shown);
          }
          json.addProperty("path", path);
          json.remove("nextOffset");
          if (before + reply.as(PageInfo.class).total() > offset + limit) {
            sumSoFar.remove("nextOffset");
            json.addProperty("nextOffset", offset + limit);
          }
          return json;
        });
  }

  /** The reply is a {@link Coverage}, as are those of the orders. */
  public Document coverage() throws IOException {
    return order(new RequestPath("v1/warm").with("dryRun", true));
  }

  /** With no time given, the hold lasts for the policy's window. */
  public Document warm(@Nullable Duration hold) throws IOException {
    return order(
        new RequestPath("v1/warm").with("hold", hold == null ? null : Units.formatDuration(hold)));
  }

  /** Also ends any hold, and any earlier keep-out. */
  public Document evict(Duration keepOut) throws IOException {
    return order(new RequestPath("v1/evict").with("keepOut", Units.formatDuration(keepOut)));
  }

  /** Polls until no fill is under way or the time is up, and returns the last reply either way. */
  public Document awaitFills(Document first, Duration timeout, Consumer<Coverage> progress)
      throws IOException {
    long deadlineMillis = clock.monotonicMillis() + timeout.toMillis();
    long pauseMillis = FIRST_PAUSE_MILLIS;
    Document latest = first;
    Coverage told = null;
    while (!latest.as(Coverage.class).isSettled() && clock.monotonicMillis() < deadlineMillis) {
      if (!latest.as(Coverage.class).equals(told)) {
        told = latest.as(Coverage.class);
        progress.accept(told);
      }
      pause(Math.min(pauseMillis, Math.max(0, deadlineMillis - clock.monotonicMillis())));
      long askedMillis = clock.monotonicMillis();
      latest = coverage();
      // Each poll has the NameNode list the whole path, so a large one is asked about less often.
      long tookMillis = clock.monotonicMillis() - askedMillis;
      pauseMillis = Math.max(4 * tookMillis, Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS));
    }
    return latest;
  }

  private Document order(RequestPath route) throws IOException {
    return sum(
        Set.of(HTTP_NOT_FOUND),
        (part, unused) -> part.nameNode().post(route.with("path", part.path())).json());
  }

  /** A part that is refused with one of the given statuses is left out, unless all are. */
  private Document sum(Set<Integer> leftOut, PartCall call) throws IOException {
    JsonObject sum = new JsonObject();
    for (int i = 0; i < parts.size(); i++) {
      try {
        call.ask(parts.get(i), sum)
            .asMap()
            .forEach((name, value) -> sum.asMap().merge(name, value, FileSet::add));
      } catch (CommandException e) {
        if (!leftOut.contains(e.httpStatus()) || (sum.isEmpty() && i == parts.size() - 1)) {
          throw e;
        }
      }
    }
    return new Document(sum, "");
  }

  /** Counts are added and lists are joined. Any other field keeps its first value. */
  private static JsonElement add(JsonElement sum, JsonElement more) {
    if (sum instanceof JsonArray list) {
      list.addAll(more.getAsJsonArray());
    }
    if (sum instanceof JsonObject counts) {
      more.getAsJsonObject()
          .asMap()
          .forEach((name, value) -> counts.asMap().merge(name, value, FileSet::add));
    }
    return sum instanceof JsonPrimitive count && count.isNumber()
        ? new JsonPrimitive(count.getAsLong() + more.getAsLong())
        : sum;
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
