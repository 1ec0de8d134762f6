package dev.howdah.policy;

/** What YARN knows of an application; the policy's rules match on these. */
public record Application(String name, String user, String queue, String type) {
  /** Stands for an HDFS client that runs outside YARN. */
  public static Application ofUser(String user) {
    return new Application("", user, "", "");
  }
}
