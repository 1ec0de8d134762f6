package dev.howdah.replay.format;

import dev.howdah.replay.listing.FileListing;
import java.util.Locale;
import java.util.Optional;

/** The formats that a trace may have. */
public enum TraceKind {
  // The first to recognise a line has it, so those that can quote another's words come first.
  RANGER,
  AUDIT,
  CLIENTTRACE,
  CSV,
  SWIM;

  /** As {@code --format} takes it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  static Optional<TraceKind> of(String line) {
    for (TraceKind kind : values()) {
      if (kind.recognises(line)) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  TraceFormat create(TraceSettings settings, FileListing listing) {
    return switch (this) {
      case RANGER ->
          new NameNodeLogFormat(RangerLine::parse, RangerLine.CAVEATS, settings, listing);
      case AUDIT -> new NameNodeLogFormat(AuditLine::parse, AuditLine.CAVEATS, settings, listing);
      case CLIENTTRACE -> new ClientTraceFormat(settings, listing);
      case CSV -> new CsvFormat(settings);
      case SWIM -> new SwimFormat(settings);
    };
  }

  private boolean recognises(String line) {
    return switch (this) {
      case RANGER -> RangerLine.recognises(line);
      case AUDIT -> AuditLine.recognises(line);
      case CLIENTTRACE -> ClientTraceFormat.recognises(line);
      case CSV -> CsvFormat.recognises(line);
      case SWIM -> SwimFormat.recognises(line);
    };
  }
}
