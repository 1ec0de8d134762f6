package dev.howdah.replay.format;

import com.google.gson.stream.JsonReader;
import dev.howdah.replay.format.TraceEntry.Kind;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.LogTimes;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of an HDFS audit log: any prefix that has a time, then {@code key=value} fields.
 *
 * <p>Hadoop puts tabs between the fields, which syslog turns into {@code #011} and a terminal into
 * spaces. Hadoop escapes a tab in a path but not the last two, so there a path ends only at the
 * field that Hadoop writes after it.
 */
final class AuditLine {
  static final List<String> CAVEATS =
      List.of("A file that is created, renamed or truncated counts as new data.");

  private static final Pattern FIRST_FIELD = Pattern.compile("(?:allowed|ugi)=");
  private static final List<String> SEPARATORS = List.of("\t", "#011", " ");
  private static final Pattern TAB_BEFORE_FIELD = Pattern.compile("\t\\w{1,30}=");
  private static final Pattern USER_END = Pattern.compile("[ /@,]");

  /** The fields, each after a separator. */
  private final String fields;

  private final String separator;
  private final int sourceStart;

  private AuditLine(String text) throws BadLineException {
    int source = -1;
    String before = "";
    for (String candidate : SEPARATORS) {
      int at = text.indexOf(candidate + "src=");
      if (at >= 0 && (source < 0 || at < source)) {
        source = at;
        before = candidate;
      }
    }
    if (source < 0 || text.lastIndexOf("cmd=", source) < 0) {
      throw new BadLineException("it lacks cmd= or src=");
    }
    separator = before;
    fields = separator + text;
    sourceStart = source + 2 * separator.length() + "src=".length();
  }

  static boolean recognises(String line) {
    return line.contains("ugi=") && line.contains("cmd=");
  }

  static NameNodeCall parse(String text, LogTimes times) throws BadLineException {
    Matcher first = FIRST_FIELD.matcher(text);
    if (!first.find()) {
      throw new BadLineException("it has no ugi= field");
    }
    AuditLine line = new AuditLine(text.substring(first.start()));
    return line.call(times.millis(text.substring(0, first.start())));
  }

  private NameNodeCall call(long millis) throws BadLineException {
    String command = leadingField("cmd");
    Kind kind = kindOf(command);
    if (kind == null || leadingField("allowed").regionMatches(true, 0, "false", 0, 5)) {
      return NameNodeCall.ignored(millis);
    }
    // Only a rename has a destination, so in any other line a later dst= is the real one.
    boolean renames = command.startsWith("rename");
    int sourceEnd = endOfPath(sourceStart, "dst=", !renames);
    String source = unescaped(fields.substring(sourceStart, sourceEnd));
    List<String> paths = List.of(source);
    // Otherwise the destination was free, or is a folder whose other files stay as they are.
    if (command.contains("OVERWRITE")) {
      int key = fields.indexOf(separator + "dst=", sourceEnd);
      if (key < 0) {
        throw new BadLineException("it lacks dst=");
      }
      int start = key + separator.length() + "dst=".length();
      paths = List.of(source, unescaped(fields.substring(start, endOfPath(start, "perm=", false))));
    }
    // The short name, and with a proxy that of the user whom it acts for.
    String user = USER_END.split(leadingField("ugi"), 2)[0];
    return new NameNodeCall(
        millis, kind, paths, user, field("callerContext", sourceEnd, fields.length()), 1);
  }

  /** Options follow some commands, as in {@code rename (options=[OVERWRITE])}. */
  private static @Nullable Kind kindOf(String command) {
    int space = command.indexOf(' ');
    return switch (space < 0 ? command : command.substring(0, space)) {
      case "open" -> Kind.READ;
      case "listStatus" -> Kind.LIST;
      case "create", "delete", "truncate", "rename" -> Kind.REPLACE;
      default -> null;
    };
  }

  private int endOfPath(int start, String nextKey, boolean lastIsReal) throws BadLineException {
    Matcher tab = TAB_BEFORE_FIELD.matcher(fields);
    if (separator.equals("\t") && tab.find(start)) {
      return tab.start();
    }
    int end = fields.lastIndexOf(separator + nextKey);
    if (end < start) {
      throw new BadLineException("no " + nextKey + " follows its path, so it may be cut short");
    }
    if (!lastIsReal && fields.indexOf(separator + nextKey, start) != end) {
      throw new BadLineException(
          "a path holds \"" + separator + nextKey + "\", which also separates its fields");
    }
    return end;
  }

  private String leadingField(String key) {
    return field(key, 0, sourceStart);
  }

  /** Between spaces it runs to the limit, since values such as the user's have spaces too. */
  private String field(String key, int from, int limit) {
    int at = fields.indexOf(separator + key + "=", from);
    if (at < 0 || at >= limit) {
      return "";
    }
    int start = at + separator.length() + key.length() + 1;
    int end = separator.equals(" ") ? limit : fields.indexOf(separator, start);
    return fields.substring(start, end < 0 ? fields.length() : end).strip();
  }

  /** Hadoop escapes a path as Java escapes a string, and JSON has the same escapes. */
  private static String unescaped(String text) throws BadLineException {
    try {
      return text.contains("\\")
          ? new JsonReader(new StringReader('"' + text.strip() + '"')).nextString()
          : text.strip();
    } catch (IOException e) {
      throw new BadLineException("a path has a backslash that escapes nothing");
    }
  }
}
