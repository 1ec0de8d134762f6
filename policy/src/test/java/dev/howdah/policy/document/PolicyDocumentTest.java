package dev.howdah.policy.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.howdah.policy.Affinity;
import dev.howdah.policy.Application;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.document.InvalidPolicyException.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyDocumentTest {
  private static final String CLEAN =
      """
      mode: active
      window: 90m
      affinity:
        default: 0.3
        rules:
          - { name: "grép-*", user: alice, affinity: 0.638 }
          - { queue: root.adhoc, affinity: 0.1 }
      scheduling:
        cacheSkips: 3
        resetSkips: any-local
      steering:
        reads: false
      exclude:
        - { path: "/hbase/**" }
        - { user: backup }
      quotas:
        - { queue: root.etl, share: 0.75 }
      limits:
        - { tier: dram, node: "rack7-*", capacity: 8g }
      """;

  @Test
  void firstMatchingRuleWins() throws Exception {
    Policy policy = read(CLEAN);
    assertThat(policy.window()).isEqualTo(Duration.ofMinutes(90));
    assertThat(policy.affinities().ruleFor(new Application("grép-1", "alice", "root.adhoc", "T")))
        .contains(new Affinity(0.638));
    assertThat(policy.affinities().ruleFor(new Application("grép-1", "bob", "root.adhoc", "T")))
        .contains(new Affinity(0.1));
    assertThat(policy.affinities().ruleFor(new Application("x", "bob", "root.b", "T"))).isEmpty();
  }

  @Test
  void fieldsLeftOutTakeTheirDefaultsButTheModeStays() throws Exception {
    assertThat(PolicyDocument.read("{}".getBytes(UTF_8), Mode.DISABLED))
        .isEqualTo(Policy.DEFAULT.withMode(Mode.DISABLED));
    assertThat(read("affinity:\n  rules:\nscheduling:\n")).isEqualTo(Policy.DEFAULT);
  }

  static Stream<byte[]> asPeopleSaveIt() throws Exception {
    String json = PolicyWriter.toJson(read(CLEAN));
    return Stream.concat(
        Stream.of(CLEAN.getBytes(UTF_16)),
        Stream.of(
                CLEAN.replace("\n", "\r\n"),
                "\ufeff" + CLEAN,
                "---\n# note\n" + CLEAN.replace("\n", "  \n\n"),
                CLEAN.strip(),
                CLEAN.replace("8g", "8 GiB"),
                CLEAN.replace("90m", "90 min"),
                CLEAN.replace("90m", "PT1H30M"),
                CLEAN.replace("90m", "1.5H"),
                CLEAN.replace("90m", "1h 30m"),
                CLEAN.replace("active", "Active").replace("any-local", "ANY_LOCAL"),
                CLEAN.replace("false", "No").replace("0.3", "\".3\""),
                json,
                "\ufeff" + json.replace("  ", "\t").replace("\n", "\r\n"),
                json.replaceAll("\\s", ""))
            .map(text -> text.getBytes(UTF_8)));
  }

  @ParameterizedTest(name = "variant {index}")
  @MethodSource("asPeopleSaveIt")
  void variantsEqualTheCleanDocument(byte[] document) throws Exception {
    assertThat(PolicyDocument.read(document, Mode.OBSERVE)).isEqualTo(read(CLEAN));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          active         | on               | mode                       | 1  | observe, active
          90m            | 90               | window                     | 2  | with a unit
          90m            | 0s               | window                     | 2  | from 1s to 30d
          90m            | [1]              | window                     | 2  | single value
          window         | windw            | windw                      | 2  | did you mean window?
          window: 90m    | mode: active     | mode                       | 2  | also given on line 1
          0.3            | .nan             | affinity.default           | 4  | from 0 to 1
          0.638          | 1.5              | affinity.rules[0].affinity | 6  | from 0 to 1
          ', affinity: 0.1' | ''            | affinity.rules[1].affinity | 7  | needs a value
          user: alice    | 'user: '         | affinity.rules[0].user     | 6  | needs a value
          cacheSkips: 3  | cacheSkips: -1   | scheduling.cacheSkips      | 9  | auto or a whole
          reads: false   | - reads          | steering                   | 12 | mapping
          /hbase/**      | hdfs://a/hbase   | exclude[0].path            | 14 | starts with /
          user: backup   | 'path: /a, user: b' | exclude[1].path         | 15 | alone
          user: backup   | ''               | exclude[1]                 | 15 | needs a value
          0.75 }         | '0.75 }\\n  - { user: a, share: 0.5 }' | quotas | 16 | more than 1
          8g             | 8 blocks         | limits[0].capacity         | 19 | such as 512m
          """)
  void faultNamesItsFieldLineAndRemedy(
      String good, String bad, String field, int line, String remedy) {
    assertThat(faults(CLEAN.replace(good, bad.translateEscapes())))
        .singleElement()
        .satisfies(
            fault -> {
              assertThat(fault.field()).isEqualTo(field);
              assertThat(fault.line()).isEqualTo(line);
              assertThat(fault.message()).contains(remedy);
            });
  }

  @Test
  void allFaultsAreToldAtOnce() {
    assertThat(faults("mode: x\nwindow: y\nz: 1")).map(Fault::line).containsExactly(1, 2, 3);
  }

  @Test
  void excessAndAmbiguityAreRefused() {
    assertThat(faults("#".repeat(PolicyDocument.MAX_BYTES + 1)).toString()).contains("512 KiB");
    assertThat(faults("[".repeat(400_000)).toString()).contains("nested");
    assertThat(faults("a: &a [x, x]\nb: &b [*a, *a]").toString()).contains("aliases");
    assertThat(faults("# nothing\n").toString()).contains("empty");
    assertThat(faults("mode: active\n---\nmode: observe").toString()).contains("single document");
    assertThatThrownBy(() -> PolicyDocument.read(CLEAN.getBytes(ISO_8859_1), Mode.OBSERVE))
        .hasMessageContaining("UTF-8");
  }

  @Test
  void mangledDocumentIsRefusedOrSurvivesBeingWritten() throws Exception {
    Random random = new Random(7);
    String noise = "{}[]:,-*&!|>'\"\\%@#\t\n 09aé\u0085\u2028\u007f";
    int accepted = 0;
    for (int i = 0; i < 5000; i++) {
      StringBuilder text = new StringBuilder(CLEAN);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        char inserted = noise.charAt(random.nextInt(noise.length()));
        text.replace(at, at + random.nextInt(3), String.valueOf(inserted));
      }
      Policy policy;
      try {
        policy = read(text.toString());
      } catch (InvalidPolicyException refused) {
        assertThat(refused.faults()).isNotEmpty();
        continue;
      }
      accepted++;
      assertThat(read(PolicyWriter.toJson(policy))).isEqualTo(policy);
    }
    assertThat(accepted).isGreaterThan(50);
  }

  private static Policy read(String text) throws InvalidPolicyException {
    return PolicyDocument.read(text.getBytes(UTF_8), Mode.OBSERVE);
  }

  private static List<Fault> faults(String text) {
    return catchThrowableOfType(InvalidPolicyException.class, () -> read(text)).faults();
  }
}
