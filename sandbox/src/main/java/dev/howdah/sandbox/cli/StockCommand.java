package dev.howdah.sandbox.cli;

import static java.util.Map.entry;

import dev.howdah.sandbox.process.ClusterFile;
import dev.howdah.sandbox.process.ClusterProcess;
import dev.howdah.sandbox.process.SandboxFolder;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * One of Hadoop's scripts: runs the main class that the script would, in this JVM. The launcher has
 * put the cluster's site files on the class path.
 */
abstract class StockCommand implements Callable<Integer> {
  private static final String HADOOP = "org.apache.hadoop.";
  private static final String FS_SHELL = HADOOP + "fs.FsShell";
  private static final String RUN_JAR = HADOOP + "util.RunJar";
  private static final String VERSION = HADOOP + "util.VersionInfo";
  private static final String APPLICATIONS = HADOOP + "yarn.client.cli.ApplicationCLI";

  @Command(name = "hdfs", description = "Run dfs, cacheadmin, dfsadmin, fsck, getconf and so on.")
  static final class Hdfs extends StockCommand {
    Hdfs() {
      super(
          Map.ofEntries(
              entry("balancer", HADOOP + "hdfs.server.balancer.Balancer"),
              entry("cacheadmin", "dev.howdah.cacheadmin.HowdahCacheAdmin"),
              entry("crypto", HADOOP + "hdfs.tools.CryptoAdmin"),
              entry("debug", HADOOP + "hdfs.tools.DebugAdmin"),
              entry("dfs", FS_SHELL),
              entry("dfsadmin", HADOOP + "hdfs.tools.DFSAdmin"),
              entry("ec", HADOOP + "hdfs.tools.ECAdmin"),
              entry("fsck", HADOOP + "hdfs.tools.DFSck"),
              entry("getconf", HADOOP + "hdfs.tools.GetConf"),
              entry("groups", HADOOP + "hdfs.tools.GetGroups"),
              entry("lsSnapshottableDir", HADOOP + "hdfs.tools.snapshot.LsSnapshottableDir"),
              entry("oiv", HADOOP + "hdfs.tools.offlineImageViewer.OfflineImageViewerPB"),
              entry("mover", HADOOP + "hdfs.server.mover.Mover"),
              entry("snapshotDiff", HADOOP + "hdfs.tools.snapshot.SnapshotDiff"),
              entry("storagepolicies", HADOOP + "hdfs.tools.StoragePolicyAdmin"),
              entry("version", VERSION)));
    }
  }

  @Command(name = "hadoop", description = "Run fs, jar, a class by its full name, and so on.")
  static final class Hadoop extends StockCommand {
    Hadoop() {
      super(
          Map.of(
              "daemonlog", HADOOP + "log.LogLevel",
              "fs", FS_SHELL,
              "jar", RUN_JAR,
              "version", VERSION));
    }
  }

  @Command(name = "yarn", description = "Run application, node, logs, jar and so on.")
  static final class Yarn extends StockCommand {
    Yarn() {
      super(
          Map.ofEntries(
              entry("app", APPLICATIONS),
              entry("application", APPLICATIONS),
              entry("applicationattempt", APPLICATIONS),
              entry("cluster", HADOOP + "yarn.client.cli.ClusterCLI"),
              entry("container", APPLICATIONS),
              entry("jar", RUN_JAR),
              entry("logs", HADOOP + "yarn.client.cli.LogsCLI"),
              entry("node", HADOOP + "yarn.client.cli.NodeCLI"),
              entry("queue", HADOOP + "yarn.client.cli.QueueCLI"),
              entry("rmadmin", HADOOP + "yarn.client.cli.RMAdminCLI"),
              entry("version", VERSION)));
    }
  }

  @Command(name = "mapred", description = "Run job or queue.")
  static final class Mapred extends StockCommand {
    Mapred() {
      super(Map.of("job", HADOOP + "mapred.JobClient", "queue", HADOOP + "mapred.JobQueueClient"));
    }
  }

  @Spec CommandSpec script = CommandSpec.create();

  @Parameters(paramLabel = "SUBCOMMAND", description = "A subcommand and its own arguments.")
  List<String> words = new ArrayList<>();

  private final Map<String, String> mainClasses;

  private StockCommand(Map<String, String> mainClasses) {
    this.mainClasses = mainClasses;
  }

  @Override
  public Integer call() throws Exception {
    String name = words.isEmpty() ? "" : words.get(0);
    Method main = mainOf(name);
    String className = main.getDeclaringClass().getName();
    if (!className.equals(VERSION)) {
      requireCluster();
    }
    // Four subcommands share one class, which takes the name as its first argument.
    List<String> arguments = words.subList(className.equals(APPLICATIONS) ? 0 : 1, words.size());
    try {
      main.invoke(null, (Object) arguments.toArray(String[]::new));
      return ExitCode.OK;
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  private Method mainOf(String name) {
    try {
      Method main =
          Class.forName(mainClasses.getOrDefault(name, name)).getMethod("main", String[].class);
      main.setAccessible(true);
      return main;
    } catch (ClassNotFoundException | NoSuchMethodException e) {
      throw new ParameterException(
          script.commandLine(),
          (name.isEmpty() ? "" : "\"" + name + "\" is no subcommand or main class. ")
              + script.name()
              + " takes one of: "
              + String.join(", ", new TreeSet<>(mainClasses.keySet())));
    }
  }

  private void requireCluster() throws IOException {
    SandboxFolder folder = Main.sandbox();
    ClusterFile cluster =
        new ClusterProcess(folder).ready().orElseThrow(() -> new NotUpException(folder));
    if (this instanceof Yarn && cluster.yarn() == null) {
      throw new IOException("this sandbox was started with --no-yarn");
    }
  }
}
