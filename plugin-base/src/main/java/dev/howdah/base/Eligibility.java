package dev.howdah.base;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation.AuthenticationMethod;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.util.VersionUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a plugin may run in this daemon. If not, the daemon runs as stock. */
public final class Eligibility {
  private static final Logger LOG = LoggerFactory.getLogger(Eligibility.class);
  private static final String OLDEST_HADOOP = "3.3.6";
  private static final String FIRST_UNKNOWN_HADOOP = "3.6.0-SNAPSHOT";

  private Eligibility() {}

  /** Returns and logs why Howdah must stay off here; also warns of misspelt keys. */
  public static Optional<String> reasonToStayOff(Configuration site) {
    SiteKeys.unknownKeys(site).forEach(LOG::warn);
    Optional<String> reason = reasonToStayOff(site, VersionInfo.getVersion());
    reason.ifPresent(why -> LOG.warn("Howdah is off, and this daemon runs as stock: {}", why));
    return reason;
  }

  static Optional<String> reasonToStayOff(Configuration site, String hadoopVersion) {
    List<String> reasons = new ArrayList<>(SiteKeys.badValues(site));
    if (SecurityUtil.getAuthenticationMethod(site) != AuthenticationMethod.SIMPLE) {
      reasons.add(
          "the cluster uses Kerberos (hadoop.security.authentication), and Howdah's link between"
              + " daemons cannot authenticate");
    }
    if (VersionUtil.compareVersions(hadoopVersion, OLDEST_HADOOP) < 0
        || VersionUtil.compareVersions(hadoopVersion, FIRST_UNKNOWN_HADOOP) >= 0) {
      reasons.add("Hadoop " + hadoopVersion + " is not one of " + OLDEST_HADOOP + " to 3.5");
    }
    return reasons.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", reasons));
  }
}
