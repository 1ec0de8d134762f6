package dev.howdah.namenode.store;

import dev.howdah.policy.Policy;
import dev.howdah.policy.document.InvalidPolicyException;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the policy in force, and keeps it equal to the stored one. While the store is away or
 * damaged, the last good policy stays in force. Any thread may call.
 */
public final class PolicyKeeper {
  /**
   * Makes the next policy from the stored one. It may be called again if another writer is first.
   */
  @FunctionalInterface
  public interface Edit {
    Policy apply(Policy current) throws InvalidPolicyException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(PolicyKeeper.class);
  private static final String NAME = "policy";
  private static final int ATTEMPTS = 10;

  private final Store store;
  private final InstantSource clock;
  private final Consumer<Policy> listener;
  private volatile Optional<StoredPolicy> current = Optional.empty();
  private volatile Optional<String> problem = Optional.empty();
  private Optional<Store.Revision> lastRead = Optional.empty();

  /**
   * Makes a keeper that knows no policy until it is refreshed.
   *
   * @param listener hears each policy that comes into force, in order; it must not block
   */
  public PolicyKeeper(Store store, InstantSource clock, Consumer<Policy> listener) {
    this.store = store;
    this.clock = clock;
    this.listener = listener;
  }

  /** Empty until the store has been read once. */
  public Optional<StoredPolicy> current() {
    return current;
  }

  /** Why the last refresh failed, if it did. */
  public Optional<String> problem() {
    return problem;
  }

  /** Picks up a change that another NameNode has stored. */
  public synchronized void refresh() throws IOException {
    try {
      Optional<Store.Revision> revision = store.read(NAME);
      if (current.isEmpty() || !revision.equals(lastRead)) {
        enforce(decode(revision));
        lastRead = revision;
      }
      problem = Optional.empty();
    } catch (IOException e) {
      problem = Optional.of(String.valueOf(e.getMessage()));
      throw e;
    }
  }

  /**
   * Stores the next version and puts it in force.
   *
   * @param mayReplace is asked about the stored version
   * @return empty if it said no
   */
  public synchronized Optional<StoredPolicy> change(
      Edit edit, LongPredicate mayReplace, String user) throws IOException, InvalidPolicyException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Optional<Store.Revision> revision = store.read(NAME);
      StoredPolicy base = decodeOrLastGood(revision);
      if (!mayReplace.test(base.version())) {
        enforce(base);
        return Optional.empty();
      }
      Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
      StoredPolicy next =
          new StoredPolicy(base.version() + 1, user, now, edit.apply(base.policy()));
      if (store.replace(NAME, revision, next.encode())) {
        enforce(next);
        problem = Optional.empty();
        return Optional.of(next);
      }
    }
    throw new IOException("other writers keep changing " + store + "; try again");
  }

  private StoredPolicy decodeOrLastGood(Optional<Store.Revision> revision) throws IOException {
    try {
      return decode(revision);
    } catch (StoredPolicy.NewerFormatException e) {
      throw e;
    } catch (IOException damaged) {
      return current.orElse(StoredPolicy.NEW_INSTALL);
    }
  }

  private static StoredPolicy decode(Optional<Store.Revision> revision) throws IOException {
    return revision.isEmpty()
        ? StoredPolicy.NEW_INSTALL
        : StoredPolicy.decode(revision.get().text());
  }

  private void enforce(StoredPolicy stored) {
    if (!current.equals(Optional.of(stored))) {
      listener.accept(stored.policy());
      current = Optional.of(stored);
      LOG.info(
          "Howdah's policy is version {}, from {}, in mode {}",
          stored.version(),
          store,
          stored.policy().mode());
    }
  }
}
