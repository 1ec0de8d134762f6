package dev.howdah.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * What contenders measured when they took turns.
 *
 * @param <C> names a contender
 * @param <R> the result of one measurement
 */
public final class Turns<C, R> {
  /** Measures one contender once. */
  public interface Measurement<C, R> {
    R take(C contender) throws IOException, InterruptedException;
  }

  private final Map<C, List<R>> results = new LinkedHashMap<>();

  private Turns() {}

  /** Each turn starts with the next contender, so that none always runs first. */
  public static <C, R> Turns<C, R> take(
      List<C> contenders, int warmUpTurns, int measuredTurns, Measurement<C, R> measurement)
      throws IOException, InterruptedException {
    return run(
        contenders,
        order -> Collections.rotate(order, -1),
        warmUpTurns,
        measuredTurns,
        measurement);
  }

  /**
   * For work so short that its speed depends on what ran before it. In a rotation each contender
   * nearly always follows the same other.
   */
  public static <C, R> Turns<C, R> takeShuffled(
      List<C> contenders, int warmUpTurns, int measuredTurns, Measurement<C, R> measurement)
      throws IOException, InterruptedException {
    Random random = new Random(1);
    return run(
        contenders,
        order -> Collections.shuffle(order, random),
        warmUpTurns,
        measuredTurns,
        measurement);
  }

  /** Gives each contender all its turns in a row, for work whose rhythm is part of the question. */
  public static <C, R> Turns<C, R> takeInARow(
      List<C> contenders, int warmUpTurns, int measuredTurns, Measurement<C, R> measurement)
      throws IOException, InterruptedException {
    Turns<C, R> turns = new Turns<>();
    for (C contender : contenders) {
      turns.results.putAll(
          take(List.of(contender), warmUpTurns, measuredTurns, measurement).results);
    }
    return turns;
  }

  private static <C, R> Turns<C, R> run(
      List<C> contenders,
      Consumer<List<C>> reorder,
      int warmUpTurns,
      int measuredTurns,
      Measurement<C, R> measurement)
      throws IOException, InterruptedException {
    Turns<C, R> turns = new Turns<>();
    List<C> order = new ArrayList<>(contenders);
    for (int turn = 0; turn < warmUpTurns + measuredTurns; turn++) {
      for (C contender : order) {
        R result = measurement.take(contender);
        if (turn >= warmUpTurns) {
          turns.results.computeIfAbsent(contender, unused -> new ArrayList<>()).add(result);
        }
      }
      reorder.accept(order);
    }
    return turns;
  }

  /** Those after the warm-up. */
  public List<R> results(C contender) {
    return List.copyOf(
        Objects.requireNonNull(results.get(contender), "that contender took no turn"));
  }

  public Samples samples(C contender, ToDoubleFunction<R> quantity) {
    return Samples.of(results(contender).stream().mapToDouble(quantity));
  }

  /** The contender's quantity over the baseline's, turn by turn. */
  public Samples ratio(C contender, C baseline, ToDoubleFunction<R> quantity) {
    return samples(contender, quantity).over(samples(baseline, quantity));
  }
}
