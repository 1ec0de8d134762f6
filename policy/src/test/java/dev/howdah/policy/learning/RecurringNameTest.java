package dev.howdah.policy.learning;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecurringNameTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          word count                                  | word count
          report-2026-12-25                           | report-#
          report-20261225                             | report-#
          report-2026-12-25T10:00:00Z                 | report-#
          etl Fri, 25 Dec 2026 10:00 UTC daily        | etl # daily
          etl Mon, 4 Jan 2027 09:15 UTC daily         | etl # daily
          load_25DEC2026_sales                        | load_#_sales
          HIVE-3f2b8c1e-abcd-4e6f-aaaa-0c9d8e7f6a5b   | HIVE-#
          build 9fceb02                               | build #
          run-x7Kq2mPz-final                          | run-#-final
          market decade facade 7                      | market decade facade #
          oozie:launcher:ID=0000123-261225-oozie-W    | oozie:launcher:ID=#-oozie-W
          """)
  void datesNumbersAndIdsAreTakenOut(String name, String recurring) {
    assertThat(RecurringName.of(name)).isEqualTo(recurring);
  }

  @Test
  void longNameIsCut() {
    assertThat(RecurringName.of("may ".repeat(100_000))).hasSize(RecurringName.MAX_LENGTH);
  }
}
