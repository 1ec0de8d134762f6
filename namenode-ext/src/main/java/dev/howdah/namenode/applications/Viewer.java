package dev.howdah.namenode.applications;

import org.jspecify.annotations.Nullable;

/** Who asks. An operator sees every application, and anyone else only their own. */
public record Viewer(String user, boolean operator) {
  /** Stands for the owner of a name that several users run, or that nobody is known to. */
  static final String SEVERAL_OWNERS = "";

  boolean sees(@Nullable String owner) {
    return operator || (!user.isEmpty() && user.equals(owner));
  }
}
