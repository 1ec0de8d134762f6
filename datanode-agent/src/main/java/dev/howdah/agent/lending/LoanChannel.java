package dev.howdah.agent.lending;

import com.google.protobuf.ByteString;
import dev.howdah.agent.format.NarrowChannel;
import dev.howdah.agent.format.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A copy's file with its data at a lender, so that it is filled, read and checked by the same code
 * as any other. For one thread.
 *
 * <p>A get covers what was asked for. While the reader goes straight on it doubles, and at its
 * largest the next one is always under way. That takes a permit, which it keeps until it is closed.
 */
final class LoanChannel extends NarrowChannel {
  private final FileChannel file;
  private final Region data;
  private final Loan loan;
  private final Semaphore readingAhead;
  private volatile boolean permitted;
  private ByteString piece = ByteString.EMPTY;
  private long pieceStart = -1;
  private @Nullable CompletableFuture<ByteString> ahead;
  private long aheadStart;

  LoanChannel(FileChannel file, Region data, Loan loan, Semaphore readingAhead) {
    this.file = file;
    this.data = data;
    this.loan = loan;
    this.readingAhead = readingAhead;
  }

  @Override
  public int read(ByteBuffer into, long position) throws IOException {
    if (position < data.offset()) {
      return file.read(into, position);
    }
    long offset = position - data.offset();
    if (offset < pieceStart || offset >= pieceStart + piece.size()) {
      fetch(offset, into.remaining());
    }
    int from = (int) (offset - pieceStart);
    int count = Math.min(into.remaining(), piece.size() - from);
    piece.substring(from, from + count).copyTo(into);
    return piece.isEmpty() ? -1 : count;
  }

  @Override
  public int write(ByteBuffer from, long position) throws IOException {
    if (position < data.offset()) {
      return file.write(from, position);
    }
    int count = Math.min(from.remaining(), LenderSession.PIECE_BYTES);
    loan.put(position - data.offset(), ByteString.copyFrom(from, count));
    return count;
  }

  /** The file is its opener's to close. */
  @Override
  protected void implCloseChannel() {
    if (permitted) {
      readingAhead.release();
    }
  }

  private boolean mayReadAhead() {
    permitted = permitted || readingAhead.tryAcquire();
    return permitted;
  }

  private void fetch(long offset, int neededBytes) throws IOException {
    boolean straightOn = offset == pieceStart + piece.size() && mayReadAhead();
    int bytes =
        Math.min(
            LenderSession.PIECE_BYTES, Math.max(neededBytes, straightOn ? 2 * piece.size() : 0));
    CompletableFuture<ByteString> answer =
        ahead != null && aheadStart == offset ? ahead : loan.get(offset, bytes);
    aheadStart = offset + bytes;
    ahead =
        straightOn && bytes == LenderSession.PIECE_BYTES && aheadStart < data.lengthBytes()
            ? loan.get(aheadStart, bytes)
            : null;
    piece = loan.await(answer);
    pieceStart = offset;
  }
}
