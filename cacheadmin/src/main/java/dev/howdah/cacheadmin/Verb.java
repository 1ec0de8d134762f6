package dev.howdah.cacheadmin;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;

/** One of the verbs that Howdah adds. */
interface Verb {
  /** With its dash: {@code -status}. */
  String name();

  /** What follows the name, such as {@code NAME VALUE}, one word for each argument. */
  List<String> parameters();

  String description();

  /**
   * Does the work.
   *
   * @throws IllegalArgumentException if an argument is wrong
   */
  void run(List<String> arguments, boolean json, RestClient nameNode, PrintStream out)
      throws IOException;
}
