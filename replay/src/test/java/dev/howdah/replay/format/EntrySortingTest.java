package dev.howdah.replay.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.replay.trace.ExternalSorter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class EntrySortingTest {
  @Test
  void sortsStablyAnInputThatTakesSeveralRuns() throws IOException {
    record Line(long millis, long number) {}
    String longName = "\u00e9".repeat(1000) + "x".repeat(99_000);
    Random random = new Random(1);
    List<Line> expected = new ArrayList<>();
    List<Line> sorted = new ArrayList<>();
    try (ExternalSorter<TraceEntry> sorter = new ExternalSorter<>(TraceEntry::read)) {
      for (int number = 0; number < 800; number++) {
        long millis = random.nextInt(100);
        expected.add(new Line(millis, number));
        sorter.add(new TraceEntry(millis, TraceEntry.Kind.READ, longName, number, 1, "ann", 0, 0));
      }
      sorter.endInput();
      sorter.forEachInOrder(
          entry -> {
            assertThat(entry.file()).isEqualTo(longName);
            sorted.add(new Line(entry.millis(), entry.position()));
          });
    }

    expected.sort(Comparator.comparingLong(Line::millis));
    assertThat(sorted).isEqualTo(expected);
  }
}
