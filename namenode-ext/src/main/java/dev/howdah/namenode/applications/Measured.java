package dev.howdah.namenode.applications;

import org.jspecify.annotations.Nullable;

/**
 * The means of an application's runs in one mode. They are stored, so the names are fixed.
 *
 * @param squares the sum of the runtimes' squared distances from their mean
 */
public record Measured(
    long runs, double seconds, double squares, double readBytes, double diskBytes) {
  static final Measured NONE = new Measured(0, 0, 0, 0, 0);

  Measured with(double runSeconds, long hitBytes, long missBytes) {
    double count = runs + 1.0;
    double mean = seconds + (runSeconds - seconds) / count;
    return new Measured(
        runs + 1,
        mean,
        squares + (runSeconds - seconds) * (runSeconds - mean),
        readBytes + ((double) hitBytes + missBytes - readBytes) / count,
        diskBytes + (missBytes - diskBytes) / count);
  }

  Measured orLonger(@Nullable Measured other) {
    return other != null && other.runs > runs ? other : this;
  }
}
