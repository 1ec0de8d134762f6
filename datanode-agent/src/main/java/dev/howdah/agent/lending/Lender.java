package dev.howdah.agent.lending;

import dev.howdah.agent.tier.IdleRoom;
import dev.howdah.agent.tier.Room;
import dev.howdah.base.Faults;
import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.proto.BorrowerMessage;
import dev.howdah.proto.LenderMessage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends the idle room of a DataNode's DRAM tier, and takes it back. One thread makes every call,
 * those of its conversations included.
 *
 * <p>Every borrower is offered all that is idle, and whoever puts first has it. A loan never
 * displaces another, so borrowers cannot churn one another's copies.
 */
public final class Lender {
  /** What a lender works with. */
  public record Means(
      IdleRoom idle, Consumer<Room> unlinker, Faults faults, MeterRegistry meters) {}

  private static final int MOST_BORROWERS = 64;

  /** Each takes some heap and an inode, however small it is. */
  private static final int MOST_LOANS = 65_536;

  private final Means means;
  private final LongSupplier allowanceBytes;
  private final Counter recalls;
  private final Counter servedBytes;
  private final Set<LenderSession> sessions = new CopyOnWriteArraySet<>();

  /** The one that was used longest ago comes first. */
  private final Map<LentFile, LenderSession> loans = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * Starts with no loans.
   *
   * @param allowanceBytes the most that all loans may take now
   */
  public Lender(Means means, LongSupplier allowanceBytes) {
    this.means = means;
    this.allowanceBytes = allowanceBytes;
    MeterRegistry meters = means.meters();
    recalls = meters.counter("howdah.lending.recalls");
    servedBytes = meters.counter("howdah.lending.served.bytes");
    Gauge.builder("howdah.lending.lent.bytes", means.idle()::lentBytes).register(meters);
    Gauge.builder("howdah.lending.borrowers", sessions::size).register(meters);
  }

  public Conversation<BorrowerMessage> accept(Peer<LenderMessage> peer) {
    LenderSession session = new LenderSession(this, peer);
    if (sessions.size() < MOST_BORROWERS) {
      sessions.add(session);
    } else {
      peer.close("the lender has " + MOST_BORROWERS + " borrowers already");
    }
    return session;
  }

  /** Takes back what the node needs or may no longer lend, and tells each borrower what is left. */
  public void tick() {
    while (!loans.isEmpty() && spareBytes() < 0) {
      Map.Entry<LentFile, LenderSession> stalest = loans.entrySet().iterator().next();
      stalest.getValue().recall(stalest.getKey().number);
      recalls.increment();
    }
    long offerBytes = loans.size() < MOST_LOANS ? Math.max(0, spareBytes()) : 0;
    sessions.forEach(session -> session.offer(offerBytes));
    means.idle().advertise(sessions.size() < MOST_BORROWERS ? offerBytes : 0);
    means.idle().forgetWants();
  }

  /** Gives all room back, when the port has closed. */
  public void close() {
    sessions.forEach(LenderSession::onClosed);
  }

  /** Null if there is no room. */
  @Nullable LentFile lend(LenderSession borrower, long number, long bytes) {
    Room room =
        loans.size() < MOST_LOANS && bytes <= spareBytes() ? means.idle().reserve(bytes) : null;
    if (room == null) {
      return null;
    }
    LentFile loan = new LentFile(number, room);
    loans.put(loan, borrower);
    return loan;
  }

  /** Returns whether the loan has that much room now. */
  boolean enlarge(LentFile loan, long bytes) {
    long moreBytes = bytes - loan.room.bytes();
    return moreBytes <= 0 || (moreBytes <= spareBytes() && means.idle().grow(loan.room, moreBytes));
  }

  @SuppressWarnings("ReturnValueIgnored") // The look-up is what moves it to the end.
  void noteServed(LentFile loan, long bytes) {
    loans.get(loan);
    servedBytes.increment((double) bytes);
  }

  void end(LentFile loan) {
    loans.remove(loan);
    means.unlinker().accept(loan.room);
  }

  void onGone(LenderSession session) {
    sessions.remove(session);
  }

  Faults faults() {
    return means.faults();
  }

  /** Negative when too much is lent. */
  private long spareBytes() {
    IdleRoom idle = means.idle();
    return Math.min(allowanceBytes.getAsLong() - idle.lentBytes(), idle.spareBytes());
  }
}
