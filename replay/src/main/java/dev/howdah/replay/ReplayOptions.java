package dev.howdah.replay;

import dev.howdah.policy.Policy;
import dev.howdah.policy.Spelling;
import dev.howdah.policy.Units;
import dev.howdah.replay.format.TraceKind;
import dev.howdah.replay.format.TraceSettings;
import dev.howdah.replay.input.DateOrder;
import dev.howdah.replay.simulation.DiskModel;
import dev.howdah.replay.simulation.Simulator;
import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.Trace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command line of replay. */
@Command(
    name = "replay",
    sortOptions = false,
    sortSynopsis = false,
    description = "Replays a trace of reads through simulated caches. It needs no cluster.")
final class ReplayOptions {
  private static final long DEFAULT_BLOCK_BYTES = 128L << 20;
  private static final long MAX_BLOCK_BYTES = 1L << 40;
  private static final long MAX_BYTES = 1L << 56;

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description =
          "audit, ranger, clienttrace, csv or swim. Without it, the content of the files decides.")
  private @Nullable TraceKind format;

  @Option(
      names = "--capacity",
      required = true,
      split = ",",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "The whole cluster's cache, such as 256g,1t.")
  private List<Long> capacities = new ArrayList<>();

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "A policy, as -setPolicy takes it (default: that of a new install).")
  @Nullable Path policyFile;

  @Option(
      names = "--ranking",
      split = ",",
      paramLabel = "NAME",
      converter = RankingName.class,
      description =
          "Howdah's adaptive and window, or the baselines lru, arc, s3fifo, wtinylfu and belady (default: that of --policy, or else the first two).")
  private @Nullable List<String> rankings;

  @Option(
      names = "--from",
      paramLabel = "SECOND",
      description = "Start cold at this second. A log's first line is second 0.")
  private double fromSecond;

  @Option(names = "--json", description = "Print one JSON object in place of the table.")
  boolean json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Also write a report with the curve of gain against size.")
  @Nullable Path html;

  @Option(
      names = "--listing",
      paramLabel = "FILE",
      description =
          "The output of hdfs oiv -p Delimited, dfs -ls -R or fsck -files -blocks: sizes for an audit log, and paths for a client trace.")
  List<Path> listings = new ArrayList<>();

  @Option(
      names = "--default-size",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "That of an audit log's file that is in no listing (default: 128m).")
  private long defaultBytes = DEFAULT_BLOCK_BYTES;

  @Option(
      names = "--block-size",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "Where neither the trace nor a listing has it (default: 128m).")
  private long blockBytes = DEFAULT_BLOCK_BYTES;

  @Option(
      names = "--window",
      paramLabel = "DURATION",
      converter = Window.class,
      description = "In place of the policy's window (default: 30m).")
  private @Nullable Duration window;

  @Option(
      names = "--tracked-blocks",
      paramLabel = "COUNT",
      description =
          "The most blocks whose history is kept, as howdah.coordinator.max-blocks (default: ${DEFAULT-VALUE}).")
  private int trackedBlocks = 1_000_000;

  @Option(
      names = "--no-announce",
      description = "Do not let jobs announce their input, to rankings or for reading ahead.")
  boolean noAnnounce;

  @Option(
      names = "--date-order",
      paramLabel = "ymd|dmy|mdy",
      description = "For a log with dates such as 01/02/2026.")
  private @Nullable DateOrder dateOrder;

  @Option(
      names = "--disks",
      paramLabel = "COUNT",
      description =
          "The cluster's hard disks, for reading ahead; 0 if it has only flash (default: as many as the trace keeps 40%% busy, and at least 12).")
  @Nullable Integer disks;

  @Option(
      names = "--disk-rate",
      paramLabel = "SIZE",
      converter = Size.class,
      description = "What one disk reads in a second (default: 150m).")
  private long diskRate = 150L << 20;

  @Option(
      names = "--spare-memory",
      paramLabel = "SIZE",
      converter = Size.class,
      description =
          "The memory that is available on all DataNodes together (default: 4g for each disk).")
  private @Nullable Long spareBytes;

  @Option(
      names = "--lead",
      paramLabel = "DURATION",
      converter = Lead.class,
      description =
          "From a job's listing to its first read, where the trace does not show that (default: 5s).")
  private Duration lead = Duration.ofSeconds(5);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this.")
  boolean help;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Plain, compressed or archived, in any order.")
  List<Path> files = new ArrayList<>();

  /** Checks what no single option can. */
  void check(CommandLine parser) {
    require(parser, !capacities.isEmpty(), "--capacity needs a size");
    require(parser, rankings == null || !rankings.isEmpty(), "--ranking needs a name");
    require(parser, fromSecond >= 0, "--from must be a second from 0 on");
    require(parser, trackedBlocks > 0, "--tracked-blocks must be at least 1");
    require(parser, blockBytes <= MAX_BLOCK_BYTES, "--block-size must be at most 1t");
    require(
        parser,
        defaultBytes / blockBytes <= BlockScan.MAX_BLOCKS,
        "--default-size must be at most " + BlockScan.MAX_BLOCKS + " times --block-size");
    require(
        parser,
        disks == null || (disks >= 0 && disks <= DiskModel.MAX_DISKS),
        "--disks must be from 0 to " + DiskModel.MAX_DISKS);
    require(parser, diskRate >= 1 << 20, "--disk-rate must be at least 1m");
    Set<Path> inputs = new HashSet<>();
    for (Path file : files) {
      require(parser, inputs.add(absolute(file)), file + " is given twice");
    }
    listings.forEach(listing -> inputs.add(absolute(listing)));
    if (policyFile != null) {
      inputs.add(absolute(policyFile));
    }
    if (html != null) {
      Path folder = absolute(html).getParent();
      require(parser, !inputs.contains(absolute(html)), "--html would overwrite the input " + html);
      require(
          parser,
          folder != null && Files.isDirectory(folder) && !Files.isDirectory(html),
          "--html needs a file in a folder that exists, but was " + html);
      require(
          parser,
          !holdsOtherData(html),
          "--html would overwrite " + html + ", which is not named .html");
    }
  }

  TraceSettings traceSettings(Policy policy) {
    return new TraceSettings(
        policy,
        format,
        dateOrder,
        defaultBytes,
        blockBytes,
        lead.toMillis(),
        Math.round(fromSecond * 1000));
  }

  Simulator.Tuning tuning(Policy policy) {
    return new Simulator.Tuning(
        window == null ? policy.window() : window, policy.quotas(), trackedBlocks, !noAnnounce);
  }

  DiskModel diskModel(Trace trace) {
    int count = disks == null ? DiskModel.disksFor(trace, diskRate) : disks;
    return new DiskModel(
        count,
        diskRate,
        spareBytes == null ? count * DiskModel.USUAL_SPARE_BYTES_PER_DISK : spareBytes);
  }

  List<Long> capacities() {
    return capacities.stream().distinct().toList();
  }

  List<String> rankings(Policy policy) {
    if (rankings != null) {
      return rankings.stream().distinct().toList();
    }
    return policyFile == null
        ? List.of("adaptive", "window")
        : List.of(policy.ranking().name().toLowerCase(Locale.ROOT));
  }

  /** As when the name is forgotten, and {@code --html *.log} takes the first log for it. */
  private static boolean holdsOtherData(Path file) {
    return file.toFile().length() > 0 && !file.toString().matches("(?is).*\\.html?");
  }

  private static Path absolute(Path file) {
    return file.toAbsolutePath().normalize();
  }

  private static void require(CommandLine parser, boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(parser, otherwise);
    }
  }

  static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      try {
        long bytes = Units.parseBytes(text);
        if (bytes < 1 || bytes > MAX_BYTES) {
          throw new TypeConversionException("\"" + text + "\" is not from 1 byte to 64p");
        }
        return bytes;
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  private static Duration duration(String text, Duration least, Duration most) {
    try {
      Duration time = Units.parseDuration(text);
      if (time.compareTo(least) < 0 || time.compareTo(most) > 0) {
        throw new TypeConversionException(
            "\"%s\" is not from %s to %s"
                .formatted(text, Units.formatDuration(least), Units.formatDuration(most)));
      }
      return time;
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static final class Window implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return duration(text, Duration.ofSeconds(1), Duration.ofDays(365));
    }
  }

  static final class Lead implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      return duration(text, Duration.ZERO, Duration.ofHours(1));
    }
  }

  static final class RankingName implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      String name = text.strip().toLowerCase(Locale.ROOT);
      if (!Simulator.RANKINGS.contains(name)) {
        throw new TypeConversionException(
            "\""
                + text
                + "\" is not one of "
                + String.join(", ", Simulator.RANKINGS)
                + Spelling.nearest(name, Simulator.RANKINGS)
                    .map(near -> ". Did you mean " + near + "?")
                    .orElse(""));
      }
      return name;
    }
  }
}
