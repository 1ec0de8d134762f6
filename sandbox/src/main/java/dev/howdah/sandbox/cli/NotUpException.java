package dev.howdah.sandbox.cli;

import dev.howdah.sandbox.process.SandboxFolder;
import java.io.IOException;

/** A command needs a cluster, and none runs. */
final class NotUpException extends IOException {
  private static final long serialVersionUID = 1;

  NotUpException(SandboxFolder folder) {
    super("no sandbox is up in " + folder.path() + ". Start one with \"howdah up\".");
  }
}
