package dev.howdah.policy.ranking;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Finds the member of lowest goodness, and the least recently read among equals.
 *
 * <p>It is a binary heap on remembered keys. That suits a ranking in which, within one era, only an
 * access changes a block's goodness: the heap is rebuilt at its first use in each era.
 */
public final class ExactOrder<T extends Ranked> implements VictimOrder<T> {
  /** What the order needs of its ranking. */
  public interface Keys {
    long era(long nowMillis);

    double goodness(int slot, long nowMillis);

    /** Higher for a block that was read later. */
    long lastTurn(int slot);
  }

  private final Keys keys;
  private final List<T> heap = new ArrayList<>();
  private double[] goodness = new double[16];
  private long[] lastTurn = new long[16];
  private long era = Long.MIN_VALUE;

  public ExactOrder(Keys keys) {
    this.keys = keys;
  }

  @Override
  public void add(T member, long nowMillis) {
    if (heap.size() == goodness.length) {
      goodness = Arrays.copyOf(goodness, heap.size() * 3 / 2);
      lastTurn = Arrays.copyOf(lastTurn, goodness.length);
    }
    member.position = heap.size();
    heap.add(member);
    touch(member, nowMillis);
  }

  @Override
  public void remove(T member) {
    int at = member.position;
    int last = heap.size() - 1;
    swap(at, last);
    heap.remove(last);
    member.position = -1;
    if (at < last) {
      settle(at);
    }
  }

  @Override
  public void touch(T member, long nowMillis) {
    readKeys(member.position, nowMillis);
    settle(member.position);
  }

  @Override
  public T worst(long nowMillis) {
    if (era != keys.era(nowMillis)) {
      era = keys.era(nowMillis);
      for (int at = heap.size() - 1; at >= 0; at--) {
        readKeys(at, nowMillis);
        sink(at);
      }
    }
    return heap.get(0);
  }

  @Override
  public List<T> members() {
    return Collections.unmodifiableList(heap);
  }

  private void readKeys(int at, long nowMillis) {
    goodness[at] = keys.goodness(heap.get(at).slot, nowMillis);
    lastTurn[at] = keys.lastTurn(heap.get(at).slot);
  }

  private void settle(int from) {
    int at = from;
    while (at > 0 && isWorse(at, (at - 1) / 2)) {
      swap(at, (at - 1) / 2);
      at = (at - 1) / 2;
    }
    sink(at);
  }

  private void sink(int from) {
    for (int at = from, child; (child = 2 * at + 1) < heap.size(); at = child) {
      if (child + 1 < heap.size() && isWorse(child + 1, child)) {
        child++;
      }
      if (!isWorse(child, at)) {
        return;
      }
      swap(at, child);
    }
  }

  private boolean isWorse(int a, int b) {
    return goodness[a] < goodness[b] || (goodness[a] == goodness[b] && lastTurn[a] < lastTurn[b]);
  }

  private void swap(int a, int b) {
    Collections.swap(heap, a, b);
    heap.get(a).position = a;
    heap.get(b).position = b;
    double goodnessOfA = goodness[a];
    goodness[a] = goodness[b];
    goodness[b] = goodnessOfA;
    long turnOfA = lastTurn[a];
    lastTurn[a] = lastTurn[b];
    lastTurn[b] = turnOfA;
  }
}
