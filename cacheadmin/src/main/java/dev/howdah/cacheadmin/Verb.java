package dev.howdah.cacheadmin;

import java.io.IOException;
import java.util.List;

/** One of the verbs that Howdah adds. */
interface Verb {
  Usage usage();

  default Arguments parse(List<String> words) {
    return new Arguments(usage(), words);
  }

  /**
   * Does the work, and returns the exit status.
   *
   * @throws IllegalArgumentException if an argument is wrong
   */
  int run(Arguments arguments, Console console, Cluster cluster) throws IOException;
}
