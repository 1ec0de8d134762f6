package dev.howdah.cacheadmin.verbs;

import static dev.howdah.policy.Units.formatBytes;

import dev.howdah.api.SizingForecast;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.client.RequestPath;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import dev.howdah.policy.cache.SizingTotals;
import java.io.IOException;
import java.math.BigDecimal;
import picocli.CommandLine.Command;

@Command(
    name = "-sizing",
    description =
        """
        Predict the hit share and the task time saved at a quarter to eight times the capacity, \
        from the reads so far, beside what was measured. It works in mode observe too.""")
public final class SizingVerb implements Verb {

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Document reply = cluster.nameNode().get(new RequestPath("v1/sizing"));
    return console.show(reply.json(), () -> print(reply.as(SizingForecast.class), console));
  }

  private static void print(SizingForecast sizing, Console console) {
    String assumed = sizing.capacityAssumed() ? " (assumed, since no node has a tier)" : "";
    console.fact("Capacity", formatBytes(sizing.capacityBytes()) + assumed);
    long stride = Math.round(1 / sizing.sampleShare());
    String sampled = sizing.sampleShare() < 1 ? ", following 1 block in " + stride : "";
    String time = Figures.time((double) sizing.observedSeconds());
    console.fact("Observed", formatBytes(sizing.readBytes()) + " read in " + time + sampled);
    SizingTotals.Measurement measured = sizing.measured();
    if (measured != null) {
      console.fact(
          "Measured",
          "%s hits and %s read ahead, of the %s read in mode active; predicted for those: %s hits"
              .formatted(
                  Figures.percent(measured.hitShare()),
                  Figures.percent(measured.readAheadShare()),
                  formatBytes(measured.readBytes()),
                  Figures.percent(measured.predictedHitShare())));
    }
    console.blank();
    if (sizing.readBytes() == 0) {
      console.line("Nothing has been read yet, so there is nothing to predict.");
      return;
    }
    Table table =
        new Table(
            ">FACTOR",
            ">CAPACITY",
            ">HIT_SHARE",
            ">HIT_BYTES",
            ">READ_AHEAD",
            ">TASK_TIME_SAVED",
            ">SHARE_SAVED");
    for (var size : sizing.sizes()) {
      table.add(
          BigDecimal.valueOf(size.factor()).stripTrailingZeros().toPlainString() + "x",
          formatBytes(size.capacityBytes()),
          Figures.percent(size.hitShare()),
          formatBytes(size.hitBytes()),
          Figures.percent(size.readAheadShare()),
          Figures.time(size.taskSecondsSaved()),
          Figures.percent(size.taskTimeSavedShare()));
    }
    if (sizing.tooLittleData() != null) {
      console.line("WARNING: There is too little data to trust this. " + sizing.tooLittleData());
    }
    console.table(table);
    console.line(
        sizing.reachShare() == null
            ? "It is assumed that every reader gets to a copy, on whichever node."
            : "Readers got to "
                + Figures.percent(sizing.reachShare())
                + " of the copies that there were, and the hits allow for that.");
    if (!sizing.readAheadMeasured()) {
      console.line(
          "It is assumed that hard disks have time to read ahead all that jobs list in time.");
    }
  }
}
