package dev.howdah.replay.format;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.howdah.policy.Application;
import dev.howdah.policy.Units;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.input.TraceException;
import dev.howdah.replay.input.TraceNumbers;
import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.ExternalSorter;
import dev.howdah.replay.trace.NameHashes;
import dev.howdah.replay.trace.ReadExtent;
import dev.howdah.replay.trace.Sink;
import dev.howdah.replay.trace.Trace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A header, and then a row for each read of one whole block. Columns may come in any order. */
final class CsvFormat implements TraceFormat {
  private static final List<String> REQUIRED =
      List.of("second", "file", "block", "bytes", "application");
  private static final int HEADER_SEARCH_CHARACTERS = 1 << 16;
  private static final Pattern SEPARATOR_IN_HEADER =
      Pattern.compile("(?i)\\b(?:second|file|block|bytes)[\" \u00a0]*([,;\t|])");
  private static final Pattern SIZE_WITH_UNIT = Pattern.compile(".*[a-zA-Z]");
  private static final long MAX_BLOCK_BYTES = 1L << 40;
  private static final long LAST_BLOCK = 1L << 53;

  private record Columns(
      List<String> names,
      int second,
      int file,
      int block,
      int bytes,
      int application,
      int affinity,
      int job) {}

  private final TraceSettings settings;
  private final PolicyRules rules;
  private boolean namesJobs;
  private boolean lacksAffinities;

  // The blocks that jobs have announced in the present millisecond.
  private final LongHashSet announced = new LongHashSet();
  private long announcedMillis = -1;

  CsvFormat(TraceSettings settings) {
    this.settings = settings;
    rules = new PolicyRules(settings.policy(), name -> new Application(name, name, "", ""));
  }

  /** Only by its header. */
  static boolean recognises(String line) {
    if (!SEPARATOR_IN_HEADER.matcher(line).find()) {
      return false;
    }
    List<String> names = names(List.of(line.split("[,;\t|]", -1)));
    return REQUIRED.stream().filter(names::contains).count() > REQUIRED.size() / 2;
  }

