package dev.howdah.base;

import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.VersionInfo;

/** What one daemon has installed and configured, as it tells the coordinator. */
public record Install(String howdahVersion, String hadoopVersion, List<String> siteProblems) {
  public static Install of(Configuration site) {
    String version = Install.class.getPackage().getImplementationVersion();
    return new Install(
        version == null ? "unknown" : version,
        VersionInfo.getVersion(),
        Stream.concat(SiteKeys.badValues(site).stream(), SiteKeys.unknownKeys(site).stream())
            .toList());
  }

  /** Also with what keeps this host from holding its tiers. */
  public static Install ofDataNode(Configuration site) {
    Install install = of(site);
    List<String> host =
        SiteKeys.badValues(site).isEmpty() ? Host.local().problems(site) : List.of();
    return new Install(
        install.howdahVersion,
        install.hadoopVersion,
        Stream.concat(install.siteProblems.stream(), host.stream()).toList());
  }
}
