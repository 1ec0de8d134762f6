package dev.howdah.policy.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import org.junit.jupiter.api.Test;

class PolicyChangeTest {
  @Test
  void listsGiveTheirItemsUnlessTheOrderChanged() throws InvalidPolicyException {
    Policy before = read("disabledNodes: [a, b, c]");
    assertThat(PolicyChange.between(before, before)).isEmpty();
    assertThat(PolicyChange.between(before, read("disabledNodes: [a, d, c]")))
        .map(change -> change.from() + ">" + change.to())
        .containsExactly("\"b\">null", "null>\"d\"");
    assertThat(PolicyChange.between(before, read("disabledNodes: [c, a]")))
        .singleElement()
        .matches(change -> change.from().isJsonArray() && change.to().isJsonArray());
  }

  private static Policy read(String yaml) throws InvalidPolicyException {
    return PolicyDocument.read(yaml.getBytes(UTF_8), Mode.ACTIVE);
  }
}
