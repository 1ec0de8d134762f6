package dev.howdah.agent.hadoop;

import java.util.AbstractList;

/**
 * A cache report of no blocks that is sent all the same. Hadoop 3.5 skips a report that says that
 * it is empty, and so the NameNode would list the last block for ever. A made-up block id would do
 * too, but the NameNode would then order that one uncached at every rescan.
 */
public final class EmptyCacheReport extends AbstractList<Long> {
  @Override
  public boolean isEmpty() {
    return false;
  }

  @Override
  public int size() {
    return 0;
  }

  @Override
  public Long get(int index) {
    throw new IndexOutOfBoundsException(index);
  }
}
