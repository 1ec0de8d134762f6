package dev.howdah.policy;

/** The tiers that a node can have, the fastest first. */
public enum TierKind {
  DRAM,
  PMEM,
  SSD,
  /** The idle DRAM of other nodes. It comes last, to take what all of a node's own refuse. */
  BORROWED
}
