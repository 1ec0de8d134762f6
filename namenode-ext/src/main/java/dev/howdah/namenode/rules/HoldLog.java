package dev.howdah.namenode.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The orders that still have an effect, the oldest first. For a file, the last that covers it
 * counts.
 */
final class HoldLog {
  /** Beyond these, the user who has most loses the order that ends soonest. Owners go first. */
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
    while (orders.size() > MAX_ORDERS || charactersOf(orders) > MAX_CHARACTERS) {
      HoldOrder least =
          Collections.min(ofTheHeaviestUser(), Comparator.comparingLong(HoldOrder::untilMillis));
      int place = orders.indexOf(least);
      orders.remove(place);
      if (least.untilMillis() <= nowMillis) {
        // Without it, these would come back over the part that it took out of them.
        orders.subList(0, place).removeIf(earlier -> earlier.covers(least.path()));
      }
    }
  }

  void remove(HoldOrder order) {
    orders.remove(order);
  }

  /** Those that came after the given one, and overrule some or all of it. */
  List<HoldOrder> overruling(HoldOrder order) {
    return orders.subList(orders.indexOf(order) + 1, orders.size()).stream()
        .filter(later -> order.overlaps(later.path()))
        .toList();
  }

  /** The orders of an owner, if any has one. */
  private List<HoldOrder> ofTheHeaviestUser() {
    boolean ofOwners = orders.stream().anyMatch(HoldOrder::byOwner);
    return Collections.max(
        orders.stream()
            .filter(order -> order.byOwner() == ofOwners)
            .collect(Collectors.groupingBy(HoldOrder::user))
            .values(),
        Comparator.comparingDouble(
            own -> (double) own.size() / MAX_ORDERS + (double) charactersOf(own) / MAX_CHARACTERS));
  }

  private static int charactersOf(List<HoldOrder> some) {
    return some.stream().mapToInt(order -> order.path().length() + order.user().length()).sum();
  }
}
