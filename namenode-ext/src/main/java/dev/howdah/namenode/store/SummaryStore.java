package dev.howdah.namenode.store;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.howdah.namenode.applications.Summary;
import dev.howdah.policy.learning.PairTimes;
import dev.howdah.policy.learning.Sample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores what has been learned of recurring applications, as one JSON document for a block pool.
 */
public final class SummaryStore {

  /** Well under the 1 MiB that ZooKeeper takes. */
  private static final int MAX_BYTES = 768 << 10;

  private record Stored(@Nullable List<Summary> applications) {}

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

  private final StoredDocument<Stored> document;

  public SummaryStore(Store store, String blockPool) {
    document =
        new StoredDocument<>(
            store,
            "applications-" + blockPool,
            Stored.class,
            new GsonBuilder().registerTypeAdapter(Sample.class, new SampleAsArray()));
  }

  /** Damaged text gives nothing, since all of it can be learned again. */
  public List<Summary> load() throws IOException {
    return document.load().map(Stored::applications).orElse(List.of()).stream()
        .filter(SummaryStore::isWhole)
        .toList();
  }

  /**
   * Replaces what is stored.
   *
   * @param summaries if there is no room for all, those at the start lose their samples, and if
   *     that is not enough they are left out
   * @return how many bytes that took
   */
  public int save(List<Summary> summaries) throws IOException {
    List<Summary> kept = new ArrayList<>(summaries);
    int bytes = document.bytesOf(new Stored(kept));
    for (int eighths = 1; bytes > MAX_BYTES; eighths++) {
      if (eighths < 8) {
        kept.subList(0, kept.size() * eighths / 8).replaceAll(Summary::withoutSamples);
      } else {
        kept = kept.subList(1 + kept.size() / 4, kept.size());
      }
      bytes = document.bytesOf(new Stored(kept));
    }
    document.save(new Stored(kept));
    return bytes;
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
