package dev.howdah.policy.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.howdah.policy.CacheRule;
import dev.howdah.policy.Glob;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheRulesTest {
  @Test
  void eachKindIsReadWithItsDefaultsAndWrittenBack() throws InvalidPolicyException {
    Policy policy =
        read(
            """
            - path: /warehouse//dim_*/
            - {path: /sales, keep: Newest}
            - {path: /clicks, partitions: 7}
            - {path: /landing, keep: written}
            - {path: /staged, for: 10 min}
            """);

    assertThat(policy.cacheRules())
        .containsExactly(
            new CacheRule(new Glob("/warehouse/dim_*"), CacheRule.Keep.ALL, 0, Duration.ZERO),
            new CacheRule(new Glob("/sales"), CacheRule.Keep.NEWEST, 1, Duration.ZERO),
            new CacheRule(new Glob("/clicks"), CacheRule.Keep.NEWEST, 7, Duration.ZERO),
            new CacheRule(new Glob("/landing"), CacheRule.Keep.WRITTEN, 0, Duration.ofHours(1)),
            new CacheRule(new Glob("/staged"), CacheRule.Keep.WRITTEN, 0, Duration.ofMinutes(10)));
    assertThat(PolicyDocument.readStored(PolicyWriter.toJson(policy).getBytes(UTF_8)))
        .isEqualTo(policy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{keep: all} | needs a value for path",
        "{path: '**/sales'} | starts with /",
        "{path: 'hdfs://nn/sales'} | no hdfs://",
        "{path: '/w/{a,b}'} | only * and ?",
        "{path: /a, keep: forever} | one of all, newest, written",
        "{path: /a, keep: all, partitions: 2} | goes only with keep: newest",
        "{path: /a, partitions: 2, for: 1h} | goes only with keep: written",
        "{path: /a, partitions: 0} | from 1 to 10000",
        "{path: /a, for: 10} | with a unit",
        "{path: /a, partition: 2} | did you mean partitions"
      })
  void badRuleIsRefusedWithItsCause(String rule, String cause) {
    assertThatThrownBy(() -> read("- " + rule))
        .hasMessageContaining(cause)
        .hasMessageContaining("line 2");
  }

  private static Policy read(String rules) throws InvalidPolicyException {
    return PolicyDocument.read(("cache:\n" + rules).getBytes(UTF_8), Mode.ACTIVE);
  }
}
