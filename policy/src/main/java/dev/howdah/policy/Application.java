package dev.howdah.policy;

/** What YARN knows of an application; the policy's rules match on these. */
public record Application(String name, String user, String queue, String type) {}
