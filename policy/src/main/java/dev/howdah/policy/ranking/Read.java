package dev.howdah.policy.ranking;

/**
 * One access to a block.
 *
 * @param chargeBytes the room that a copy of the block takes
 * @param share the part of the block that was read, from 0 to 1
 * @param affinity that of the reader's application, from 0 to 1
 * @param application a small number that is the same for all runs of a recurring application, from
 *     {@link #UNKNOWN_APPLICATION} up to but not including {@link #MAX_APPLICATIONS}
 */
public record Read(long blockId, long chargeBytes, double share, double affinity, int application) {
  public static final int UNKNOWN_APPLICATION = 0;
  public static final int MAX_APPLICATIONS = 4096;
}
