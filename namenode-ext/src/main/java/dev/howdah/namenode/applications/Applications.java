package dev.howdah.namenode.applications;

import com.google.protobuf.UnknownFieldSet;
import dev.howdah.api.ApplicationFacts;
import dev.howdah.api.Comparison;
import dev.howdah.api.RunFacts;
import dev.howdah.namenode.locations.BlockLocationEventQueue.BlockLocationEvent;
import dev.howdah.policy.Application;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Text;
import dev.howdah.policy.learning.RecurringName;
import dev.howdah.proto.Access;
import dev.howdah.proto.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells whose a read is, and learns from it. It keeps the runs that read most lately. Only the
 * coordinator's thread calls.
 */
public final class Applications {
  private static final int MAX_RUNS = 20_000;
  private static final int MAX_TEXT_LENGTH = 256;
  private static final String ID_PREFIX = ApplicationIds.PREFIX;
  private static final String ATTEMPT_PREFIX = "attempt_";
  private static final String USER_PREFIX = "user ";

  /** By the digits of the id, {@code 1700000000000_0001}, or by the user outside YARN. */
  private final Map<String, ApplicationRun> runs = new LinkedHashMap<>(16, 0.75f, true);

  private final RecurringTable recurring = new RecurringTable();
  private final RecentOpeners openers = new RecentOpeners();
  private final ApplicationRun unknown = new ApplicationRun(null, null);
  private final AffinityLearner learner;
  private final Set<String> serviceUsers;
  private Policy policy = Policy.DEFAULT;

  /** Replaced whenever the mode changes or a term begins. */
  private Object spell = new Object();

  /**
   * Makes a table that knows nobody.
   *
   * @param leastTimedBytes a shorter read mostly fits the socket's buffers, and its time says
   *     nothing
   * @param serviceUsers those who may read for any user's application
   */
  public Applications(long leastTimedBytes, Set<String> serviceUsers) {
    this.serviceUsers = serviceUsers;
    learner = new AffinityLearner(leastTimedBytes);
  }

  public void setPolicy(Policy changed) {
    if (changed.mode() != policy.mode()) {
      endSpell();
    }
    policy = changed;
  }

  /**
   * Keeps the runs under way out of the report, since their reads were not all seen in one mode.
   */
  public void endSpell() {
    spell = new Object();
  }

  /** Takes a ResourceManager's word; it may say the same again. */
  public void onApplication(dev.howdah.proto.Application message) {
    String digits = ApplicationIds.digitsAfter(ID_PREFIX, cut(message.getId()) + "_");
    if (digits == null) {
      return;
    }
    ApplicationRun run = runs.get(digits);
    if (run == null) {
      run = begin(digits, message);
    }
    RecurringApplication all = run.recurring;
    if (message.hasOutcome() && run.outcome == null && all != null) {
      run.outcome = withoutUnknownFields(message.getOutcome());
      // A run that was seen only in part would seem to have spent all its time on those few bytes.
      if (!run.outcome.getFailed() && spell.equals(run.spell) && run.hitBytes + run.missBytes > 0) {
        learner.onRun(run, all, run.outcome, policy.mode());
      }
    }
  }

  /** Spark names its application only in the caller context of an open. */
  public void onOpen(BlockLocationEvent open) {
    ApplicationRun caller = callerOf(open);
    openers.put(open.blockIds(), caller, serviceUsers.contains(open.user()));
    if (caller.session != null) {
      caller.session.onOpen(open.callerContext()).ifPresent(name -> beginQuery(caller, name));
    }
  }

  public void onListing(BlockLocationEvent listing) {
    ApplicationRun caller = find(digitsOf(listing));
    // An event with no blocks is a write's.
    if (caller != null && caller.session != null && listing.blockIds().length > 0) {
      caller.session.onListing(listing.path());
    }
  }

  private void beginQuery(ApplicationRun session, String name) {
    session.queryName = name.equals(HiveSession.NAME) ? null : name;
    session.query = null;
    RecurringApplication known = session.queryName == null ? null : recurring.find(name);
    if (known != null) {
      session.query = join(session, known);
    }
  }

