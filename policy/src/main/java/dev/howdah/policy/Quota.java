package dev.howdah.policy;

/**
 * The share of all tiers that belongs to some applications. Others cannot take it from them, and
 * they keep more only while nobody else wants the room.
 */
public record Quota(ApplicationMatch match, double share) {
  public static final int MAX_QUOTAS = 32;
}
