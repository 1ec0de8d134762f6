package dev.howdah.replay.trace;

/** Says why one line cannot be read. It has no stack trace, since a file may have millions. */
final class BadLineException extends Exception {
  private static final long serialVersionUID = 1;

  private final String reason;

  BadLineException(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  String reason() {
    return reason;
  }
}
