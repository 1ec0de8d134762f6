package dev.howdah.sandbox.cli;

import dev.howdah.sandbox.process.ClusterProcess;
import dev.howdah.sandbox.process.SandboxFolder;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(name = "down", description = "Stop the cluster, and remove its data and tiers.")
final class DownCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    SandboxFolder folder = Main.sandbox();
    if (!folder.holdsCluster()) {
      System.out.println("There is no sandbox in " + folder.path() + ", so nothing was removed.");
      return ExitCode.OK;
    }
    try (Closeable unusedLock = folder.lock()) {
      new ClusterProcess(folder).remove();
    }
    System.out.println("The sandbox is down, and its data is removed.");
    return ExitCode.OK;
  }
}
