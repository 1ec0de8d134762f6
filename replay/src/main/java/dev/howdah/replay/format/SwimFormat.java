package dev.howdah.replay.format;

import dev.howdah.policy.Application;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.input.TraceNumbers;
import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.NameHashes;
import dev.howdah.replay.trace.ReadExtent;
import dev.howdah.replay.trace.Sink;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The SWIM project's traces: a line for each job, with its name, the second it was submitted, the
 * gap since the one before, its input, shuffle and output bytes, and its input path.
 */
final class SwimFormat implements TraceFormat {
  private static final Pattern SEPARATOR = Pattern.compile("\\s+");
  private static final Pattern JOB =
      Pattern.compile("\\s*+[^\\s/]++(?:\\s++\"?\\d[\\d.,eE+]*+\"?){5}\\s++\\S");
  private static final Pattern NUMBERED_PATH = Pattern.compile("inputPath(\\d{1,15})");

  private static final long MAX_BYTES = 1L << 53;

  // A job that writes little for what it reads is taken to be bound by its disks. The affinities
  // are those published for Grep, Aggregation, Join, Sort, PageRank, WordCount and KMeans.
  private static final double[] WRITTEN_PER_READ = {0.001, 0.01, 0.1, 0.5, 1, 2};
  private static final double[] AFFINITIES = {0.638, 0.321, 0.182, 0.134, 0.117, 0.087, 0.019};

  private final TraceSettings settings;
  private final PolicyRules rules;
  private final long blockBytes;
  private long highestLabel;

  SwimFormat(TraceSettings settings) {
    this.settings = settings;
    rules = new PolicyRules(settings.policy(), kind -> Application.ofUser(""));
    blockBytes = settings.blockBytes();
  }

  static boolean recognises(String line) {
    return JOB.matcher(line).lookingAt();
  }

  @Override
  public void parse(TextFile source, Sink<TraceEntry> entries) throws IOException {
    source.forEachLine(
        line -> {
          if (!line.startsWith("#")) {
            entries.accept(job(line));
            source.countUsable();
          }
        });
  }

  @Override
  public void interpret(TraceEntry job, Trace trace) throws IOException {
    long file = file(job.file());
    if (job.millis() < settings.fromMillis()) {
      return;
    }
    long bytes = (job.bytes() + blockBytes - 1) / blockBytes * blockBytes;
    BlockScan input =
        new BlockScan(
            job.millis(),
            file,
            0,
            bytes,
            blockBytes,
            ReadExtent.WHOLE,
            rules.requesterOfPath(job),
            job.job());
    trace.addAnnouncement(input);
    trace.addRead(input);
    trace.addListing(input.listedAt(job.millis() - settings.leadMillis(), job.job()));
  }

  @Override
  public String listingAssumption() {
    return "Each job " + settings.describeLead();
  }

  @Override
  public List<String> caveats() {
    return List.of(
        "A SWIM trace has no affinities. Each job is given one by how much it writes for what it"
            + " reads.",
        "A job reads whole blocks from the start of its input, one every "
            + BlockScan.STEP_MILLIS
            + " ms.");
  }

  private TraceEntry job(String line) throws BadLineException {
    String[] cells = line.indexOf('\t') >= 0 ? line.split("\t") : SEPARATOR.split(line.strip());
    if (cells.length < 7 || cell(cells, 6).isEmpty()) {
      throw new BadLineException(
          "expected 7 columns with tabs between them: job, second, gap, input, shuffle and output"
              + " bytes, and input path");
    }
    if (line.indexOf('\t') < 0
        && cells.length > 7
        && cell(cells, 6).startsWith("/")
        && !cell(cells, 7).startsWith("/")) {
      throw new BadLineException("its path may hold a space; put tabs between the columns");
    }
    long millis = TraceNumbers.millis("second", TraceNumbers.unambiguous("second", cell(cells, 1)));
    long inputBytes =
        TraceNumbers.whole("input", cell(cells, 3), blockBytes * BlockScan.MAX_BLOCKS);
    double writtenBytes =
        TraceNumbers.whole("shuffle", cell(cells, 4), MAX_BYTES)
            + (double) TraceNumbers.whole("output", cell(cells, 5), MAX_BYTES);
    int kind = 0;
    while (kind < WRITTEN_PER_READ.length && writtenBytes / inputBytes >= WRITTEN_PER_READ[kind]) {
      kind++;
    }
    return new TraceEntry(
        millis,
        TraceEntry.Kind.READ,
        cell(cells, 6),
        0,
        inputBytes,
        Integer.toString(kind),
        AFFINITIES[kind],
        NameHashes.of(cell(cells, 0)));
  }

  /**
   * The published labels are off by one: the first sight of label N is file N, and any later sight
   * is file N + 1, as the sizes of the repeats show.
   */
  private long file(String path) {
    Matcher numbered = NUMBERED_PATH.matcher(path);
    if (!numbered.matches()) {
      return NameHashes.of(path);
    }
    long label = Long.parseLong(numbered.group(1));
    if (label > highestLabel) {
      highestLabel = label;
      return label;
    }
    return label + 1;
  }

  private static String cell(String[] cells, int index) {
    return cells[index].replace("\"", "").strip();
  }
}
