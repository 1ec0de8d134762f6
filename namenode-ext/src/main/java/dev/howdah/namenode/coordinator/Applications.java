package dev.howdah.namenode.coordinator;

import dev.howdah.policy.Affinities;
import dev.howdah.policy.Application;
import dev.howdah.policy.ranking.Read;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells whose a read is, and so its affinity. It keeps the applications that read most lately. */
final class Applications {
  /** What a read takes from its application. */
  record Reader(double affinity, int recurring) {}

  static final int MAX_APPLICATIONS = 20_000;

  private static final int MAX_TEXT_LENGTH = 256;
  private static final String ID_PREFIX = "application_";
  private static final String ATTEMPT_PREFIX = "attempt_";

  private static final class Entry {
    final Application application;
    @Nullable Reader reader;

    Entry(Application application) {
      this.application = application;
    }
  }

  /** By the digits of the id: {@code 1700000000000_0001}. */
  private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

  private Affinities affinities = Affinities.DEFAULT;
  private Reader unknown = unknownUnder(affinities);

  void add(dev.howdah.proto.Application message) {
    if (message.getId().startsWith(ID_PREFIX)) {
      Application application =
          new Application(
              cut(message.getName()),
              cut(message.getUser()),
              cut(message.getQueue()),
              cut(message.getType()));
      entries.put(cut(message.getId().substring(ID_PREFIX.length())), new Entry(application));
      if (entries.size() > MAX_APPLICATIONS) {
        entries.remove(entries.keySet().iterator().next());
      }
    }
  }

  void setAffinities(Affinities changed) {
    affinities = changed;
    unknown = unknownUnder(changed);
    entries.values().forEach(entry -> entry.reader = null);
  }

  /** MapReduce and Tez put the task's attempt in the HDFS client's name. */
  Reader readerOf(String clientName) {
    int start = clientName.indexOf(ATTEMPT_PREFIX);
    if (start < 0) {
      return unknown;
    }
    start += ATTEMPT_PREFIX.length();
    int middle = clientName.indexOf('_', start);
    int end = middle < 0 ? -1 : clientName.indexOf('_', middle + 1);
    Entry entry = end < 0 ? null : entries.get(clientName.substring(start, end));
    if (entry == null) {
      return unknown;
    }
    if (entry.reader == null) {
      Application application = entry.application;
      entry.reader =
          new Reader(
              affinities.ruleFor(application).orElse(affinities.fallback()).share(),
              1 + Math.floorMod(application.name().hashCode(), Read.MAX_APPLICATIONS - 1));
    }
    return entry.reader;
  }

  private static Reader unknownUnder(Affinities affinities) {
    return new Reader(affinities.fallback().share(), Read.UNKNOWN_APPLICATION);
  }

  private static String cut(String text) {
    return text.length() <= MAX_TEXT_LENGTH ? text : text.substring(0, MAX_TEXT_LENGTH);
  }
}
