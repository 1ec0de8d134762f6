package dev.howdah.replay.listing;

import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.input.TraceNumbers;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The output of {@code hdfs oiv -p Delimited}.
 *
 * <p>It is not CSV: the tool quotes a path for a comma or a quote, but not for the delimiter. So
 * whatever cells a row has too many are parts of its path.
 */
final class OivLines implements TextFile.LineReading {
  private static final String USUAL_HEADER =
      "Path\tReplication\tModificationTime\tAccessTime\tPreferredBlockSize\tBlocksCount\tFileSize"
          + "\tNSQUOTA\tDSQUOTA\tPermission\tUserName\tGroupName";
  private static final Pattern DELIMITER_IN_HEADER =
      Pattern.compile("(?i)PreferredBlockSize\"?([^\\w\"]{1,8})");
  private static final Pattern USUAL_ROW =
      Pattern.compile("\t-?\\d+\t-?\\d+\t[-d][-rwxtT]{9}\\+?\t[^\t]*\t[^\t]*$");
  private static final Pattern MODE = Pattern.compile("[-d][-rwxtT]{9}\\+?");
  private static final Pattern PART_OF_OTHER_CELLS = Pattern.compile("[- :]");
  private static final long MAX_BYTES = 1L << 53;

  private final TextFile source;
  private final FileListing listing;
  private String delimiter = "\t";
  private Pattern splitter = Pattern.compile("\t");
  private List<String> names = names(USUAL_HEADER.split("\t", -1));

  OivLines(TextFile source, FileListing listing) {
    this.source = source;
    this.listing = listing;
  }

  /** A listing that was cut down with grep has lost its header. */
  static boolean recognises(String line) {
    return isHeader(line) || USUAL_ROW.matcher(line).find();
  }

  @Override
  public void read(String line) throws BadLineException {
    if (isHeader(line)) {
      readHeader(line);
    } else {
      readRow(splitter.split(line.strip(), -1));
    }
    source.countUsable();
  }

  private static boolean isHeader(String line) {
    return line.indexOf('/') < 0 && DELIMITER_IN_HEADER.matcher(line).find();
  }

  private void readHeader(String line) throws BadLineException {
    Matcher found = DELIMITER_IN_HEADER.matcher(line);
    delimiter =
        found.find() ? found.group(1).replaceAll("^ +(?=[^ ])|(?<=[^ ]) +$", "") : delimiter;
    if (PART_OF_OTHER_CELLS.matcher(delimiter).matches()) {
      throw BadLineException.spoilingFile(
          "the delimiter \"" + delimiter + "\" is also in the times; run oiv without -delimiter");
    }
    splitter = Pattern.compile(delimiter, Pattern.LITERAL);
    names = names(splitter.split(line.strip(), -1));
    if (!names.containsAll(List.of("path", "filesize", "preferredblocksize", "permission"))) {
      throw BadLineException.spoilingFile("the header lacks Path, FileSize or Permission");
    }
  }

  private void readRow(String[] cells) throws BadLineException {
    int surplus = cells.length - names.size();
    if (surplus < 0) {
      throw new BadLineException("it has fewer cells than the header of hdfs oiv -p Delimited");
    }
    String mode = cell(cells, "permission");
    if (!MODE.matcher(mode).matches()) {
      throw new BadLineException(
          "its cells do not line up with the header; does an owner's name hold the delimiter?");
    }
    long blockBytes =
        TraceNumbers.whole("PreferredBlockSize", cell(cells, "preferredblocksize"), MAX_BYTES);
    if (mode.startsWith("-") && blockBytes > 0) { // A symbolic link has none.
      int first = names.indexOf("path");
      String path = String.join(delimiter, Arrays.copyOfRange(cells, first, first + surplus + 1));
      listing.addFile(
          unquoted(path).replace("%x0D%x0A", "\r\n").replace("%x0A", "\n"),
          TraceNumbers.whole("FileSize", cell(cells, "filesize"), MAX_BYTES),
          blockBytes);
    }
  }

  private String cell(String[] cells, String name) {
    int column = names.indexOf(name);
    int surplus = column > names.indexOf("path") ? cells.length - names.size() : 0;
    return unquoted(cells[column + surplus]);
  }

  private static List<String> names(String[] cells) {
    return Arrays.stream(cells).map(cell -> unquoted(cell).toLowerCase(Locale.ROOT)).toList();
  }

  private static String unquoted(String text) {
    String cell = text.strip();
    return cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"")
        ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"")
        : cell;
  }
}
