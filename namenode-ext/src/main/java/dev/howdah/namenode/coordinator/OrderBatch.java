package dev.howdah.namenode.coordinator;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Orders;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Gathers the orders for one agent into messages, and keeps track of fills that were cancelled on
 * their way: the answer to such a fill is already out of date when it arrives.
 */
final class OrderBatch {
  private static final int MAX_ORDERS = 10_000;

  private final Consumer<Orders> sender;
  private final Orders.Builder evictions = Orders.newBuilder();
  private final Map<Long, Fill> fills = new LinkedHashMap<>();
  private final LongIntHashMap answersToIgnore = new LongIntHashMap();

  OrderBatch(Consumer<Orders> sender) {
    this.sender = sender;
  }

  void fill(Fill fill) {
    fills.put(fill.getBlockId(), fill);
    flushIfFull();
  }

  void evict(long blockId) {
    evictions.addEvict(blockId);
    flushIfFull();
  }

  void cancelFill(long blockId) {
    if (fills.remove(blockId) == null) {
      answersToIgnore.addTo(blockId, 1);
      evict(blockId);
    }
  }

  /** Takes an answer to a fill; false if that fill has been cancelled since. */
  boolean acceptAnswer(long blockId) {
    if (!answersToIgnore.containsKey(blockId)) {
      return true;
    }
    if (answersToIgnore.addTo(blockId, -1) == 0) {
      answersToIgnore.remove(blockId);
    }
    return false;
  }

  /** For when answers may have been lost. */
  void forgetCancellations() {
    answersToIgnore.clear();
  }

  void flush() {
    if (evictions.getEvictCount() > 0 || !fills.isEmpty()) {
      Orders orders = evictions.addAllFill(fills.values()).build();
      evictions.clear();
      fills.clear();
      sender.accept(orders);
    }
  }

  private void flushIfFull() {
    if (evictions.getEvictCount() + fills.size() >= MAX_ORDERS) {
      flush();
    }
  }
}
