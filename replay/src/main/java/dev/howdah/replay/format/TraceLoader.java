package dev.howdah.replay.format;

import dev.howdah.replay.input.LostLines;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.input.TraceException;
import dev.howdah.replay.input.Unpacker;
import dev.howdah.replay.listing.FileListing;
import dev.howdah.replay.listing.ListingReader;
import dev.howdah.replay.trace.ExternalSorter;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fills a trace from files in any order, and finds out what each of them holds. */
public final class TraceLoader {
  /** The kind of the first text, which all others must share. */
  private record Chosen(TraceKind kind, TraceFormat format, String firstName) {}

  private final TraceSettings settings;
  private final Consumer<String> progress;
  private final ExternalSorter<TraceEntry> entries;
  private final FileListing listing;
  private final Map<Long, String> namesByChecksum = new HashMap<>();
  private final List<String> passedOver = new ArrayList<>();
  private @Nullable Chosen chosen;
  private boolean hasListing;
  private LostLines unreadable = LostLines.NONE;
  private LostLines dropped = LostLines.NONE;

  private TraceLoader(
      TraceSettings settings, ExternalSorter<TraceEntry> entries, Consumer<String> progress) {
    this.settings = settings;
    this.entries = entries;
    this.progress = progress;
    listing = new FileListing(settings.policy().exclusions(), settings.blockBytes());
  }

  /**
   * Reads each file once.
   *
   * @param files logs or traces of one kind, and perhaps further listings
   * @throws TraceException if a file cannot be used, or no read is left
   */
  public static Findings load(
      TraceSettings settings,
      List<Path> listings,
      List<Path> files,
      Trace trace,
      Consumer<String> progress)
      throws IOException {
    try (ExternalSorter<TraceEntry> entries = new ExternalSorter<>(TraceEntry::read)) {
      TraceLoader loader = new TraceLoader(settings, entries, progress);
      for (Path file : listings) {
        Unpacker.forEachText(file, loader::readListing);
      }
      if (!listings.isEmpty() && loader.listing.isEmpty()) {
        String why = loader.unreadable.first() == null ? "" : ". " + loader.unreadable.first();
        throw new TraceException("--listing " + listings.get(0) + " lists no file" + why);
      }
      for (Path file : files) {
        Unpacker.forEachText(file, loader::readAny);
      }
      return loader.interpret(trace);
    }
  }

  private void readAny(TextFile source) throws IOException {
    Optional<String> first = source.preview(line -> Optional.of(line).filter(l -> !l.isBlank()));
    if (source.isAllBlank()) {
      progress.accept(TextFile.printable(source.name()) + " is empty");
      return;
    }
    String telling = source.preview(TraceLoader::ifTelling).orElse("");
    if (ListingReader.recognises(telling)) {
      readListing(source);
      return;
    }
    TraceKind seen = TraceKind.of(telling).orElse(null);
    TraceKind kind = settings.kind() == null ? seen : settings.kind();
    if (source.isInArchive() && (seen == null || seen != kind)) {
      passedOver.add(source.name());
    } else if (kind == null) {
      throw new TraceException(
          source.name()
              + " does not start like an audit log, Ranger's audit, a DataNode's log, CSV with a"
              + " header, a SWIM trace or a listing. If it is one, give --format. It starts: "
              + TextFile.shortened(first.orElse("")));
    } else {
      readTrace(source, kind);
    }
  }

  private static Optional<String> ifTelling(String line) {
    return Optional.of(line)
        .filter(text -> ListingReader.recognises(text) || TraceKind.of(text).isPresent());
  }

  private void readListing(TextFile source) throws IOException {
    source.readWith(text -> ListingReader.read(text, listing), progress);
    unreadable = unreadable.plus(source.unreadable());
    hasListing = true;
  }

  private void readTrace(TextFile source, TraceKind kind) throws IOException {
    if (chosen == null) {
      chosen = new Chosen(kind, kind.create(settings, listing), source.name());
    } else if (chosen.kind != kind) {
      throw new TraceException(
          "%s is of the format %s, but %s is of %s. Both may show the same reads, so give one kind"
                  .formatted(chosen.firstName, chosen.kind.word(), source.name(), kind.word())
              + (source.isInArchive() ? ", or choose it with --format" : ""));
    }
    TraceFormat format = chosen.format;
    long before = entries.size();
    source.readWith(text -> format.parse(text, entries::add), progress);
    entries.endInput();
    unreadable = unreadable.plus(source.unreadable());
    dropped = dropped.plus(source.dropped());
    String twin = namesByChecksum.putIfAbsent(source.checksum(), source.name());
    if (twin != null && entries.size() > before) {
      throw new TraceException(
          source.name() + " has the same lines as " + twin + ", which would count as hits");
    }
  }

  private Findings interpret(Trace trace) throws IOException {
    if (chosen == null) {
      throw new TraceException(
          "no file holds a trace" + (passedOver.isEmpty() ? "" : ". " + describePassedOver()));
    }
    if (hasListing && (chosen.kind == TraceKind.CSV || chosen.kind == TraceKind.SWIM)) {
      throw new TraceException(
          "a trace of the format " + chosen.kind.word() + " has its own sizes; give no listing");
    }
    TraceFormat format = chosen.format;
    format.complete(entries);
    entries.forEachInOrder(entry -> format.interpret(entry, trace));
    if (trace.reads() == 0) {
      long from = settings.fromMillis();
      throw new TraceException(
          "the trace has no read of any bytes"
              + (from > 0 ? " from second " + from / 1000 + " on" : "")
              + (hasListing ? ", but for any of excluded files that the listing lacks" : "")
              + (unreadable.first() == null ? "" : ". " + unreadable.first()));
    }
    List<String> caveats = new ArrayList<>(format.caveats());
    if (!passedOver.isEmpty()) {
      caveats.add(0, describePassedOver());
    }
    return new Findings(chosen.kind, unreadable, dropped, caveats, format.listingAssumption());
  }

  private String describePassedOver() {
    return "Files in archives that are of another kind were passed over: "
        + TextFile.printable(passedOver.get(0))
        + (passedOver.size() > 1 ? " and " + (passedOver.size() - 1) + " more." : ".");
  }
}
