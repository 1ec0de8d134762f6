package dev.howdah.bench.engines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.howdah.bench.engines.ContainerLogs.Read;
import dev.howdah.bench.engines.Engine.Input;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.metrics2.lib.MutableCounterLong;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * One run of an engine's job, as stock interfaces show it.
 *
 * @param cachedHosts of each input file, when the job was submitted
 * @param result the lines of its output, sorted
 * @param networkBytes those that DataNodes sent to other hosts
 */
record EngineRun(
    String application,
    Map<String, List<String>> cachedHosts,
    Set<Read> reads,
    List<String> result,
    long networkBytes) {

  static EngineRun on(EmbeddedCluster cluster, Engine engine)
      throws IOException, InterruptedException {
    Map<String, List<String>> cachedHosts = cachedHosts(cluster.fileSystem(), engine.inputs());
    long networkBefore = networkBytesSoFar(cluster);
    String output = "/output/" + UUID.randomUUID();
    engine.run(cluster.folder(), output);
    long networkBytes = networkBytesSoFar(cluster) - networkBefore;
    String application = latestApplication(cluster);
    Set<Read> reads =
        ContainerLogs.readsOf(application, cluster.folder()).stream()
            .filter(read -> cachedHosts.containsKey(read.file()))
            .collect(Collectors.toSet());
    if (engine.logsItsReads()
        && reads.stream().map(Read::file).distinct().count() < cachedHosts.size()) {
      throw new IOException("the logs of " + application + " do not show a read of every input");
    }
    return new EngineRun(
        application, cachedHosts, reads, linesUnder(cluster.fileSystem(), output), networkBytes);
  }

  /** By Hadoop's own metric, whose published value is up to ten seconds old. */
  static long networkBytesSoFar(EmbeddedCluster cluster) throws IOException {
    long bytes = 0;
    try {
      for (int worker = 0; worker < cluster.hosts().size(); worker++) {
        Object counter =
            FieldUtils.readField(cluster.dataNode(worker).getMetrics(), "remoteBytesRead", true);
        bytes += ((MutableCounterLong) counter).value();
      }
    } catch (IllegalAccessException e) {
      throw new IOException(e);
    }
    return bytes;
  }

  static Map<String, List<String>> cachedHosts(FileSystem files, List<Input> inputs)
      throws IOException {
    Map<String, List<String>> hosts = new HashMap<>();
    for (Input input : inputs) {
      for (var listing = files.listLocatedStatus(new Path(input.folder())); listing.hasNext(); ) {
        var file = listing.next();
        if (file.isFile()) {
          hosts.put(
              file.getPath().toUri().getPath(),
              List.of(file.getBlockLocations()[0].getCachedHosts()));
        }
      }
    }
    return hosts;
  }

  /** Of an input's blocks, those that were read only on hosts that cached them. */
  double cacheLocalShare(Input input) {
    return cachedHosts.entrySet().stream()
        .filter(file -> file.getKey().startsWith(input.folder() + "/"))
        .mapToInt(file -> wasReadOnlyOn(file.getValue(), file.getKey()) ? 1 : 0)
        .average()
        .orElseThrow();
  }

  double shortCircuitShare() {
    return (double) reads.stream().filter(Read::shortCircuit).count() / reads.size();
  }

  private boolean wasReadOnlyOn(List<String> hosts, String file) {
    return reads.stream()
        .noneMatch(read -> read.file().equals(file) && !hosts.contains(read.host()));
  }

  private static String latestApplication(EmbeddedCluster cluster) throws IOException {
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(cluster.configuration());
      yarn.start();
      return yarn.getApplications().stream()
          .map(ApplicationReport::getApplicationId)
          .max(ApplicationId::compareTo)
          .orElseThrow()
          .toString();
    } catch (YarnException e) {
      throw new IOException(e);
    }
  }

  private static List<String> linesUnder(FileSystem files, String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    for (var listing = files.listFiles(new Path(folder), true); listing.hasNext(); ) {
      FileStatus file = listing.next();
      try (var in = files.open(file.getPath())) {
        new String(in.readAllBytes(), ISO_8859_1).lines().forEach(lines::add);
      }
    }
    Collections.sort(lines);
    return lines;
  }
}
