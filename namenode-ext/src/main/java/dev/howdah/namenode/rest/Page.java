package dev.howdah.namenode.rest;

import dev.howdah.api.PageInfo;
import dev.howdah.namenode.applications.Viewer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of a list that a request asks for. */
record Page(int offset, int limit) {
  static final Set<String> PARAMETERS = Set.of("offset", "limit");

  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1000;

  static Page of(RestCall call) throws Problem {
    return new Page(
        call.count("offset", 0, Integer.MAX_VALUE).orElse(0),
        call.count("limit", 1, MAX_LIMIT).orElse(DEFAULT_LIMIT));
  }

  /** Everything, unless the request asks for a page. */
  static Page orWhole(RestCall call) throws Problem {
    return call.text("offset").isPresent() || call.text("limit").isPresent()
        ? of(call)
        : new Page(0, Integer.MAX_VALUE);
  }

  <T> List<T> from(List<T> all) {
    return all.subList(Math.min(offset, all.size()), end(all.size()));
  }

  /** A reply with the fields of {@code head}, and with this page of the list under its name. */
  Reply reply(Object head, String name, List<?> all) {
    return Reply.json(head, Map.of(name, from(all)), info(all.size(), null));
  }

  /** A reply with this page of a list that has only what the viewer may see. */
  Reply reply(String name, List<?> all, Viewer viewer) {
    return Reply.json(Map.of(name, from(all)), info(all.size(), !viewer.operator()));
  }

  PageInfo info(int total, @Nullable Boolean restricted) {
    return new PageInfo(total, end(total) < total ? end(total) : null, restricted);
  }

  private int end(int total) {
    return (int) Math.min((long) offset + limit, total);
  }
}
