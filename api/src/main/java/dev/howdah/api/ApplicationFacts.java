package dev.howdah.api;

import org.jspecify.annotations.Nullable;

/**
 * A recurring application, with the names of {@code GET v1/applications}.
 *
 * @param affinity what its latest run has, or its next would
 * @param source {@code rule}, {@code learned} or {@code default}
 * @param learned whether or not it is in use; null unless its interval is narrow
 * @param learnedLow with {@code learnedHigh}, the 95% confidence interval, even while it is too
 *     wide
 * @param learnedFrom {@code reads} or {@code runs}
 * @param notLearnedBecause a word such as {@code too-few-samples}
 * @param hitBytes since the NameNode started, as are the two after it
 */
public record ApplicationFacts(
    String name,
    double affinity,
    String source,
    @Nullable Double learned,
    @Nullable Double learnedLow,
    @Nullable Double learnedHigh,
    @Nullable String learnedFrom,
    @Nullable String notLearnedBecause,
    long timedHits,
    long timedMisses,
    long timedRuns,
    long runs,
    long hitBytes,
    long missBytes,
    double taskSecondsSaved) {}
