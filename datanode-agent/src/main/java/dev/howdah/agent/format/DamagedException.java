package dev.howdah.agent.format;

import java.io.IOException;

/** Bytes were read, and are not what they should be. */
public final class DamagedException extends IOException {
  private static final long serialVersionUID = 1;

  public DamagedException(String message) {
    super(message);
  }
}
