package dev.howdah.replay.format;

import dev.howdah.replay.input.LostLines;
import java.util.List;

/**
 * What came to light while a trace was read.
 *
 * @param dropped the lines that a logger says it never wrote
 * @param caveats what the trace cannot tell, and what was assumed in its place
 * @param listingAssumption how it is known which blocks could be read ahead
 */
public record Findings(
    TraceKind kind,
    LostLines unreadable,
    LostLines dropped,
    List<String> caveats,
    String listingAssumption) {}
