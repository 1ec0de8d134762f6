package dev.howdah.namenode.locations;

import dev.howdah.policy.CacheRule;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Notices calls that change what a rule covers. Any thread may call, and none waits. */
public final class RuleTreeChanges {
  /** Each has its paths in its first two arguments. */
  private static final Set<String> CHANGES =
      Set.of("addBlock", "complete", "rename", "rename2", "delete", "concat", "truncate");

  private final AtomicBoolean changed = new AtomicBoolean();

  /** Takes a call of the client protocol that has succeeded. */
  public void onCall(String method, Object[] arguments, List<CacheRule> rules) {
    if (rules.isEmpty() || changed.get() || !CHANGES.contains(method)) {
      return;
    }
    for (int i = 0; i < 2; i++) {
      if (arguments[i] instanceof String path
          && rules.stream().anyMatch(rule -> rule.path().covers(path))) {
        changed.set(true);
      }
    }
  }

  /** Whether there has been one since the last call. */
  public boolean take() {
    return changed.getAndSet(false);
  }
}
