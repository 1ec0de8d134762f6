package dev.howdah.base.host;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One reading of a kernel's file that has a name and a number on each line. */
public record KernelCounters(Path file, List<String> lines) {
  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  public static KernelCounters in(Path file) throws IOException {
    return new KernelCounters(file, Files.readAllLines(file));
  }

  /** A file of one number, or of {@code max} for no limit. */
  static long only(Path file) throws IOException {
    String text = Files.readString(file).trim();
    return text.equals("max") ? Long.MAX_VALUE : number(text, file);
  }

  public long get(String name) throws IOException {
    List<String> values = valuesOf(name);
    if (values.isEmpty()) {
      throw new IOException(file + " has no line for " + name);
    }
    return number(values.get(0), file);
  }

  /** Over all the lines with that name, of which there may be none. */
  public long sum(String name) throws IOException {
    long sum = 0;
    for (String value : valuesOf(name)) {
      sum += number(value, file);
    }
    return sum;
  }

  /** Over all the lines whose names start so. */
  public long sumOfAll(String prefix) throws IOException {
    long sum = 0;
    for (String line : lines) {
      if (line.startsWith(prefix)) {
        sum += number(WORDS.splitToList(line).get(1), file);
      }
    }
    return sum;
  }

  private List<String> valuesOf(String name) {
    return lines.stream()
        .filter(line -> line.contains(name))
        .map(WORDS::splitToList)
        .filter(words -> words.size() > 1 && words.get(0).equals(name))
        .map(words -> words.get(1))
        .toList();
  }

  private static long number(String text, Path file) throws IOException {
    Long number = Longs.tryParse(text);
    if (number == null) {
      throw new IOException(file + " has \"" + text + "\" where a number should be");
    }
    return number;
  }
}
