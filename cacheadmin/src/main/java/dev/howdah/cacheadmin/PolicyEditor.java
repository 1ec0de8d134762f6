package dev.howdah.cacheadmin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.howdah.cacheadmin.RestClient.Document;
import dev.howdah.cacheadmin.Usage.Option;
import dev.howdah.policy.document.PolicyWriter;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.function.Consumer;

/** Changes the policy without ever losing another's change. */
record PolicyEditor(RestClient nameNode) {
  static final Option DRY_RUN =
      Option.flag("-dryRun", "Show what would change, and change nothing.");
  private static final Route POLICY = new Route("v1/policy");
  private static final int ATTEMPTS = 20;

  Document current() throws IOException {
    return nameNode.getVersioned(POLICY);
  }

  /**
   * Applies an edit, again if another came first. It works on the JSON itself, so that the fields
   * of a later release's NameNode are kept.
   */
  Document edit(Consumer<JsonObject> edit) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Document current = current();
      JsonObject edited = current.fields().object().deepCopy();
      edit.accept(edited);
      try {
        return nameNode.put(POLICY, bytesOf(edited), current.version());
      } catch (Failure e) {
        if (!isOvertaken(e) || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** Replaces the whole policy, unless it is a dry run or nothing differs, and shows the change. */
  int replace(byte[] document, Optional<String> ifVersion, boolean dryRun, Console console)
      throws IOException {
    Document before = current();
    if (ifVersion.isPresent() && !ifVersion.get().equals(before.version())) {
      throw new IOException(
          "the policy is at version %s, not %s; run -getPolicy again and redo the edit"
              .formatted(before.version(), ifVersion.get()));
    }
    Fields proposed = put(POLICY.with("dryRun", true), document, before).fields();
    PolicyDiff diff = PolicyDiff.between(before.fields().object(), proposed.object());
    boolean applied = !dryRun && !diff.isEmpty();
    String version = applied ? put(POLICY, document, before).version() : before.version();

    JsonObject result = new JsonObject();
    result.addProperty("applied", applied);
    result.addProperty("version", Long.parseLong(version));
    result.add("changes", diff.toJson());
    result.add("policy", proposed.object());
    return console.show(
        new Fields(result),
        () -> {
          diff.lines().forEach(console::line);
          if (applied) {
            console.line("The policy is now at version " + version + ".");
          } else {
            String why = diff.isEmpty() ? "Nothing differs" : "This was a dry run";
            console.line(why + ": the policy stays at version " + version + ".");
          }
        });
  }

  static byte[] bytesOf(JsonObject policy) {
    return PolicyWriter.toJson(policy).getBytes(UTF_8);
  }

  private Document put(Route route, byte[] document, Document before) throws IOException {
    try {
      return nameNode.put(route, document, before.version());
    } catch (Failure e) {
      if (isOvertaken(e)) {
        throw new IOException("someone else has just changed the policy; see it, and try again", e);
      }
      throw e;
    }
  }

  private static boolean isOvertaken(Failure failure) {
    return failure.httpStatus() == HttpURLConnection.HTTP_PRECON_FAILED;
  }
}
