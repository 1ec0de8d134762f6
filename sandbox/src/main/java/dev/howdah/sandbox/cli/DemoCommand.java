package dev.howdah.sandbox.cli;

import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.demo.Demo;
import dev.howdah.sandbox.demo.DemoReport;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Run Grep and WordCount cold and then warm, on a temporary cluster.")
final class DemoCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print the results as one JSON object.")
  boolean json;

  @Override
  public Integer call() throws IOException {
    DemoReport report = new Demo(System.err).run();
    System.out.print(json ? Json.write(report) : report.toText());
    return ExitCode.OK;
  }
}
