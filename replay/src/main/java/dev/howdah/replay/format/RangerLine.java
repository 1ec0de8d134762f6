package dev.howdah.replay.format;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.howdah.replay.format.TraceEntry.Kind;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.LogTimes;
import dev.howdah.replay.input.TraceNumbers;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One event of Ranger's audit: a JSON object on one line, after any prefix of log4j's. */
final class RangerLine {
  static final List<String> CAVEATS =
      List.of(
          "Ranger records only what its policies and audit filters ask for. A path that is written"
              + " to counts as new data.");

  private static final Pattern TIME_KEY = Pattern.compile("\"evtTime\"\\s*:");
  private static final Pattern MILLIS_SINCE_1970 = Pattern.compile("\\d{12,13}");
  private static final Pattern OPERATION = Pattern.compile("\\w+(?: \\(.*\\))?");
  private static final int HDFS = 1;
  private static final int MAX_EVENT_COUNT = 1_000_000;

  private RangerLine() {}

  static boolean recognises(String line) {
    return TIME_KEY.matcher(line).find();
  }

  static NameNodeCall parse(String line, LogTimes times) throws BadLineException {
    JsonObject event = object(line);
    String time = required(event, "evtTime");
    long millis =
        MILLIS_SINCE_1970.matcher(time).matches() ? Long.parseLong(time) : times.millis(time);
    if (!isOfHdfs(event) || number(event, "result", 1) != 1) {
      return NameNodeCall.ignored(millis);
    }
    Kind kind = kindOf(required(event, "access"));
    if (kind == null) {
      return NameNodeCall.ignored(millis);
    }
    String request = text(event, "reqData"); // The operation, a slash, and the caller context.
    return new NameNodeCall(
        millis,
        kind,
        List.of(required(event, "resource")),
        text(event, "reqUser"),
        request.substring(request.indexOf('/') + 1),
        kind == Kind.READ ? Math.max(1, number(event, "event_count", 1)) : 1);
  }

  /** Ranger names the operation where Hadoop tells it that, and else the permission needed. */
  private static @Nullable Kind kindOf(String access) throws BadLineException {
    if (!OPERATION.matcher(access).matches()) {
      throw new BadLineException("its access is not the name of an operation");
    }
    return switch (access.split(" ", 2)[0].toLowerCase(Locale.ROOT)) {
      case "open", "read" -> Kind.READ;
      case "liststatus", "read_execute" -> Kind.LIST;
      case "create", "delete", "truncate", "rename", "write", "all" -> Kind.REPLACE;
      default -> null;
    };
  }

  private static boolean isOfHdfs(JsonObject event) throws BadLineException {
    return text(event, "repoType").equalsIgnoreCase("hdfs")
        || number(event, "repoType", HDFS) == HDFS;
  }

  private static JsonObject object(String line) throws BadLineException {
    int start = line.indexOf('{');
    int end = line.lastIndexOf('}');
    if (start < 0 || end < start) {
      throw new BadLineException("expected one whole JSON object on each line");
    }
    try {
      return JsonParser.parseString(line.substring(start, end + 1)).getAsJsonObject();
    } catch (JsonParseException e) {
      throw new BadLineException("it is not one JSON object");
    }
  }

  private static int number(JsonObject event, String key, int otherwise) throws BadLineException {
    String text = text(event, key);
    return text.isEmpty() ? otherwise : (int) TraceNumbers.whole(key, text, MAX_EVENT_COUNT);
  }

  private static String required(JsonObject event, String key) throws BadLineException {
    String text = text(event, key);
    if (text.isEmpty()) {
      throw new BadLineException("it lacks " + key);
    }
    return text;
  }

  private static String text(JsonObject event, String key) {
    JsonElement value = event.get(key);
    return value instanceof JsonPrimitive plain ? plain.getAsString().strip() : "";
  }
}
