package dev.howdah.namenode.store;

import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * An order to disable the cluster or one node, which holds whether or not it can be stored yet.
 *
 * @param node null for the whole cluster
 * @param at as {@link Instant} prints it
 * @param knownVersion of the stored policy, as last read when the order was given
 */
public record SwitchOff(@Nullable String node, String by, String at, long knownVersion) {
  Policy applyTo(Policy policy) {
    return node == null ? policy.withMode(Mode.DISABLED) : policy.withNode(node, true);
  }
}
