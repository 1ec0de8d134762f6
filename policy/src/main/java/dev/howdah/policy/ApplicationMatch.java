package dev.howdah.policy;

/** Selects the applications that match all four patterns. */
public record ApplicationMatch(Glob name, Glob user, Glob queue, Glob type) {
  public static final ApplicationMatch ANY =
      new ApplicationMatch(Glob.ANY, Glob.ANY, Glob.ANY, Glob.ANY);

  public boolean matches(Application application) {
    return name.matches(application.name())
        && user.matches(application.user())
        && queue.matches(application.queue())
        && type.matches(application.type());
  }
}
