package dev.howdah.sandbox;

import java.nio.file.Path;

/** The JVMs of a cluster's jobs, which outlive a NodeManager that is killed. */
final class Containers {
  private Containers() {}

  /** Only a container is started with its cluster's own hosts file and YARN's log folder. */
  static void killAllOf(Path home) {
    String hostsOption =
        "-D" + WorkerNames.HOSTS_PROPERTY + "=" + SiteFiles.folderIn(home).resolve("hosts") + " ";
    ProcessHandle.allProcesses()
        .filter(
            process ->
                process
                    .info()
                    .commandLine()
                    .filter(line -> line.contains(hostsOption))
                    .filter(line -> line.contains("-Dyarn.app.container.log.dir=" + home + "/"))
                    .isPresent())
        .forEach(ProcessHandle::destroyForcibly);
  }
}
