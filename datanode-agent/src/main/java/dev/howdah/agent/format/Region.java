package dev.howdah.agent.format;

import java.util.zip.Checksum;

/**
 * A run of checked bytes in a copy's file: the block's data, or the replica's checksums.
 *
 * @param tableOffset where in the file the seal of its first segment is
 * @param firstSegment that segment's number among all of the file's
 * @param salt the CRC32C of the copy's identity
 */
public record Region(
    long offset, long lengthBytes, long tableOffset, long firstSegment, int salt, Format format) {
  /** Small, so that a short positional read checks little more than it sends. */
  static final int SEGMENT_BYTES = 4096;

  /** Odd, so that no two segments of a file get the same multiple. */
  private static final int STRIDE = 0x9E3779B1;

  static long segmentsIn(long bytes) {
    return (bytes + SEGMENT_BYTES - 1) / SEGMENT_BYTES;
  }

  /** Binds a segment's CRC to this copy and to its place in it. */
  int seal(long segment, Checksum crc) {
    return (int) crc.getValue() + salt + (int) (firstSegment + segment) * STRIDE;
  }

  /** Where in the file the seal of a byte is. */
  public long sealOffsetOfByte(long position) {
    return sealOffset(position / SEGMENT_BYTES);
  }

  long sealOffset(long segment) {
    return tableOffset + segment * Integer.BYTES;
  }
}
