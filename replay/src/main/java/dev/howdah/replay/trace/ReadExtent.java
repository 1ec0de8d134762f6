package dev.howdah.replay.trace;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * How much of a block's copy one read takes. Each figure is a share of the copy, from 0 to 1.
 *
 * @param seen the part of the read that a page cache could hold, since it was read before
 * @param wanted the part of the read that a copy in a tier would hold by then
 */
public record ReadExtent(double read, double seen, double wanted) {
  public static final ReadExtent WHOLE = new ReadExtent(1, 1, 1);

  void write(DataOutput out) throws IOException {
    out.writeBoolean(equals(WHOLE));
    if (!equals(WHOLE)) {
      out.writeDouble(read);
      out.writeDouble(seen);
      out.writeDouble(wanted);
    }
  }

  static ReadExtent from(DataInput in) throws IOException {
    return in.readBoolean()
        ? WHOLE
        : new ReadExtent(in.readDouble(), in.readDouble(), in.readDouble());
  }
}
