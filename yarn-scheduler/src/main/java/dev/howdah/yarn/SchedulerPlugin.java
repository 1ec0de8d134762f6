package dev.howdah.yarn;

import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.base.install.InstallFacts;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.base.runtime.Metrics;
import dev.howdah.link.PolicyMessages;
import dev.howdah.policy.Application;
import dev.howdah.proto.Daemon;
import dev.howdah.proto.Outcome;
import dev.howdah.yarn.hadoop.Installation;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Howdah inside an active ResourceManager. Any thread may call, and no call throws. */
final class SchedulerPlugin implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SchedulerPlugin.class);
  private static final Duration SWEEP_PERIOD = Duration.ofSeconds(5);
  private static final Duration SURVEY_PERIOD = Duration.ofSeconds(1);

  /** Far longer than a scheduler goes on offering one heartbeat. */
  private static final long IDLE_MILLIS = 30_000;

  private final Map<ApplicationAttemptId, AdvisedAttempt> attempts = new ConcurrentHashMap<>();
  private final Metrics metrics = new Metrics("resourcemanager");
  private final Faults faults = new Faults(metrics.registry());
  private final PlacementMeters meters = new PlacementMeters(metrics.registry());
  private final ScheduledExecutorService executor = faults.newScheduler("scheduler-link");
  private final Installation installation;
  private final Clock clock;
  private final SteeredCallers steered;
  private final CoordinatorLinks links;
  private volatile boolean closed;

  SchedulerPlugin(Installation installation, Clock clock) {
    this.clock = clock;
    this.installation = installation;
    steered = new SteeredCallers(installation::application, meters.excessSteered::increment);
    links =
        new CoordinatorLinks(
            installation::unfinishedApplications,
            this::describe,
            each -> steered.add(each, clock.monotonicMillis()));
    MeterRegistry registry = metrics.registry();
    registry.gauge("howdah.scheduler.applications", attempts, Map::size);
    registry.gauge("howdah.scheduler.steered", steered, SteeredCallers::size);
    registry.gauge("howdah.scheduler.coordinators", links, CoordinatorLinks::openStreams);
    registry.gauge("howdah.scheduler.enabled", links, each -> each.policy().enabled() ? 1 : 0);
  }

  void start() {
    faults.contain("start", "the links to the coordinators", this::dialAndSweep);
  }

  void onRegister(ApplicationAttemptId id) {
    faults.contain("register", id, () -> installation.installAllocator(id));
    faults.contain(
        "announce",
        id,
        () -> {
          Application application = installation.application(id.getApplicationId());
          if (application != null) {
            links.announce(id.getApplicationId(), application);
          }
        });
  }

  void onFinish(ApplicationAttemptId attemptId, boolean succeeded) {
    ApplicationId id = attemptId.getApplicationId();
    faults.contain(
        "announce",
        id,
        () -> {
          Application application = installation.application(id);
          if (application != null) {
            Outcome.Builder outcome = installation.usage(id).toBuilder().setFailed(!succeeded);
            AdvisedAttempt attempt = attempts.get(attemptId);
            if (attempt != null) {
              attempt.launches().ifPresent(outcome::setLaunches);
            }
            links.announceEnd(id, application, outcome.build());
          }
        });
  }

  /** The ResourceManager takes one attempt's allocate calls one at a time. */
  void beforeAllocate(ApplicationAttemptId id, List<ResourceRequest> hints) {
    faults.contain(
        "hints",
        id,
        () -> {
          boolean isSteered = steered.covers(id.getApplicationId(), clock.monotonicMillis());
          AdvisedAttempt attempt = attempts.get(id);
          if (attempt == null && (isSteered || !hints.isEmpty())) {
            attempt =
                new AdvisedAttempt(
                    links::policy, meters, e -> faults.report("placement", id, e), clock);
            if (!installation.advise(id, attempt)) {
              return;
            }
            attempts.put(id, attempt);
            if (closed) {
              installation.dismiss(attempt); // It would keep this term's scheduler in memory.
            }
          }
          if (attempt != null) {
            attempt.beginCall(hints, isSteered);
          }
        });
  }

  void afterAllocate(ApplicationAttemptId id, AllocateResponse response) {
    AdvisedAttempt attempt = attempts.get(id);
    if (attempt != null) {
      faults.contain("hints", id, () -> attempt.endCall(response.getAllocatedContainers()));
    }
  }

  @Override
  public void close() {
    closed = true;
    faults.contain("stop", "the links to the coordinators", links::close);
    faults.contain("stop", "placement", () -> attempts.values().forEach(installation::dismiss));
    executor.shutdownNow();
    faults.contain("stop", "the meters", metrics::close);
  }

  private void dialAndSweep() {
    faults.repeat(executor, SWEEP_PERIOD, SWEEP_PERIOD, "sweep", this::sweep);
    faults.repeat(
        executor,
        Duration.ZERO,
        SURVEY_PERIOD,
        "load",
        () -> links.report(installation.surveyNodes(SteeredCallers::placesByListing)));
    List<InetSocketAddress> coordinators = CoordinatorAddresses.all(installation.site());
    if (coordinators.isEmpty()) {
      LOG.warn(
          "Howdah finds no NameNode in this ResourceManager's site files, so placement stays"
              + " stock. Give it the cluster's fs.defaultFS and hdfs-site.xml.");
    }
    coordinators.forEach(coordinator -> links.dial(coordinator, installation.site(), executor));
  }

  private Daemon describe() {
    InstallFacts install = InstallFacts.of(installation.site());
    return PolicyMessages.daemon(
            install.howdahVersion(), install.hadoopVersion(), install.siteProblems())
        .setHost(installation.host())
        .build();
  }

  /** An attempt that crashes or is killed never says goodbye. */
  private void sweep() {
    long nowMillis = clock.monotonicMillis();
    steered.expire(nowMillis);
    attempts.forEach(
        (id, attempt) -> {
          if (installation.isRunning(id)) {
            attempt.forgetIdleSince(nowMillis - IDLE_MILLIS);
          } else {
            installation.dismiss(attempt);
            attempts.remove(id);
          }
        });
  }
}
