package dev.howdah.replay.listing;

import dev.howdah.policy.Units;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.TextFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The output of {@code hdfs dfs -ls -R}, with or without {@code -h}. */
final class LsLines implements TextFile.LineReading {
  private static final Pattern SIZE_TIME_AND_PATH =
      Pattern.compile(
          "\\s(\\d{1,18}(?:[.,]\\d)?(?: [KMGTP])?)\\s{1,9}\\d{4}-\\d\\d-\\d\\d\\s{1,9}\\d\\d:\\d\\d"
              + "\\s{1,9}(?:\\w{1,20}://[^/]{0,300})?(.+)");
  private static final Pattern HEADING = Pattern.compile("Found \\d+ items");
  private static final Pattern MODE = Pattern.compile("\\s*[-d][-rwxtT]{9}\\+?\\s");

  private final TextFile source;
  private final FileListing listing;

  LsLines(TextFile source, FileListing listing) {
    this.source = source;
    this.listing = listing;
  }

  static boolean recognises(String line) {
    return MODE.matcher(line).lookingAt() && SIZE_TIME_AND_PATH.matcher(line).find();
  }

  @Override
  public void read(String text) throws BadLineException {
    String line = text.strip();
    boolean folder = line.startsWith("d") && MODE.matcher(line).lookingAt();
    if (!folder && !HEADING.matcher(line).matches()) {
      Matcher file = SIZE_TIME_AND_PATH.matcher(line);
      if (!file.find()) {
        throw new BadLineException(
            "expected a line of hdfs dfs -ls -R, hdfs oiv -p Delimited or hdfs fsck -files");
      }
      try {
        listing.addFile(file.group(2), Units.parseBytes(file.group(1).replace(',', '.')));
      } catch (IllegalArgumentException e) {
        throw new BadLineException("the size is too large");
      }
    }
    source.countUsable();
  }
}
