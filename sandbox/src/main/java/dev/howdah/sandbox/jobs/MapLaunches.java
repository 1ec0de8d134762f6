package dev.howdah.sandbox.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds where maps really ran, without asking Howdah or changing the job: each map logs its split,
 * and its log lies in the folder of the worker that ran it.
 */
final class MapLaunches {
  /** One attempt of one map. */
  record Launch(String container, String host, long offsetBytes) {}

  private MapLaunches() {}

  /** Every attempt on a file whose log is still with its worker. */
  static Set<Launch> on(String file, Path clusterFolder) throws IOException {
    Pattern split =
        Pattern.compile("Processing split: hdfs://[^/]*" + Pattern.quote(file) + ":(\\d+)\\+");
    Set<Launch> launches = new HashSet<>();
    for (File worker : children(clusterFolder.resolve("workers").toFile())) {
      for (File container : containersOf(worker)) {
        File log = new File(container, "syslog");
        Matcher found =
            split.matcher(log.exists() ? Files.readString(log.toPath(), ISO_8859_1) : "");
        if (found.find()) {
          launches.add(
              new Launch(container.getName(), worker.getName(), Long.parseLong(found.group(1))));
        }
      }
    }
    return launches;
  }

  private static List<File> containersOf(File worker) {
    List<File> containers = new ArrayList<>();
    children(new File(worker, "logs")).forEach(job -> containers.addAll(children(job)));
    return containers;
  }

  private static List<File> children(File folder) {
    File[] children = folder.listFiles();
    return children == null ? List.of() : List.of(children);
  }
}
