package dev.howdah.policy.ranking;

import java.util.Arrays;

/**
 * An array of ints, all zero at first, that grows by pages. Growth copies no data and makes no
 * object large enough to trouble a NameNode's collector.
 */
public final class IntColumn {
  private static final int PAGE_BITS = 14;
  private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

  private int[][] pages = new int[0][];

  public int get(long index) {
    int page = (int) (index >>> PAGE_BITS);
    return page < pages.length ? pages[page][(int) index & PAGE_MASK] : 0;
  }

  public void set(long index, int value) {
    int page = (int) (index >>> PAGE_BITS);
    while (page >= pages.length) {
      pages = Arrays.copyOf(pages, pages.length + 1);
      pages[pages.length - 1] = new int[PAGE_MASK + 1];
    }
    pages[page][(int) index & PAGE_MASK] = value;
  }

  public float getFloat(long index) {
    return Float.intBitsToFloat(get(index));
  }

  public void setFloat(long index, float value) {
    set(index, Float.floatToRawIntBits(value));
  }

  /** A long takes the given index and the next. */
  public long getLong(long index) {
    return ((long) get(index) << Integer.SIZE) | Integer.toUnsignedLong(get(index + 1));
  }

  public void setLong(long index, long value) {
    set(index, (int) (value >>> Integer.SIZE));
    set(index + 1, (int) value);
  }

  public void clear(long from, int count) {
    for (int i = 0; i < count; i++) {
      set(from + i, 0);
    }
  }
}
