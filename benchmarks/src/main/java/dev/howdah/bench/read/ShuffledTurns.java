package dev.howdah.bench.read;

import dev.howdah.bench.Samples;
import dev.howdah.bench.Turns;
import dev.howdah.bench.Turns.Measurement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/**
 * Turns that each have an order of their own. A slice is so short that its speed depends on the one
 * before it, and in a rotation each contender nearly always follows the same other.
 */
record ShuffledTurns<C, R>(List<Turns<C, R>> turns) {
  static <C, R> ShuffledTurns<C, R> take(
      List<C> contenders, int warmUpTurns, int measuredTurns, Measurement<C, R> measurement)
      throws IOException, InterruptedException {
    Random random = new Random(1);
    List<C> order = new ArrayList<>(contenders);
    List<Turns<C, R>> turns = new ArrayList<>();
    for (int turn = 0; turn < warmUpTurns + measuredTurns; turn++) {
      Collections.shuffle(order, random);
      turns.add(Turns.take(order, 0, 1, measurement));
    }
    return new ShuffledTurns<>(turns.subList(warmUpTurns, turns.size()));
  }

  List<R> results(C contender) {
    return turns.stream().map(turn -> turn.results(contender).get(0)).toList();
  }

  Samples samples(C contender, ToDoubleFunction<R> quantity) {
    return Samples.of(results(contender).stream().mapToDouble(quantity));
  }

  /** The contender's quantity over the baseline's, turn by turn. */
  Samples ratio(C contender, C baseline, ToDoubleFunction<R> quantity) {
    return samples(contender, quantity).over(samples(baseline, quantity));
  }
}
