package dev.howdah.agent.tier;

import java.io.IOException;

/** A device did not answer in time, or was not asked. That says nothing against a copy on it. */
public final class StalledException extends IOException {
  private static final long serialVersionUID = 1;

  StalledException(String message) {
    super(message);
  }
}
