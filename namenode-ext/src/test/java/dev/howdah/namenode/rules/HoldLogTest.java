package dev.howdah.namenode.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HoldLogTest {
  private final HoldLog log = new HoldLog();

  @Test
  void evictionOfAPartIsRememberedForAsLongAsTheHoldAroundIt() {
    HoldOrder table = order("/w/t", true, 1, 100);
    HoldOrder part = order("/w/t/day=1", false, 2, 2);
    List.of(order("/w/t/day=2", true, 1, 500), table, part, order("/w/t2", false, 3, 3))
        .forEach(log::add);

    log.prune(0, 50);
    assertThat(log.orders()).containsExactly(table, part);
    assertThat(log.overruling(table)).containsExactly(part);
    log.prune(0, 100);
    assertThat(log.orders()).isEmpty();
  }

  @Test
  void switchOffEndsTheOrdersBeforeIt() {
    HoldOrder later = order("/b", true, 11, 100);
    List.of(order("/a", true, 9, 100), later).forEach(log::add);
    log.prune(10, 12);
    assertThat(log.orders()).containsExactly(later);
  }

  @Test
  void floodOfOwnersOrdersPushesOutNobodyElses() {
    HoldOrder operators = order("/op", true, 1, 10);
    HoldOrder neighbours = new HoldOrder("/user/bob", true, "bob", true, 1, 10);
    log.add(operators);
    log.add(neighbours);
    for (int i = 0; i < 2 * HoldLog.MAX_ORDERS; i++) {
      log.add(new HoldOrder("/user/eve/" + i, true, "eve", true, 1, 100 + i));
    }
    log.prune(0, 2);
    assertThat(log.orders()).hasSize(HoldLog.MAX_ORDERS).startsWith(operators, neighbours);
  }

  private static HoldOrder order(String path, boolean warm, long atMillis, long untilMillis) {
    return new HoldOrder(path, warm, "hdfs", false, atMillis, untilMillis);
  }
}
