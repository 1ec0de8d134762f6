package dev.howdah.replay.input;

/** Says why one line cannot be read. It has no stack trace, since a file may have millions. */
public final class BadLineException extends Exception {
  private static final long serialVersionUID = 1;

  private final String reason;
  private final boolean spoilsFile;

  /** For a line that can be left out. */
  public BadLineException(String reason) {
    this(reason, false);
  }

  private BadLineException(String reason, boolean spoilsFile) {
    super(reason, null, false, false);
    this.reason = reason;
    this.spoilsFile = spoilsFile;
  }

  /** For a line which shows that others of its file would be misread too. */
  public static BadLineException spoilingFile(String reason) {
    return new BadLineException(reason, true);
  }

  String reason() {
    return reason;
  }

  boolean spoilsFile() {
    return spoilsFile;
  }
}