  /** Most queries have only short reads, and would crowd the table for nothing. */
  private @Nullable RecurringApplication learningQueryOf(ApplicationRun session) {
    if (session.query == null && session.queryName != null) {
      session.query = join(session, recurring.named(session.queryName));
    }
    return session.query;
  }

  private static RecurringApplication join(ApplicationRun run, RecurringApplication all) {
    all.noteOwner(run.user());
    all.runs++;
    all.latest = run;
    run.probesLeft = all.wantsExploring() ? RecurringApplication.PROBES : 0;
    return all;
  }

  /** The application in the caller context, or else the user. */
  public ApplicationRun callerOf(BlockLocationEvent call) {
    ApplicationRun caller = find(digitsOf(call));
    if (caller == null) {
      String key = USER_PREFIX + call.user();
      caller = runs.get(key);
      if (caller == null) {
        caller = remember(key, new ApplicationRun(Application.ofUser(call.user()), null));
      }
    }
    return caller.under(policy);
  }

  /** Blocks were loaded for a call of that user and context, and never read. */
  public void onWasted(String user, String callerContext, long bytes) {
    ApplicationRun run = find(ApplicationIds.digitsInContext(callerContext));
    if (run != null && mayClaim(user, run)) {
      run.wastedBytes += bytes;
    }
  }

  /**
   * The digits of the application in the caller context. Anyone can write any context, so they are
   * null too if that application is known to be another user's.
   */
  public @Nullable String digitsOf(BlockLocationEvent call) {
    String digits = ApplicationIds.digitsInContext(call.callerContext());
    ApplicationRun claimed = find(digits);
    // A service may also run the application itself, and open files as its clients' proxy.
    return claimed == null
            || mayClaim(call.user(), claimed)
            || claimed.user().equals(call.realUser())
        ? digits
        : null;
  }

  /**
   * MapReduce and Tez put the task's attempt in the HDFS client's name. So does a Spark executor
   * that has written, but with a made-up id that is no application's. A DataNode does not say whose
   * client it was, so the name counts unless the block's openers speak against it.
   */
  public ApplicationRun readerOf(Access access) {
    String client = cut(access.getClient());
    ApplicationRun run = find(ApplicationIds.digitsAfter(ATTEMPT_PREFIX, client));
    if (run == null || !mayHaveOpened(run, access.getBlockId())) {
      run = openers.of(access.getBlockId(), client);
    }
    return (run == null ? unknown : run).under(policy);
  }

  /** The number of its quota under the present policy. */
  public int tenantOf(ApplicationRun run) {
    return run.under(policy).tenant();
  }

  /** The affinity with which to offer the block: the reader's, but for a few probing misses. */
  public double affinityFor(ApplicationRun reader, Access access) {
    return learner.affinityFor(reader, access, policy);
  }

  public void onHit(ApplicationRun reader, long bytes, double savedSeconds) {
    RecurringApplication all = reader.recurring;
    if (all != null) {
      reader.hitBytes += bytes;
      all.hitBytes += bytes;
      reader.savedSeconds += savedSeconds;
      all.savedSeconds += savedSeconds;
    }
    if (reader.query != null) {
      reader.query.hitBytes += bytes;
      reader.query.savedSeconds += savedSeconds;
    }
  }

  public void onMiss(ApplicationRun reader, long bytes, CacheReason reason) {
    RecurringApplication all = reader.recurring;
    if (all != null) {
      reader.missBytes += bytes;
      all.missBytes += bytes;
      if (reader.query != null) {
        reader.query.missBytes += bytes;
      }
      boolean observing = reason == CacheReason.NO_TIER && policy.mode() != Mode.ACTIVE;
      reader.missBytesByReason.merge(observing ? CacheReason.NOT_ACTIVE : reason, bytes, Long::sum);
    }
  }

  public void learnFromRead(ApplicationRun reader, Access access, long nowMillis) {
    reader.shortCircuitBytes += access.getShortCircuit() ? access.getReadBytes() : 0;
    reader.aheadBytes += within(access.getAheadBytes(), access);
    reader.lateBytes += within(access.getLateBytes(), access);
    RecurringApplication all = reader.recurring;
    if (all != null && learner.isTimed(access)) {
      learner.onRead(all, access, nowMillis);
      RecurringApplication query = learningQueryOf(reader);
      if (query != null) {
        learner.onRead(query, access, nowMillis);
      }
    }
  }

