package dev.howdah.replay.trace;

import java.io.IOException;

/** Says, in words for the user, why an input cannot be used. */
public final class TraceException extends IOException {
  private static final long serialVersionUID = 1;

  TraceException(String message) {
    super(message);
  }

  TraceException(String message, Throwable cause) {
    super(message, cause);
  }
}
