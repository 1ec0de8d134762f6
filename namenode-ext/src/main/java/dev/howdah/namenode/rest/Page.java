package dev.howdah.namenode.rest;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Set;

/** A part of a list: its items, the {@code total}, and the {@code nextOffset} if more follow. */
final class Page {
  static final Set<String> PARAMETERS = Set.of("offset", "limit");

  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1000;

  private Page() {}

  static Reply of(Call call, String name, List<?> all) throws Problem {
    int from = Math.min(call.count("offset", 0, Integer.MAX_VALUE).orElse(0), all.size());
    int to = Math.min(from + call.count("limit", 1, MAX_LIMIT).orElse(DEFAULT_LIMIT), all.size());
    JsonObject body = new JsonObject();
    body.add(name, Reply.GSON.toJsonTree(all.subList(from, to)));
    body.addProperty("total", all.size());
    if (to < all.size()) {
      body.addProperty("nextOffset", to);
    }
    return Reply.json(body);
  }
}