  public void tick(long nowMillis) {
    openers.tick(nowMillis);
  }

  /** Grows whenever a learned value changes. */
  public long revisions() {
    return learner.revisions();
  }

  /** Grows whenever a summary changes at all. */
  public long samples() {
    return learner.samples();
  }

  public List<Summary> summaries() {
    return recurring.summaries();
  }

  public void restore(Collection<Summary> stored) {
    recurring.restore(stored);
  }

  /** By name. */
  public List<ApplicationFacts> facts(Viewer viewer) {
    return recurring.facts(policy, viewer);
  }

  /** By name. */
  public List<Comparison> comparisons(Viewer viewer) {
    return recurring.comparisons(viewer);
  }

  public Optional<String> recurringName(int number, Viewer viewer) {
    return recurring
        .numbered(number)
        .filter(each -> viewer.sees(each.owner))
        .map(each -> each.name);
  }

  /** Empty too if the viewer may not see it. */
  public Optional<RunFacts> factsOf(String id, Viewer viewer) {
    String digits = ApplicationIds.digitsAfter(ID_PREFIX, id + "_");
    ApplicationRun run = find(digits);
    if (run == null
        || run.application == null
        || run.recurring == null
        || !viewer.sees(run.application.user())) {
      return Optional.empty();
    }
    return Optional.of(
        Diagnosis.of(
            ID_PREFIX + digits,
            run.application,
            run.under(policy),
            viewer.sees(run.recurring.owner) ? run.recurring : null,
            policy));
  }

  /** Those that the viewer may see, and whose id, name, user or queue has the text. In no order. */
  public List<RunFacts.Brief> briefs(Viewer viewer, String text) {
    String wanted = text.toLowerCase(Locale.ROOT);
    List<RunFacts.Brief> briefs = new ArrayList<>();
    runs.forEach(
        (digits, run) -> {
          Application named = run.application;
          if (named != null
              && run.recurring != null
              && viewer.sees(named.user())
              && Stream.of(ID_PREFIX + digits, named.name(), named.user(), named.queue())
                  .anyMatch(field -> field.toLowerCase(Locale.ROOT).contains(wanted))) {
            briefs.add(Diagnosis.brief(ID_PREFIX + digits, named, run));
          }
        });
    return briefs;
  }

  private ApplicationRun begin(String digits, dev.howdah.proto.Application message) {
    Application application =
        new Application(
            cut(message.getName()),
            cut(message.getUser()),
            cut(message.getQueue()),
            cut(message.getType()));
    RecurringApplication all = recurring.named(RecurringName.of(application.name()));
    ApplicationRun run = new ApplicationRun(application, all);
    run.spell = message.getAlreadyRunning() ? null : spell;
    run.session = all.name.equals(HiveSession.NAME) ? new HiveSession() : null;
    join(run, all);
    return remember(digits, run);
  }

  private boolean mayClaim(String user, ApplicationRun run) {
    return run.user().isEmpty() || user.equals(run.user()) || serviceUsers.contains(user);
  }

  private boolean mayHaveOpened(ApplicationRun claimed, long blockId) {
    return claimed.user().isEmpty() || openers.mayInclude(blockId, claimed.user());
  }

  /** It is kept with its run, and unknown fields could be of any size. */
  private static Outcome withoutUnknownFields(Outcome outcome) {
    UnknownFieldSet none = UnknownFieldSet.getDefaultInstance();
    Outcome.Builder known = outcome.toBuilder().setUnknownFields(none);
    if (outcome.hasLaunches()) {
      known.setLaunches(outcome.getLaunches().toBuilder().setUnknownFields(none));
    }
    return known.build();
  }

  private ApplicationRun remember(String key, ApplicationRun run) {
    runs.put(key, run);
    if (runs.size() > MAX_RUNS) {
      runs.remove(runs.keySet().iterator().next());
    }
    return run;
  }

  private static long within(long bytes, Access access) {
    return Math.max(0, Math.min(bytes, access.getReadBytes()));
  }

  private @Nullable ApplicationRun find(@Nullable String digits) {
    return digits == null ? null : runs.get(digits);
  }

  private static String cut(String text) {
    return Text.truncate(text, MAX_TEXT_LENGTH);
  }
}
