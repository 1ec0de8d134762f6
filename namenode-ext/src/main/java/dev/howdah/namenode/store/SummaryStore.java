package dev.howdah.namenode.store;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.howdah.namenode.applications.Summary;
import dev.howdah.policy.learning.PairTimes;
import dev.howdah.policy.learning.Sample;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stores what has been learned of recurring applications, as one JSON document for a block pool.
 */
public final class SummaryStore {
  private static final int FORMAT = 1;

  /** Well under the 1 MiB that ZooKeeper takes. */
  private static final int MAX_BYTES = 768 << 10;

  private static final Gson GSON =
      new GsonBuilder().registerTypeAdapter(Sample.class, new SampleAsArray()).create();

  private record Document(int format, @Nullable List<Summary> applications) {}

  /** With the names of its fields, a sample would take three times the room. */
  private static final class SampleAsArray extends TypeAdapter<Sample> {
    @Override
    public void write(JsonWriter out, Sample sample) throws IOException {
      out.beginArray().value(sample.size()).value(sample.hitPercent()).value(sample.cost());
      out.endArray();
    }

    @Override
    public Sample read(JsonReader in) throws IOException {
      in.beginArray();
      Sample sample = new Sample(in.nextInt(), in.nextInt(), in.nextInt());
      in.endArray();
      if (sample.hitPercent() < 0 || sample.hitPercent() > 100) {
        throw new JsonParseException("a sample has " + sample.hitPercent() + "% of hits");
      }
      return sample;
    }
  }

  private final Store store;
  private final String name;

  public SummaryStore(Store store, String blockPool) {
    this.store = store;
    name = "applications-" + blockPool;
  }

  /** Damaged text gives nothing, since all of it can be learned again. */
  public List<Summary> load() throws IOException {
    return decode(store.read(name));
  }

  /**
   * Replaces what is stored, unless another writer is first.
   *
   * @param summaries if there is no room for all, those at the start lose their samples, and if
   *     that is not enough they are left out
   * @return about how many bytes that took
   */
  public int save(List<Summary> summaries) throws IOException {
    Optional<Store.Revision> stored = store.read(name);
    decode(stored); // Refuses a later format.
    List<Summary> kept = new ArrayList<>(summaries);
    String text = GSON.toJson(new Document(FORMAT, kept));
    for (int eighths = 1; text.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES; eighths++) {
      if (eighths < 8) {
        kept.subList(0, kept.size() * eighths / 8).replaceAll(Summary::withoutSamples);
      } else {
        kept = kept.subList(1 + kept.size() / 4, kept.size());
      }
      text = GSON.toJson(new Document(FORMAT, kept));
    }
    store.replace(name, stored, text);
    return text.length();
  }

  private static List<Summary> decode(Optional<Store.Revision> stored) throws IOException {
    Document document;
    try {
      document = GSON.fromJson(stored.map(Store.Revision::text).orElse(""), Document.class);
    } catch (JsonParseException | NumberFormatException damaged) {
      return List.of();
    }
    if (document != null && document.format() > FORMAT) {
      throw new IOException(
          "the learned affinities have format " + document.format() + ", of a later Howdah");
    }
    return document == null || document.applications() == null
        ? List.of()
        : document.applications().stream().filter(SummaryStore::isWhole).toList();
  }

  /** Gson leaves null whatever the text lacks. */
  private static boolean isWhole(@Nullable Summary summary) {
    return summary != null
        && summary.name() != null
        && summary.readTimes() != null
        && summary.runTimes() != null
        && summary.runTimes().cold() != null
        && summary.runTimes().warm() != null
        && isPossible(summary.readTimes().together());
  }

  private static boolean isPossible(@Nullable PairTimes together) {
    return together == null || together.isPossible();
  }
}
