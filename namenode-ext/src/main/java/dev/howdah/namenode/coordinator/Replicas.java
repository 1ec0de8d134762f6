package dev.howdah.namenode.coordinator;

import java.util.List;

/**
 * Where HDFS keeps one block.
 *
 * @param nodes the UUIDs of its DataNodes
 */
public record Replicas(long blockId, long bytes, List<String> nodes) {}
