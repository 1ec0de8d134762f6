package dev.howdah.policy;

/** The tiers that a node can have, the fastest first. */
public enum TierKind {
  DRAM,
  PMEM,
  SSD
}
