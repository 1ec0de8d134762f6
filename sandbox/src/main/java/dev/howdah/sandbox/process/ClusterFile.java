package dev.howdah.sandbox.process;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The contents of {@code cluster.json}, which scripts read. It is there while the cluster is ready.
 *
 * @param http the NameNode's base URL
 * @param yarn the ResourceManager's base URL, if there is one
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ClusterFile(
    int version,
    URI hdfs,
    URI http,
    @Nullable URI yarn,
    String zookeeper,
    List<String> workers,
    List<String> tierFolders,
    long pid) {
  static final int VERSION = 1;
}
