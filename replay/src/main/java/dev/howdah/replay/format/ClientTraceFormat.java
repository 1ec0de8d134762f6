package dev.howdah.replay.format;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.howdah.policy.Application;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.input.LogTimes;
import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.input.TraceException;
import dev.howdah.replay.input.TraceNumbers;
import dev.howdah.replay.listing.FileListing;
import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.ExternalSorter;
import dev.howdah.replay.trace.NameHashes;
import dev.howdah.replay.trace.Requester;
import dev.howdah.replay.trace.Sink;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The logs of DataNodes, whose client trace has a line for each range of a block that was sent.
 * Their other lines are passed over. The first read starts at second 0.
 */
final class ClientTraceFormat implements TraceFormat {
  /** Some releases put a volume before the bytes, and older ones name no unit of time. */
  private static final Pattern READ =
      Pattern.compile(
          ", bytes: (\\d{1,13}), op: HDFS_READ, cliID: (.{0,999}), offset: (\\d{1,13}), srvID: [^,]*,"
              + " blockid: (\\S{1,200}:blk_-?\\d{1,19}_\\d{1,19}), duration(?:\\(ns\\))?: (\\d{1,15})");

  /** The bytes of a line include a checksum of 4 for each 512 of data. */
  private static final int CHECKSUM_BYTES = 4;

  private static final int CHUNK_BYTES = 512 + CHECKSUM_BYTES;

  private final TraceSettings settings;
  private final FileListing listing;
  private final LogTimes times;
  private final PolicyRules rules;
  private final LongObjectHashMap<BlockParts> blocks = new LongObjectHashMap<>();
  private final LongLongHashMap jobStarts = new LongLongHashMap();
  private final RecentKeys<Boolean> listedByJobs = new RecentKeys<>(Duration.ofHours(6));
  private long firstMillis = Long.MAX_VALUE;
  private long reads;
  private long readsWithoutPath;
  private long shortCircuits;

  ClientTraceFormat(TraceSettings settings, FileListing listing) {
    this.settings = settings;
    this.listing = listing;
    times = new LogTimes(settings.dateOrder());
    rules = new PolicyRules(settings.policy(), Application::ofUser);
  }

  static boolean recognises(String line) {
    return line.contains(", srvID: ") || line.contains("datanode.DataNode: ");
  }

  @Override
  public void parse(TextFile source, Sink<TraceEntry> entries) throws IOException {
    source.forEachLogLine(
        line -> {
          if (line.contains("op: HDFS_READ")) {
            parseRead(line, entries);
          } else if (line.contains("op: REQUEST_SHORT_CIRCUIT_FDS")) {
            shortCircuits++;
          }
          if (recognises(line)) {
            source.countUsable();
          }
        });
    times.checkDates(source);
  }

  @Override
  public void complete(ExternalSorter<TraceEntry> entries) throws TraceException {
    if (blocks.isEmpty()) {
      throw new TraceException(
          "the DataNodes' logs have no HDFS_READ. Those lines are written only while the logger"
              + " org.apache.hadoop.hdfs.server.datanode.DataNode.clienttrace is at DEBUG");
    }
  }

  @Override
  public void interpret(TraceEntry entry, Trace trace) throws IOException {
    long millis = entry.millis() - firstMillis;
    if (millis < settings.fromMillis()) {
      return;
    }
    long block = NameHashes.of(entry.file());
    BlockParts parts = requireNonNull(blocks.get(block));
    long copyBytes = parts.copyBytes();
    BlockScan read =
        new BlockScan(
            millis,
            block,
            0,
            copyBytes,
            copyBytes,
            parts.read(entry.position(), entry.bytes()),
            requesterOf(entry),
            entry.job());
    trace.addRead(read);
    if (entry.job() != JobNames.NONE) {
      addListing(read, parts.endBytes(), trace);
    }
  }

  @Override
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    caveats.add(
        "A client trace has true ranges. A copy takes the room of all the 64ths of its block that"
            + " are ever read, and where those are under half, serves each from its fourth read.");
    caveats.add(
        String.format(
            Locale.ROOT,
            "It has no paths. %,d of %,d reads are of blocks in no --listing from hdfs fsck -files"
                + " -blocks, so the policy's excluded paths could not be applied to them.",
            readsWithoutPath,
            reads));
    caveats.add("It has no users, so all reads weigh the same, and no rule for readers applies.");
    if (shortCircuits > 0) {
      caveats.add(
          String.format(
              Locale.ROOT,
              "Short-circuit reads have no range, and were left out: %,d of them, beside %,d others.",
              shortCircuits,
              reads));
    }
    return caveats;
  }

  @Override
  public String listingAssumption() {
    return "A client whose name holds a job's id, as in MapReduce and Tez, is of a job that "
        + settings.describeLead();
  }

  private void parseRead(String line, Sink<TraceEntry> entries)
      throws IOException, BadLineException {
    Matcher read = READ.matcher(line);
    int start = line.indexOf("src: ");
    if (start < 0 || !read.find(start)) {
      throw new BadLineException("it lacks some of src, bytes, offset, blockid and duration");
    }
    String block = read.group(4);
    TraceNumbers.id("the block's id", idOf(block));
    // The line is written when the read has ended.
    long millis =
        times.millis(line.substring(0, start)) - Long.parseLong(read.group(5)) / 1_000_000;
    long sent = Long.parseLong(read.group(1));
    long bytes = sent - CHECKSUM_BYTES * ((sent + CHUNK_BYTES - 1) / CHUNK_BYTES);
    long offset = Long.parseLong(read.group(3));
    if (bytes > 0) {
      long key = NameHashes.of(block);
      if (!blocks.containsKey(key)) {
        blocks.put(key, new BlockParts(Math.max(1, settings.blockBytes() / BlockParts.PARTS)));
      }
      blocks.get(key).include(offset, bytes);
      firstMillis = Math.min(firstMillis, millis);
      entries.accept(
          new TraceEntry(
              millis,
              TraceEntry.Kind.READ,
              block,
              offset,
              bytes,
              "",
              TraceEntry.NO_AFFINITY,
              JobNames.keyOf(read.group(2))));
    }
  }

  private Requester requesterOf(TraceEntry read) {
    String block = read.file();
    long key =
        FileListing.keyOf(
            block.substring(0, block.lastIndexOf(":blk_")), Long.parseLong(idOf(block)));
    reads++;
    readsWithoutPath += listing.hasBlock(key) ? 0 : 1;
    Requester reader = rules.requesterOf(read);
    return listing.excludesBlock(key) ? reader.ofExcludedPath() : reader;
  }

  /** A job lists whole blocks, each once, however little of them it reads. */
  private void addListing(BlockScan read, long blockBytes, Trace trace) throws IOException {
    jobStarts.putIfAbsent(read.job(), read.millis());
    long key = NameHashes.pair(read.job(), read.file());
    if (listedByJobs.get(key) == null) {
      listedByJobs.put(key, true, read.millis());
      trace.addListing(
          new BlockScan(
              jobStarts.get(read.job()) - settings.leadMillis(),
              read.file(),
              0,
              blockBytes,
              blockBytes,
              read.extent(),
              read.requester(),
              read.job()));
    }
  }

  private static String idOf(String block) {
    return block.substring(block.lastIndexOf("blk_") + "blk_".length(), block.lastIndexOf('_'));
  }
}
