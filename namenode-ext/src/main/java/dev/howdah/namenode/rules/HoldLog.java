package dev.howdah.namenode.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The orders that still have an effect, the oldest first. For a file, the last that covers it
 * counts.
 */
final class HoldLog {
  /** Beyond these the orders that end soonest are forgotten, those of owners first. */
  static final int MAX_ORDERS = 1000;

  /** JSON takes up to six bytes for one, and ZooKeeper takes 1 MiB. */
  private static final int MAX_CHARACTERS = 128 << 10;

  private final List<HoldOrder> orders = new ArrayList<>();

  List<HoldOrder> orders() {
    return List.copyOf(orders);
  }

  void add(HoldOrder order) {
    orders.removeIf(earlier -> order.covers(earlier.path()));
    orders.add(order);
  }

  /**
   * Drops those that have run out, or came before a switch-off. One that has run out stays while it
   * takes a part out of an earlier one.
   */
  void prune(long switchedOffMillis, long nowMillis) {
    List<HoldOrder> kept = new ArrayList<>();
    for (HoldOrder order : orders) {
      if (order.atMillis() > switchedOffMillis
          && (order.untilMillis() > nowMillis
              || kept.stream().anyMatch(earlier -> earlier.covers(order.path())))) {
        kept.add(order);
      }
    }
    orders.clear();
    orders.addAll(kept);
    int characters = orders.stream().mapToInt(HoldLog::charactersOf).sum();
    while (orders.size() > MAX_ORDERS || characters > MAX_CHARACTERS) {
      HoldOrder least =
          Collections.min(
              orders,
              Comparator.<HoldOrder, Boolean>comparing(order -> !order.byOwner())
                  .thenComparingLong(HoldOrder::untilMillis));
      orders.remove(least);
      characters -= charactersOf(least);
    }
  }

  /** Those that came after the given one, and overrule some or all of it. */
  List<HoldOrder> overruling(HoldOrder order) {
    return orders.subList(orders.indexOf(order) + 1, orders.size()).stream()
        .filter(later -> order.covers(later.path()) || later.covers(order.path()))
        .toList();
  }

  private static int charactersOf(HoldOrder order) {
    return order.path().length() + order.user().length();
  }
}
