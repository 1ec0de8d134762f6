package dev.howdah.replay.format;

import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.replay.input.DateOrder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a user says of a trace, beyond its lines.
 *
 * @param kind null if the content is to tell
 * @param dateOrder null if the dates are to tell
 * @param defaultBytes the size of a file that is in no listing
 * @param leadMillis from a job's listing to its first read, where the trace does not have that
 * @param fromMillis what comes before is left out
 */
public record TraceSettings(
    Policy policy,
    @Nullable TraceKind kind,
    @Nullable DateOrder dateOrder,
    long defaultBytes,
    long blockBytes,
    long leadMillis,
    long fromMillis) {

  /** The end of a sentence about a job. */
  String describeLead() {
    return "lists its input "
        + Units.formatDuration(Duration.ofMillis(leadMillis))
        + " before its first read (--lead).";
  }
}
