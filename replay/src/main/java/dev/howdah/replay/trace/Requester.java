package dev.howdah.replay.trace;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Who reads, as the policy sees it.
 *
 * @param application the key of its name
 * @param tenant the number of its quota, or 0
 */
public record Requester(long application, double affinity, int tenant, Exclusion exclusion) {
  /** What the policy keeps out of the cache. */
  public enum Exclusion {
    NONE,
    /** It brings nothing in, but hits what others have cached. */
    READER,
    /** What it reads is never cached. */
    PATH
  }

  private static final Exclusion[] EXCLUSIONS = Exclusion.values();

  public Requester ofExcludedPath() {
    return new Requester(application, affinity, tenant, Exclusion.PATH);
  }

  @SuppressWarnings("EnumOrdinal") // The file does not outlive the process.
  void write(DataOutput out) throws IOException {
    out.writeLong(application);
    out.writeDouble(affinity);
    out.writeByte(tenant);
    out.writeByte(exclusion.ordinal());
  }

  static Requester read(DataInput in) throws IOException {
    return new Requester(in.readLong(), in.readDouble(), in.readByte(), EXCLUSIONS[in.readByte()]);
  }
}
