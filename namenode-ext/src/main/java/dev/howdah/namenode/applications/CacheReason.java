package dev.howdah.namenode.applications;

import dev.howdah.policy.cache.Verdict;
import org.jspecify.annotations.Nullable;

/** Why a block is cached or not, or why a read missed, and what an operator can do about it. */
public enum CacheReason {
  CACHED("It is cached.", null),
  FILLING("It has been admitted, and is being filled.", null),
  NOT_ACTIVE("Howdah caches only in mode active.", "Run hdfs cacheadmin -setMode active."),
  EXCLUDED(
      "The policy excludes the file or its reader.",
      "If it should be cached, take the rule out of the policy's exclude list."),
  STAGING("They were of a job's staging files, which are seldom read twice.", null),
  KEPT_OUT(
      "It was evicted by order, and is kept out for a time.",
      "Wait, or run hdfs cacheadmin -warm on it."),
  NO_TIER(
      "The node that served the read had no tier that admitted blocks.",
      "Run hdfs cacheadmin -doctor to see which nodes have no working tier."),
  NOT_READ(
      "No read of it has been counted lately.", "Read it, or run hdfs cacheadmin -warm on it."),
  FIRST_READ(
      "The blocks were not cached yet, and these reads had them admitted.",
      "Run it again. To have new input cached beforehand, use hdfs cacheadmin -warm or -addRule."),
  NOT_YET_FILLED(
      "The blocks had been admitted, but these reads began before the copies were filled.",
      "Run it again. To have new input cached beforehand, use hdfs cacheadmin -warm or -addRule."),
  CACHED_ELSEWHERE(
      "The blocks were cached on other nodes, and the readers stayed with a nearer replica. They do when the copy is in another zone or behind a busy link, when their own disk is as fast, or when they opened the file before it was cached.",
      null),
  CACHED_IN_PART(
      "The blocks were cached in part, and these reads needed other parts.",
      "Parts that are read often are added. To cache all of a file, run hdfs cacheadmin -warm on it."),
  SHORT_CIRCUIT(
      "The readers took their own node's replica by short circuit, and the copies were on other nodes or in slower tiers.",
      null),
  EVICTED(
      "It was admitted, but has no copy now: it was evicted, or its fill failed.",
      "Read it again. If this keeps happening, see hdfs cacheadmin -sizing and -doctor."),
  READ_TOO_LITTLE(
      "Reads covered less than half of the block.",
      "If it should be cached all the same, run hdfs cacheadmin -warm on it."),
  TOO_LARGE(
      "The block is larger than the tier.",
      "Raise the tier's capacity, or write the file with smaller blocks."),
  OUTRANKED(
      "When it was last read, the room was taken by copies that were at least as good.",
      "Raise its reader's affinity with hdfs cacheadmin -setAffinity, keep it with -addRule, or add capacity; -sizing predicts the gain."),
  HELD(
      "The room was taken by copies that are pinned, warmed or kept by a rule, which no read replaces.",
      "Give up some of what hdfs cacheadmin -listDirectives and -listRules show, or add capacity."),
  RESERVED(
      "The room belonged to other tenants, who were within their quotas.",
      "Give its reader a quota or a larger one, lower the others', or add capacity."),
  OVER_QUOTA("The reader was beyond its quota.", "Raise its share in the policy's quotas."),
  MAKING_ROOM(
      "The block takes the room of very many small copies, which leave a few at a time.",
      "Read it again."),
  UNTRACKED(
      "The coordinator's limit on tracked blocks was reached.",
      "Raise howdah.coordinator.max-blocks, and restart the NameNode.");

  private final String explanation;
  private final @Nullable String remedy;

  CacheReason(String explanation, @Nullable String remedy) {
    this.explanation = explanation;
    this.remedy = remedy;
  }

  /** For a miss whose offer got this verdict. */
  public static CacheReason of(Verdict verdict) {
    return switch (verdict) {
      case ADMITTED -> FIRST_READ;
      case ALREADY_CACHED -> CACHED_ELSEWHERE;
      case NO_TIER -> NO_TIER;
      case READ_TOO_LITTLE -> READ_TOO_LITTLE;
      case TOO_LARGE -> TOO_LARGE;
      case OUTRANKED -> OUTRANKED;
      case HELD -> HELD;
      case RESERVED -> RESERVED;
      case OVER_QUOTA -> OVER_QUOTA;
      case EXCLUDED -> EXCLUDED;
      case MAKING_ROOM -> MAKING_ROOM;
      case UNTRACKED -> UNTRACKED;
    };
  }

  /** That of the offer which followed a miss of this reason. */
  Verdict verdict() {
    return switch (this) {
      case FIRST_READ -> Verdict.ADMITTED;
      case NOT_YET_FILLED, CACHED_ELSEWHERE, CACHED_IN_PART, SHORT_CIRCUIT ->
          Verdict.ALREADY_CACHED;
      case NOT_ACTIVE -> Verdict.NO_TIER;
      case STAGING, KEPT_OUT -> Verdict.EXCLUDED;
      default -> Verdict.valueOf(name());
    };
  }

  public String explanation() {
    return explanation;
  }

  public @Nullable String remedy() {
    return remedy;
  }
}
