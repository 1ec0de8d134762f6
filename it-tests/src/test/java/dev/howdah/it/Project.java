package dev.howdah.it;

import java.nio.file.Path;

/** Where the build has put the things under test. */
public final class Project {
  public static final Path ROOT = Path.of(System.getProperty("project.root")).normalize();
  public static final Path DAEMONS_JAR = ROOT.resolve("deploy/target/howdah-daemons.jar");
  public static final Path JOBS_JAR = ROOT.resolve("deploy/target/howdah-jobs.jar");

  private Project() {}
}
