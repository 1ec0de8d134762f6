package dev.howdah.replay.format;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.howdah.policy.Application;
import dev.howdah.policy.Units;
import dev.howdah.replay.format.TraceEntry.Kind;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.LogTimes;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.listing.FileListing;
import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.NameHashes;
import dev.howdah.replay.trace.ReadExtent;
import dev.howdah.replay.trace.Requester;
import dev.howdah.replay.trace.Sink;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * A log of a NameNode's calls: its own audit log, or Ranger's. An open is taken as a read of the
 * whole file, and the user as the application. The log's first line is its second 0.
 */
final class NameNodeLogFormat implements TraceFormat {
  /** Reads a line of one kind of log. */
  interface LineParser {
    NameNodeCall parse(String line, LogTimes times) throws BadLineException;
  }

  /** Under this, DistCp reads the same blocks without decrypting them. */
  private static final String RAW = "/.reserved/raw/";

  private final LineParser parser;
  private final List<String> ownCaveats;
  private final TraceSettings settings;
  private final FileListing listing;
  private final LogTimes times;
  private final PolicyRules rules;

  private final LongLongHashMap versionsByPath = new LongLongHashMap();
  private final TaskOpens tasks = new TaskOpens();
  private final RecentListings listings = new RecentListings();
  private long firstMillis = Long.MAX_VALUE;
  private long opens;
  private long opensWithoutJob;
  private long opensWithoutSize;
  private long opensLeftOut;

  NameNodeLogFormat(
      LineParser parser, List<String> ownCaveats, TraceSettings settings, FileListing listing) {
    this.parser = parser;
    this.ownCaveats = ownCaveats;
    this.settings = settings;
    this.listing = listing;
    times = new LogTimes(settings.dateOrder());
    rules = new PolicyRules(settings.policy(), Application::ofUser);
  }

  @Override
  public void parse(TextFile source, Sink<TraceEntry> entries) throws IOException {
    source.forEachLogLine(
        line -> {
          NameNodeCall call = parser.parse(line, times);
          for (String path : call.paths()) {
            TraceEntry entry = entry(call, path);
            for (int repeat = 0; repeat < call.times(); repeat++) {
              entries.accept(entry);
            }
          }
          firstMillis = Math.min(firstMillis, call.millis());
          source.countUsable();
        });
    times.checkDates(source);
  }

  @Override
  public void interpret(TraceEntry entry, Trace trace) throws IOException {
    long millis = entry.millis() - firstMillis;
    if (millis < settings.fromMillis()) {
      return;
    }
    switch (entry.kind()) {
      case REPLACE -> versionsByPath.addTo(NameHashes.of(entry.file()), 1);
      case LIST -> listings.add(entry, millis);
      default -> open(entry, millis, trace);
    }
  }

  @Override
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    caveats.add(
        "An audit log does not say which bytes were read. Each open is taken as a read of the whole"
            + " file, which overstates columnar reads. A DataNode's client trace has the ranges.");
    caveats.add(
        "The tasks of one job that open a file count as one read. "
            + shareOfOpens(opensWithoutJob)
            + " name no job in a caller context; there one user's opens count as one read for each"
            + " time that they come to the file's number of blocks.");
    caveats.add(
        "It has no sizes. "
            + shareOfOpens(opensWithoutSize)
            + " are of files in no --listing, and were given "
            + Units.formatBytes(settings.defaultBytes())
            + ".");
    if (opensLeftOut > 0) {
      caveats.add(
          shareOfOpens(opensLeftOut)
              + " are of excluded files that the listing lacks, as it does those of staging"
              + " folders. They were left out.");
    }
    caveats.add(
        "It has only users, so no rule of the policy that names an application, a queue or a type"
            + " applies, and no affinity is learned.");
    caveats.addAll(ownCaveats);
    caveats.add("Copies of deleted files keep their room until they are evicted.");
    return caveats;
  }

  @Override
  public String listingAssumption() {
    return "A file can be read ahead from when its reader listed it or its folder, or Spark's driver"
        + " located it, if opens follow within a minute. Each such listing is taken to have asked"
        + " for locations.";
  }

  private static TraceEntry entry(NameNodeCall call, String path) throws BadLineException {
    if (!path.startsWith("/")) {
      throw new BadLineException("its path does not start with /");
    }
    boolean locates = call.kind() == Kind.READ && JobNames.onlyLocates(call.context());
    return TraceEntry.ofCall(
        call.millis(),
        locates ? Kind.LIST : call.kind(),
        path.startsWith(RAW) ? path.substring(RAW.length() - 1) : path,
        call.user(),
        JobNames.keyOf(call.context()));
  }

  private void open(TraceEntry entry, long millis, Trace trace) throws IOException {
    OptionalLong bytes = listing.bytesOf(entry.file());
    Requester requester = rules.requesterOfPath(entry);
    opens++;
    // Beside true sizes, a guess for every job's jar and settings would swamp the figures.
    if (bytes.isEmpty()
        && !listing.isEmpty()
        && requester.exclusion() == Requester.Exclusion.PATH) {
      opensLeftOut++;
      return;
    }
    opensWithoutSize += bytes.isEmpty() ? 1 : 0;
    opensWithoutJob += entry.job() == JobNames.NONE ? 1 : 0;
    BlockScan file =
        new BlockScan(
            millis,
            identity(entry.file()),
            0,
            bytes.orElse(settings.defaultBytes()),
            listing.blockBytesOf(entry.file()),
            ReadExtent.WHOLE,
            requester,
            entry.job());
    BlockScan listed = listings.listingOf(entry, file);
    if (tasks.startsRead(file)) {
      trace.addRead(file);
      if (listed != null) {
        trace.addListing(listed);
      }
    }
  }

  /** Changes whenever the path or a folder above it is replaced. */
  private long identity(String path) {
    long key = NameHashes.EMPTY;
    long versions = 0;
    for (int at = 0; at < path.length(); at++) {
      if (path.charAt(at) == '/' && at > 0) {
        versions += versionsByPath.get(key);
      }
      key = NameHashes.extended(key, path.charAt(at));
    }
    return NameHashes.pair(key, versions + versionsByPath.get(key));
  }

  private String shareOfOpens(long count) {
    return String.format(Locale.ROOT, "%,d of %,d opens", count, opens);
  }
}
