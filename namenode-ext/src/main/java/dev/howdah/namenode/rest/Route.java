package dev.howdah.namenode.rest;

import dev.howdah.policy.document.InvalidPolicyException;
import java.io.IOException;
import java.util.Set;

/**
 * One method on one path under {@code /howdah/}.
 *
 * @param parameters those that its query may have
 */
record Route(String method, String path, Set<String> parameters, Handler handler) {
  /** An {@link IOException} means that something Howdah needs is away, and becomes a 503. */
  @FunctionalInterface
  interface Handler {
    Reply handle(Call call) throws Problem, IOException, InvalidPolicyException;
  }
}
