package dev.howdah.replay;

import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.replay.format.Findings;
import dev.howdah.replay.simulation.DiskModel;
import dev.howdah.replay.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What one replay takes for granted, and its words for that. */
record Assumptions(
    ReplayOptions options, Policy policy, DiskModel disks, Trace trace, Findings findings) {

  boolean announces() {
    return !options.noAnnounce && trace.hasAnnouncements();
  }

  boolean readsAhead() {
    return obstacleToReadingAhead().isEmpty();
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    notes.add(
        "All figures are simulated: one cache for the whole cluster, cold at the start, filled"
            + " without delay, and read wherever a task runs.");
    notes.add(
        "The page cache is one LRU of the same size. A real one is also spread over replicas and"
            + " shared with writes, which this leaves out.");
    notes.add(policyNote());
    if (announces() && options.rankings(policy).contains("adaptive")) {
      notes.add(
          "Jobs announce their input to adaptive when they start. Here they go on to read all of"
              + " it, which flatters adaptive; --no-announce gives the figure without.");
    }
    notes.addAll(findings.caveats());
    notes.addAll(
        obstacleToReadingAhead()
            .map(obstacle -> List.of("Nothing is read ahead, since " + obstacle + "."))
            .orElseGet(this::readAheadNotes));
    return notes;
  }

  private String policyNote() {
    String applied =
        (options.policyFile == null ? "The default policy" : "The given policy")
            + " applies, in mode active.";
    return trace.excludedBytes() == 0
        ? applied
        : String.format(
            Locale.ROOT,
            "%s It excludes the path or the reader of %s, or %.1f%% of the bytes. An excluded path"
                + " is a miss in every row, the page cache's too.",
            applied,
            Units.formatBytes(trace.excludedBytes()),
            100.0 * trace.excludedBytes() / trace.readBytes());
  }

  private Optional<String> obstacleToReadingAhead() {
    if (!policy.firstReads().readAhead() || !policy.steering().reads()) {
      return Optional.of("the policy turns off firstReads.readAhead or steering.reads");
    }
    if (disks.disks() == 0) {
      return Optional.of("there are no hard disks");
    }
    return options.noAnnounce || !trace.hasListings()
        ? Optional.of("no job is seen to list its input before it reads")
        : Optional.empty();
  }

  private List<String> readAheadNotes() {
    return List.of(
        String.format(
            Locale.ROOT,
            "Reading ahead assumes %,d hard disks (--disks%s) of %s a second (--disk-rate), three"
                + " replicas, and %s of available memory (--spare-memory). The disks do nothing but"
                + " serve this trace, all of it, and the network costs nothing.",
            disks.disks(),
            options.disks == null ? ", here guessed from the trace's load" : "",
            Units.formatBytes(disks.bytesPerSecond()),
            Units.formatBytes(disks.spareBytes())),
        findings.listingAssumption(),
        "Listed files that are never read are not seen, which flatters reading ahead. The gains from"
            + " opens with no listing, from the choice of disk, from long turns and from fresh output"
            + " are left out.");
  }
}