  @Override
  public void parse(TextFile source, Sink<TraceEntry> entries) throws IOException {
    long lineNumber = 0;
    Columns columns = null;
    try {
      for (CsvRecord row : rows(source.text())) {
        lineNumber = row.getStartingLineNumber();
        List<String> cells = row.getFields();
        if (columns == null) {
          columns = columns(source, cells); // Rows above the header are a title.
          if (columns != null) {
            source.countUsable();
          }
        } else if (!cells.stream().allMatch(String::isBlank)) {
          parseRow(source, columns, row, entries);
        }
      }
    } catch (CsvParseException e) {
      throw new TraceException(
          source.name() + ": the row after line " + lineNumber + " does not end; is a quote open?",
          e);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (columns == null && lineNumber > 0) {
      throw new TraceException(
          source.name() + " has no header with the columns " + String.join(", ", REQUIRED));
    }
  }

  /** A job announces all its blocks when it reads its first. */
  @Override
  public void complete(ExternalSorter<TraceEntry> sorter) throws IOException {
    if (!namesJobs) {
      return;
    }
    LongLongHashMap starts = new LongLongHashMap();
    sorter.forEachInOrder(
        read -> {
          if (read.job() != NameHashes.EMPTY && read.millis() >= settings.fromMillis()) {
            starts.putIfAbsent(read.job(), read.millis());
            sorter.add(read.announcedAt(starts.get(read.job())));
          }
        });
    sorter.endInput();
  }

  @Override
  public void interpret(TraceEntry entry, Trace trace) throws IOException {
    if (entry.millis() < settings.fromMillis()) {
      return;
    }
    BlockScan block =
        new BlockScan(
            entry.millis(),
            NameHashes.of(entry.file()),
            entry.position(),
            entry.bytes(),
            Math.max(1, entry.bytes()),
            ReadExtent.WHOLE,
            rules.requesterOfPath(entry),
            entry.job());
    if (entry.kind() == TraceEntry.Kind.READ) {
      trace.addRead(block);
    } else if (isNews(entry, block.file())) {
      trace.addAnnouncement(block);
      trace.addListing(block.listedAt(entry.millis() - settings.leadMillis(), entry.job()));
    }
  }

  @Override
  public List<String> caveats() {
    return lacksAffinities
        ? List.of("Rows with no affinity and no rule are given " + rules.defaultAffinity() + ".")
        : List.of();
  }

  @Override
  public String listingAssumption() {
    return "Each job " + settings.describeLead();
  }

  /** A job lists a block once, however often it goes on to read it. */
  private boolean isNews(TraceEntry announcement, long file) {
    if (announcement.millis() != announcedMillis) {
      announcedMillis = announcement.millis();
      announced.release();
    }
    return announced.add(
        NameHashes.pair(announcement.job(), NameHashes.pair(file, announcement.position())));
  }

  private void parseRow(TextFile source, Columns columns, CsvRecord row, Sink<TraceEntry> entries)
      throws IOException {
    try {
      entries.accept(entry(columns, row.getFields()));
      source.countUsable();
    } catch (BadLineException e) {
      // Files that were joined repeat their header.
      if (!names(row.getFields()).equals(columns.names) && !isComment(row)) {
        String text = String.join(",", row.getFields());
        source.countUnreadable(row.getStartingLineNumber(), text.lines().count(), text, e);
      }
    }
  }

  private TraceEntry entry(Columns columns, List<String> cells) throws BadLineException {
    for (int extra = columns.names.size(); extra < cells.size(); extra++) {
      if (!cells.get(extra).isBlank()) {
        throw new BadLineException("it has more cells than the header; is a comma not quoted?");
      }
    }
    if (cells.size() <= columns.application) {
      throw new BadLineException("it has too few cells");
    }
    long millis = TraceNumbers.millis("second", cell(cells, columns.second));
    String file = cell(cells, columns.file);
    if (file.isEmpty()) {
      throw new BadLineException("it names no file");
    }
    String application = cell(cells, columns.application);
    String job = cell(cells, columns.job);
    if (spansLines(file) || spansLines(application) || spansLines(job)) {
      throw new BadLineException("a name runs over several lines; is a quote open?");
    }
    String affinity = cell(cells, columns.affinity);
    TraceEntry entry =
        new TraceEntry(
            millis,
            TraceEntry.Kind.READ,
            file,
            TraceNumbers.whole("block", cell(cells, columns.block), LAST_BLOCK),
            bytes(cell(cells, columns.bytes)),
            application,
            affinity.isEmpty()
                ? TraceEntry.NO_AFFINITY
                : TraceNumbers.decimal("affinity", affinity, 1),
            NameHashes.of(job));
    namesJobs |= !job.isEmpty();
    lacksAffinities |= affinity.isEmpty();
    return entry;
  }

  private static long bytes(String cell) throws BadLineException {
    if (!SIZE_WITH_UNIT.matcher(cell).matches()) {
      return TraceNumbers.whole("bytes", cell, MAX_BLOCK_BYTES);
    }
    try {
      return TraceNumbers.whole("bytes", Long.toString(Units.parseBytes(cell)), MAX_BLOCK_BYTES);
    } catch (IllegalArgumentException e) {
      throw new BadLineException("bytes \"" + TextFile.shortened(cell) + "\" is not a size");
    }
  }

  private static @Nullable Columns columns(TextFile source, List<String> cells)
      throws TraceException {
    List<String> names = names(cells);
    List<String> missing = REQUIRED.stream().filter(name -> !names.contains(name)).toList();
    if (missing.size() > REQUIRED.size() / 2) {
      return null;
    }
    if (!missing.isEmpty()) {
      throw new TraceException(source.name() + ": the header lacks " + String.join(", ", missing));
    }
    return new Columns(
        names,
        column(source, names, "second"),
        column(source, names, "file"),
        column(source, names, "block"),
        column(source, names, "bytes"),
        column(source, names, "application"),
        column(source, names, "affinity"),
        column(source, names, "job"));
  }

  private static int column(TextFile source, List<String> names, String name)
      throws TraceException {
    if (names.indexOf(name) != names.lastIndexOf(name)) {
      throw new TraceException(source.name() + ": the header has " + name + " twice");
    }
    return names.indexOf(name);
  }

  private static List<String> names(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replaceAll("[\u00a0\"#]", "").strip().toLowerCase(Locale.ROOT))
        .toList();
  }

  private static String cell(List<String> cells, int column) {
    if (column < 0 || column >= cells.size()) {
      return "";
    }
    String cell = cells.get(column).replace('\u00a0', ' ').strip();
    // The parser leaves the quotes on a cell that has a space before it.
    boolean quoted = cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"");
    return quoted ? cell.substring(1, cell.length() - 1) : cell;
  }

  /** Not a spreadsheet's error such as #DIV/0! at the start of a row. */
  private static boolean isComment(CsvRecord row) {
    String first = row.getField(0);
    return first.startsWith("# ") || (first.startsWith("#") && row.getFieldCount() == 1);
  }

  private static boolean spansLines(String cell) {
    return cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0;
  }

  private static CsvReader<CsvRecord> rows(BufferedReader text) throws IOException {
    char[] start = new char[HEADER_SEARCH_CHARACTERS];
    text.mark(start.length + 1);
    int length = 0;
    for (int count = 0; count >= 0 && length < start.length; ) {
      count = text.read(start, length, start.length - length);
      length += Math.max(0, count);
    }
    text.reset();
    Matcher separator = SEPARATOR_IN_HEADER.matcher(new String(start, 0, length));
    return CsvReader.builder()
        .fieldSeparator(separator.find() ? separator.group(1).charAt(0) : ',')
        .allowExtraFields(true)
        .allowMissingFields(true)
        .allowExtraCharsAfterClosingQuote(true)
        .maxBufferSize(TextFile.MAX_LINE_LENGTH)
        .ofCsvRecord(text);
  }
}
