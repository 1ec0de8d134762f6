package dev.howdah.sandbox;

import dev.howdah.sandbox.Layout.Port;
import dev.howdah.sandbox.model.hadoop.ModelledDisks;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * The site files of a cluster, which are all that configures it. Each is this package's resource of
 * the same name, then Howdah's keys, then the user's.
 */
public final class SiteFiles {
  /** The key that tells one worker's daemons from another's. Values refer to it. */
  static final String WORKER_KEY = "sandbox.worker";

  static final String NAMENODE_PLUGIN = "dev.howdah.namenode.HowdahNameNodePlugin";
  static final String PROCESSORS_KEY = "yarn.resourcemanager.application-master-service.processors";
  static final String PROCESSOR = "dev.howdah.yarn.HowdahProcessor";

  private static final List<String> NAMES =
      List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

  private SiteFiles() {}

  /** The folder of a cluster's site files, which a client puts on its class path. */
  public static Path folderIn(Path clusterFolder) {
    return clusterFolder.resolve("conf");
  }

  /** Hadoop's defaults under a cluster's site files. */
  public static Configuration load(Path clusterFolder) {
    // Each of these classes registers its defaults when it is first used.
    Configuration site = new JobConf(new YarnConfiguration(new HdfsConfiguration()));
    for (String name : NAMES) {
      site.addResource(
          new org.apache.hadoop.fs.Path(folderIn(clusterFolder).resolve(name).toUri()));
    }
    return new Configuration(site);
  }

  static void write(Layout layout, ClusterOptions options) throws IOException {
    Path folder = Files.createDirectories(folderIn(layout.home()));
    for (String name : NAMES) {
      Configuration file = new Configuration(false);
      try (InputStream template = resource(name);
          OutputStream out = Files.newOutputStream(folder.resolve(name))) {
        file.addResource(template, "sandbox");
        particulars(name, layout, options).forEach(file::set);
        if (options.howdah()) {
          howdahKeys(name, layout, options).forEach(file::set);
        }
        // In every file, since a key in one is overridden by the defaults of the next.
        options.site().forEach(file::set);
        file.writeXml(out);
      }
    }
    try (InputStream logging = resource("client-log4j.properties")) {
      Files.write(folder.resolve("log4j.properties"), logging.readAllBytes());
    }
    WorkerNames.writeTo(folder.resolve("hosts"));
  }

  private static Map<String, String> particulars(
      String name, Layout layout, ClusterOptions options) {
    return switch (name) {
      case "core-site.xml" ->
          Map.of(
              "sandbox.home", layout.home().toString(),
              "sandbox.java.home", DaemonJava.homeForTasks(),
              "fs.defaultFS", "hdfs://" + layout.address(Port.NAMENODE));
      case "hdfs-site.xml" ->
          Map.of(
              "dfs.namenode.rpc-address", layout.address(Port.NAMENODE),
              "dfs.namenode.http-address", layout.address(Port.NAMENODE_HTTP),
              "dfs.replication", String.valueOf(Math.min(3, options.workers())));
      case "yarn-site.xml" ->
          Map.of(
              "yarn.resourcemanager.address", layout.address(Port.RESOURCEMANAGER),
              "yarn.resourcemanager.admin.address", layout.address(Port.RESOURCEMANAGER_ADMIN),
              "yarn.resourcemanager.webapp.address", layout.address(Port.RESOURCEMANAGER_HTTP),
              "yarn.resourcemanager.scheduler.address",
                  layout.address(Port.RESOURCEMANAGER_SCHEDULER),
              "yarn.resourcemanager.resource-tracker.address",
                  layout.address(Port.RESOURCEMANAGER_TRACKER));
      default ->
          Map.of(
              "mapreduce.framework.name", options.yarn() ? "yarn" : "local",
              "mapreduce.jobhistory.address", layout.address(Port.HISTORY),
              "mapreduce.jobhistory.admin.address", layout.address(Port.HISTORY_ADMIN),
              "mapreduce.jobhistory.webapp.address", layout.address(Port.HISTORY_HTTP));
    };
  }

  /** What an operator adds to install Howdah. */
  private static Map<String, String> howdahKeys(
      String name, Layout layout, ClusterOptions options) {
    return switch (name) {
      case "core-site.xml" ->
          Map.of(
              "howdah.coordinator.port", String.valueOf(layout.port(Port.COORDINATOR)),
              "howdah.zookeeper.quorum", layout.address(Port.ZOOKEEPER));
      case "hdfs-site.xml" -> hdfsKeys(layout, options);
      case "yarn-site.xml" -> Map.of(PROCESSORS_KEY, PROCESSOR);
      default -> options.yarn() ? jobHookKeys() : Map.of();
    };
  }

  /** The hook's name and its jar reach a job's master together, in its environment. */
  private static Map<String, String> jobHookKeys() {
    return Map.of(
        "yarn.app.mapreduce.am.preemption.policy",
        "${env.HOWDAH_HOOK:-org.apache.hadoop.mapreduce.v2.app.rm.preemption.NoopAMPreemptionPolicy}",
        "yarn.app.mapreduce.am.admin.user.env.HOWDAH_HOOK",
        "dev.howdah.hooks.MapReduceHook",
        "yarn.app.mapreduce.am.admin.user.env.CLASSPATH",
        "${sandbox.home}/tasks/lib/howdah-jobs.jar");
  }

  private static Map<String, String> hdfsKeys(Layout layout, ClusterOptions options) {
    Map<String, String> keys = new TreeMap<>();
    keys.put("dfs.namenode.plugins", NAMENODE_PLUGIN);
    keys.put("dfs.datanode.fsdataset.factory", "dev.howdah.agent.HowdahDatasetFactory");
    Map.of("dram", options.dramBytes(), "pmem", options.pmemBytes(), "ssd", options.ssdBytes())
        .forEach(
            (tier, bytes) -> {
              keys.put("howdah.tier." + tier + ".capacity", String.valueOf(bytes));
              keys.put(
                  "howdah.tier." + tier + ".dirs",
                  layout.tiers() + "/${" + WORKER_KEY + "}/" + tier);
            });
    if (options.site().containsKey("howdah.lending.capacity")) {
      keys.put("howdah.lending.port", "0"); // The workers share one address.
    }
    boolean modelled =
        options
            .site()
            .getOrDefault("dfs.datanode.plugins", "")
            .contains(ModelledDisks.class.getName());
    if (modelled) {
      keys.put("howdah.tier.dram.kind", "copied"); // The model cannot see which pages are kept.
    }
    // A real page cache is as fast as any folder.
    keys.put("howdah.tier.speed-check", modelled ? "on" : "off");
    // The workers share one disk, whatever it is.
    keys.put("howdah.volumes.seek", "never");
    return keys;
  }

  private static InputStream resource(String name) {
    return Objects.requireNonNull(SiteFiles.class.getResourceAsStream(name), name);
  }
}
