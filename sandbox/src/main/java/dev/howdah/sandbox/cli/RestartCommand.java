package dev.howdah.sandbox.cli;

import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.process.ClusterProcess;
import dev.howdah.sandbox.process.ClusterProcess.Lifetime;
import dev.howdah.sandbox.process.SandboxFolder;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "restart",
    description = "Stop and start the cluster, keeping its data, tiers and policy.")
final class RestartCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    SandboxFolder folder = Main.sandbox();
    if (!folder.holdsCluster()) {
      throw new NotUpException(folder);
    }
    try (Closeable unusedLock = folder.lock()) {
      ClusterOptions options = folder.options().orElseThrow(() -> new NotUpException(folder));
      ClusterProcess process = new ClusterProcess(folder);
      System.err.println("Restarting the sandbox...");
      process.stop();
      UpCommand.describe(
          "The sandbox is up again.", folder, process.start(options, Lifetime.UNTIL_DOWN));
    }
    return ExitCode.OK;
  }
}
