package dev.howdah.it;

import java.nio.file.Path;

/** Where the build has put the things under test. */
final class Project {
  static final Path ROOT = Path.of(System.getProperty("project.root")).normalize();
  static final Path DAEMONS_JAR = ROOT.resolve("deploy/target/howdah-daemons.jar");
  static final Path JOBS_JAR = ROOT.resolve("deploy/target/howdah-jobs.jar");

  private Project() {}
}
