package dev.howdah.policy;

/** The share of its runtime that an application saves when all its input is cached. */
public record Affinity(double share) {
  public Affinity {
    if (Double.isNaN(share) || share < 0 || share > 1) {
      throw new IllegalArgumentException("an affinity must be from 0 to 1, but is " + share);
    }
  }
}
