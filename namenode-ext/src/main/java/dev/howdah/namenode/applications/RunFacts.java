package dev.howdah.namenode.applications;

import java.util.Map;

/**
 * One YARN application, with the names of {@code GET v1/applications/ID}.
 *
 * @param missBytesByVerdict by what became of the offer that followed each miss
 */
public record RunFacts(
    String id,
    String name,
    String user,
    String queue,
    String type,
    double affinity,
    String source,
    long hitBytes,
    long missBytes,
    Map<String, Long> missBytesByVerdict,
    ApplicationFacts recurring) {}
