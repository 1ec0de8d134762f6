package dev.howdah.it.simulation;

import dev.howdah.link.Peer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** One direction of a stream, as its sender sees it. */
final class Pipe<T> implements Peer<T> {
  static final int WIDEST_WINDOW = 16;

  private static final double GARBLED_SHARE = 0.02;

  private final World world;
  private final Weather garbledIn;
  private final LongSupplier cutUntilMillis;
  private final Consumer<T> receiver;
  private final Runnable hangUp;
  private final int window;
  private final List<T> underWay = new ArrayList<>();
  private boolean begun;
  private boolean ended;
  private boolean moving;

  Pipe(
      World world,
      Weather garbledIn,
      LongSupplier cutUntilMillis,
      Consumer<T> receiver,
      Runnable hangUp) {
    this.world = world;
    this.garbledIn = garbledIn;
    this.cutUntilMillis = cutUntilMillis;
    this.receiver = receiver;
    this.hangUp = hangUp;
    window = 1 + world.below(WIDEST_WINDOW);
  }

  @Override
  public boolean isReady() {
    return !ended && underWay.size() < window;
  }

  @Override
  public void send(T message) {
    if (!ended) {
      underWay.add(message);
      move();
    }
  }

  @Override
  public void close(String reason) {
    hangUp.run();
  }

  /** What was sent before may still arrive. */
  void end() {
    ended = true;
  }

  boolean hasEnded() {
    return ended;
  }

  int heldMessages() {
    return underWay.size();
  }

  void discard() {
    underWay.clear();
  }

  private void move() {
    if (!moving && !underWay.isEmpty()) {
      moving = true;
      long lateMillis = world.lateness(world.mishap(Weather.LATE, 0.03) ? 4000 : 40);
      world.after(1 + lateMillis, this::arrive);
    }
  }

  private void arrive() {
    if (cutUntilMillis.getAsLong() > world.nowMillis() && !underWay.isEmpty()) {
      world.after(1000, this::arrive);
      return;
    }
    moving = false;
    if (!underWay.isEmpty()) {
      deliver(underWay.remove(0));
      move();
    }
  }

  private void deliver(T message) {
    // A stream whose Hello is lost has never opened.
    boolean spared = !begun && garbledIn == Weather.GARBLED_REPORTS;
    begun = true;
    if (!spared && world.mishap(garbledIn, GARBLED_SHARE)) {
      world.count("messages lost");
    } else if (!spared && !underWay.isEmpty() && world.mishap(garbledIn, GARBLED_SHARE)) {
      world.count("messages overtaken");
      underWay.add(1 + world.below(underWay.size()), message);
    } else {
      if (world.mishap(garbledIn, GARBLED_SHARE)) {
        world.count("messages repeated");
        world.after(world.lateness(3000), () -> send(message));
      }
      receiver.accept(message);
    }
  }
}
