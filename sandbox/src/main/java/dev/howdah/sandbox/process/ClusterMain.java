package dev.howdah.sandbox.process;

import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Folders;
import dev.howdah.sandbox.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The process that holds a sandbox's daemons. SIGTERM stops them in good order. */
public final class ClusterMain {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterMain.class);

  private ClusterMain() {}

  /**
   * Takes the sandbox's folder and, for a temporary cluster, the id of the process that it serves.
   */
  public static void main(String[] arguments) throws IOException {
    SandboxFolder folder = new SandboxFolder(Path.of(arguments[0]));
    CompletableFuture<ProcessHandle> ownerExit =
        arguments.length == 1
            ? new CompletableFuture<>()
            : ProcessHandle.of(Long.parseLong(arguments[1])).orElseThrow().onExit();
    try (FileChannel unusedLock = new ProcessLock(folder).take()) {
      EmbeddedCluster cluster = start(folder);
      ownerExit.join();
      cluster.stop();
      folder.remove();
    } catch (IOException | RuntimeException | LinkageError e) {
      LOG.error("The sandbox failed", e);
      Files.writeString(folder.failureFile(), ExceptionUtils.getRootCauseMessage(e));
    }
    // A daemon that failed halfway leaves threads that would keep the JVM.
    Runtime.getRuntime().halt(1);
  }

  private static EmbeddedCluster start(SandboxFolder folder) throws IOException {
    ClusterOptions options = folder.options().orElseThrow();
    EmbeddedCluster cluster = EmbeddedCluster.start(folder.cluster(), options);
    ShutdownHookManager.get()
        .addShutdownHook(cluster::stop, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1, 1, TimeUnit.MINUTES);
    String resourceManager = cluster.configuration().get("yarn.resourcemanager.webapp.address");
    ClusterFile description =
        new ClusterFile(
            ClusterFile.VERSION,
            cluster.hdfsUri(),
            cluster.httpUri(),
            options.yarn() ? URI.create("http://" + resourceManager) : null,
            cluster.zooKeeper().quorum(),
            cluster.hosts(),
            cluster.tierFolders().stream().map(Path::toString).toList(),
            ProcessHandle.current().pid());
    Folders.replace(folder.clusterFile(), Json.write(description));
    return cluster;
  }
}
