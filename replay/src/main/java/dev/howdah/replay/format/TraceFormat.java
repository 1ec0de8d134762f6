package dev.howdah.replay.format;

import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.trace.ExternalSorter;
import dev.howdah.replay.trace.Sink;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.util.List;

/**
 * One kind of trace. An instance serves one {@link Trace}, in two steps: it parses every file, and
 * then interprets the entries in order of time.
 */
interface TraceFormat {
  void parse(TextFile source, Sink<TraceEntry> entries) throws IOException;

  /** Does whatever must wait until all files have been parsed. */
  default void complete(ExternalSorter<TraceEntry> entries) throws IOException {}

  /** Sees every entry, and adds what the replay is to include. */
  void interpret(TraceEntry entry, Trace trace) throws IOException;

  /** What a reader of the results must know of this kind of trace. */
  List<String> caveats();

  /** How it knows which blocks could be read ahead. */
  String listingAssumption();
}
