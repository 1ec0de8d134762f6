package dev.howdah.sandbox.cli;

import dev.howdah.sandbox.SiteFiles;
import dev.howdah.sandbox.process.ClusterProcess;
import dev.howdah.sandbox.process.SandboxFolder;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
    name = "classpath",
    description = "Print a class path for a client of the cluster, site files included.")
final class ClasspathCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    SandboxFolder folder = Main.sandbox();
    if (new ClusterProcess(folder).ready().isEmpty()) {
      throw new NotUpException(folder);
    }
    System.out.println(
        SiteFiles.folderIn(folder.cluster())
            + File.pathSeparator
            + System.getProperty("java.class.path"));
    return ExitCode.OK;
  }
}
