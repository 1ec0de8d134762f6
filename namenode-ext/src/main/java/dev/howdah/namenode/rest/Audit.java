package dev.howdah.namenode.rest;

import com.google.gson.JsonPrimitive;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One line in the log for each change. Users' text is quoted as JSON, so it cannot forge another.
 */
final class Audit {
  private static final Logger LOG = LoggerFactory.getLogger("dev.howdah.audit");

  private Audit() {}

  static void record(String command, String details, String user, Call call) {
    LOG.info(
        "cmd={} {} user={} ip={}", command, details, new JsonPrimitive(user), call.remoteAddress());
  }
}
