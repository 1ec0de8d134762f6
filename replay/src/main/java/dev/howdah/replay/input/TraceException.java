package dev.howdah.replay.input;

import java.io.IOException;

/** Says, in words for the user, why an input cannot be used. */
public final class TraceException extends IOException {
  private static final long serialVersionUID = 1;

  public TraceException(String message) {
    super(message);
  }

  public TraceException(String message, Throwable cause) {
    super(message, cause);
  }
}
