package dev.howdah.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.replay.format.Findings;
import dev.howdah.replay.format.TraceLoader;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.simulation.ReadAheadForecast;
import dev.howdah.replay.simulation.SimulationResult;
import dev.howdah.replay.simulation.Simulator;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Replays a trace of reads through simulated caches, and says what each would have gained. */
public final class ReplayCommand {
  private static final int FAILURE = 1;
  private static final int WRONG_USAGE = 2;

  private record Run(String ranking, long capacityBytes) {}

  private final ReplayOptions options;
  private final Consumer<String> progress;
  private final Map<Run, SimulationResult> done = new HashMap<>();

  private ReplayCommand(ReplayOptions options, Consumer<String> progress) {
    this.options = options;
    this.progress = progress;
  }

  public static void main(String[] args) {
    System.exit(run(args, System.out, System.err));
  }

  /** Returns 0, or 1 for a failure, or 2 for wrong usage. Only results go to {@code out}. */
  public static int run(String[] args, PrintStream out, PrintStream err) {
    ReplayOptions options = new ReplayOptions();
    CommandLine parser =
        new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
    try {
      parser.parseArgs(args);
      if (parser.isUsageHelpRequested()) {
        parser.usage(new PrintWriter(out, true, UTF_8), CommandLine.Help.Ansi.OFF);
        return 0;
      }
      options.check(parser);
    } catch (ParameterException e) {
      err.println("replay: " + TextFile.printable(String.valueOf(e.getMessage())));
      err.println("Try replay --help.");
      return WRONG_USAGE;
    }
    try {
      new ReplayCommand(options, err::println).replay(out);
      return 0;
    } catch (IOException e) {
      err.println("replay: " + TextFile.printable(String.valueOf(e.getMessage())));
    } catch (OutOfMemoryError e) {
      err.println("replay: out of memory. Give Java more with -Xmx, or leave out belady.");
    }
    return FAILURE;
  }

  private void replay(PrintStream out) throws IOException {
    Path policyFile = options.policyFile;
    Policy policy = policyFile == null ? Policy.DEFAULT : PolicyFile.read(policyFile);
    try (Trace trace = new Trace()) {
      Findings findings =
          TraceLoader.load(
              options.traceSettings(policy), options.listings, options.files, trace, progress);
      ReplayReport.warnings(findings).forEach(warning -> progress.accept("Warning: " + warning));
      Assumptions assumptions =
          new Assumptions(options, policy, options.diskModel(trace), trace, findings);
      try (ReadAheadForecast readAhead =
          assumptions.readsAhead()
              ? ReadAheadForecast.of(trace, policy, assumptions.disks(), progress)
              : null) {
        Simulator simulator = new Simulator(trace, options.tuning(policy), readAhead, progress);
        ReplayReport report = report(assumptions, simulator, options.capacities());
        out.print(options.json ? report.json() : report.table());
        out.flush();
        Path html = options.html;
        if (html != null) {
          ReplayReport curve = report(assumptions, simulator, curveCapacities());
          write(html, HtmlReport.render(curve, options.files));
        }
      }
    }
  }

  /** One size makes no curve, so it is joined by those from a quarter to eight times as large. */
  private List<Long> curveCapacities() {
    List<Long> given = options.capacities();
    return given.size() > 1
        ? given.stream().sorted().toList()
        : LongStream.of(1, 2, 4, 8, 16, 32)
            .map(quarters -> Math.max(1, given.get(0) * quarters / 4))
            .distinct()
            .boxed()
            .toList();
  }

  private ReplayReport report(Assumptions assumptions, Simulator simulator, List<Long> capacities)
      throws IOException {
    return new ReplayReport(
        assumptions.trace(),
        assumptions.findings(),
        assumptions.announces(),
        results(simulator, options.rankings(assumptions.policy()), capacities),
        results(simulator, List.of(Simulator.PAGE_CACHE), capacities),
        assumptions.notes());
  }

  private List<SimulationResult> results(
      Simulator simulator, List<String> rankings, List<Long> capacities) throws IOException {
    List<SimulationResult> results = new ArrayList<>();
    for (String ranking : rankings) {
      for (long capacityBytes : capacities) {
        Run run = new Run(ranking, capacityBytes);
        SimulationResult result = done.get(run);
        if (result == null) {
          progress.accept("Replaying " + ranking + " at " + Units.formatBytes(capacityBytes));
          result = simulator.run(ranking, capacityBytes);
          done.put(run, result);
        }
        results.add(result);
      }
    }
    return results;
  }

  private void write(Path file, String page) throws IOException {
    try {
      Files.write(file, page.getBytes(UTF_8));
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + e, e);
    }
    progress.accept("Wrote " + TextFile.printable(file.toString()));
  }
}
