package dev.howdah.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobTest {
  @Test
  void agreesWithARegularExpression() {
    Random random = new Random(1);
    int matches = 0;
    for (int i = 0; i < 20_000; i++) {
      String pattern = "a" + text(random, "ab*?");
      String text = "a" + text(random, "ab");
      boolean expected = text.matches(pattern.replace("?", ".").replace("*", ".*"));
      assertThat(new Glob(pattern).matches(text)).as("%s on %s", pattern, text).isEqualTo(expected);
      matches += expected ? 1 : 0;
    }
    assertThat(matches).isBetween(1000, 19_000);
  }

  @Test
  void otherCharactersAndEscapedWildcardsAreLiteral() {
    assertThat(new Glob("select (a.b) \\* [x]").matches("select (a.b) * [x]")).isTrue();
    assertThat(new Glob("a\\*").matches("ab")).isFalse();
    assertThat(new Glob("?").matches("🐘")).isTrue();
  }

  @Test
  void pathPatternCoversAFolderAndOnlyTwoStarsCrossASlash() {
    assertThat(new Glob("/hbase").covers("/hbase/data/t")).isTrue();
    assertThat(new Glob("/hbase/**").covers("/hbase/data/t")).isTrue();
    assertThat(new Glob("/hbase").covers("/hbase2/t")).isFalse();
    assertThat(new Glob("/user/*/tmp").covers("/user/a/tmp/x")).isTrue();
    assertThat(new Glob("/user/*/tmp").covers("/user/a/b/tmp/x")).isFalse();
    assertThat(new Glob("**/.staging").covers("/tmp/a/.staging/job/job.jar")).isTrue();
    assertThat(new Glob("/").covers("/any/file")).isTrue();
  }

  @Test
  void patternThatWouldMakeABacktrackerRunForEverEnds() {
    assertThat(new Glob("*a".repeat(200) + "b").matches("a".repeat(2000))).isFalse();
  }

  private static String text(Random random, String alphabet) {
    return random
        .ints(random.nextInt(6), 0, alphabet.length())
        .mapToObj(at -> alphabet.substring(at, at + 1))
        .collect(Collectors.joining());
  }
}
