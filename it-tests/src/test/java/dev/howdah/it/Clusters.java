package dev.howdah.it;

import dev.howdah.sandbox.ClusterOptions;

/** The options from which tests make their clusters. */
final class Clusters {
  /**
   * For a test that counts on its copies to stay. A host that pages out idle memory, as some
   * virtual machines do, may take resident ones at any moment.
   */
  static final ClusterOptions STEADY =
      ClusterOptions.DEFAULT.withSiteKey("howdah.tier.dram.kind", "copied");

  private Clusters() {}
}
