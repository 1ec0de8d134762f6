package dev.howdah.yarn.hadoop;

import dev.howdah.base.runtime.Clock;
import dev.howdah.policy.Application;
import dev.howdah.proto.Load;
import dev.howdah.proto.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.ams.ApplicationMasterServiceContext;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Howdah's hold on one term of one ResourceManager, from becoming active to ceasing to be. */
public final class Installation {
  private static final Logger LOG = LoggerFactory.getLogger(Installation.class);

  // Spelt out because Hadoop 3.3 has no constant for the first.
  private static final String ALLOCATOR_KEY = "yarn.scheduler.app-placement-allocator.class";
  private static final String ALLOCATOR_VARIABLE = "APPLICATION_PLACEMENT_TYPE_CLASS";
  private static final String ALLOCATOR = HowdahPlacementAllocator.class.getName();

  /** With usual host names, this keeps a report under a megabyte. */
  private static final int MAX_HELD_HOSTS = 20_000;

  private final RMContext context;
  private final AbstractYarnScheduler<?, ?> scheduler;
  private final ClusterView cluster;
  private final Clock clock;
  private volatile boolean places;

  public Installation(ApplicationMasterServiceContext context, Clock clock) {
    this.clock = clock;
    this.context = (RMContext) context;
    scheduler = (AbstractYarnScheduler<?, ?>) this.context.getScheduler();
    cluster = new ClusterView(scheduler, clock);
  }

  public String host() {
    return site()
        .getSocketAddr(
            YarnConfiguration.RM_ADDRESS,
            YarnConfiguration.DEFAULT_RM_ADDRESS,
            YarnConfiguration.DEFAULT_RM_PORT)
        .getHostString();
  }

  public Configuration site() {
    return context.getYarnConfiguration();
  }

  /**
   * Follows the term. A processor has no stop callback, but the scheduler is a service that starts
   * when the ResourceManager becomes active, and is stopped and replaced along with the processor.
   */
  public void followTerm(Runnable onStart, Runnable onStop) {
    scheduler.registerServiceListener(
        service -> {
          if (service.isInState(Service.STATE.STARTED)) {
            onStart.run();
          } else if (service.isInState(Service.STATE.STOPPED)) {
            onStop.run();
          }
        });
  }

  /** Installs the allocator if it can, and logs the outcome. Call before applications recover. */
  public void installAllocator() {
    String configured = site().getTrimmed(ALLOCATOR_KEY, "");
    if (!(scheduler instanceof CapacityScheduler || scheduler instanceof FairScheduler)) {
      LOG.warn(
          "Howdah places containers only on the Capacity and Fair schedulers, so placement stays"
              + " stock on {}. Caching works all the same.",
          scheduler.getClass().getSimpleName());
    } else if (!configured.isEmpty() && !configured.equals(ALLOCATOR)) {
      LOG.warn(
          "Howdah leaves placement to {}, which {} names. Unset that key for cache-aware placement."
              + " Caching works all the same.",
          configured,
          ALLOCATOR_KEY);
    } else {
      site().set(ALLOCATOR_KEY, ALLOCATOR, "Howdah");
      places = true;
      LOG.info("Howdah's placement allocator is installed");
    }
  }

  /** Hadoop 3.3 ignores the site key, and takes the class from each attempt's own settings. */
  public void installAllocator(ApplicationAttemptId id) {
    SchedulerApplicationAttempt attempt = attempt(id);
    if (places && attempt != null) {
      attempt
          .getAppSchedulingInfo()
          .getApplicationSchedulingEnvs()
          .putIfAbsent(ALLOCATOR_VARIABLE, ALLOCATOR);
    }
  }

  /** Gives the attempt's placement to an advisor. Returns false if it stays stock. */
  public boolean advise(ApplicationAttemptId id, Advisor advisor) {
    SchedulerApplicationAttempt attempt = attempt(id);
    if (!places || attempt == null) {
      return false;
    }
    HowdahPlacementAllocator.ADVISED.put(
        attempt.getAppSchedulingInfo(), new Advised(attempt, advisor, cluster));
    return true;
  }

  /** Ends what {@link #advise} began. */
  public void dismiss(Advisor advisor) {
    HowdahPlacementAllocator.ADVISED.values().removeIf(each -> each.advisor().equals(advisor));
  }

  /**
   * Call about once a second, since placement also learns of new nodes from it.
   *
   * @param reusesContainers whether applications of a type run new tasks in their old containers
   */
  public Load surveyNodes(Predicate<String> reusesContainers) {
    Load load = cluster.survey();
    if (!load.getBusy() && load.getFullHostsCount() == 0) {
      return load;
    }
    Set<String> full = Set.copyOf(load.getFullHostsList());
    Load.Builder more = load.toBuilder();
    int named = 0;
    for (RMApp application : context.getRMApps().values()) {
      if (named < MAX_HELD_HOSTS
          && !application.isAppFinalStateStored()
          && reusesContainers.test(application.getApplicationType())) {
        List<String> hosts =
            hostsOf(application).filter(host -> load.getBusy() || full.contains(host)).toList();
        if (!hosts.isEmpty()) {
          named += hosts.size();
          more.addHeldBuilder()
              .setApplicationId(application.getApplicationId().toString())
              .addAllHosts(hosts);
        }
      }
    }
    return more.build();
  }

  /** Its master runs no task. */
  private Stream<String> hostsOf(RMApp application) {
    RMAppAttempt current = application.getCurrentAppAttempt();
    SchedulerApplicationAttempt attempt =
        current == null ? null : attempt(current.getAppAttemptId());
    return attempt == null
        ? Stream.empty()
        : attempt.getLiveContainers().stream()
            .filter(container -> !container.isAMContainer())
            .map(container -> container.getAllocatedNode().getHost())
            .distinct()
            .sorted();
  }

  public boolean isRunning(ApplicationAttemptId id) {
    SchedulerApplicationAttempt attempt = attempt(id);
    return attempt != null && !attempt.isStopped();
  }

  public Map<ApplicationId, Application> unfinishedApplications() {
    Map<ApplicationId, Application> unfinished = new HashMap<>();
    context.getRMApps().values().stream()
        .filter(application -> !application.isAppFinalStateStored())
        .forEach(each -> unfinished.put(each.getApplicationId(), describe(each)));
    return unfinished;
  }

  public @Nullable Application application(ApplicationId id) {
    RMApp application = context.getRMApps().get(id);
    return application == null ? null : describe(application);
  }

  /** What an application has used so far, counting the containers that still run. */
  public Outcome usage(ApplicationId id) {
    RMApp application = context.getRMApps().get(id);
    if (application == null) {
      return Outcome.getDefaultInstance();
    }
    long startMillis = Math.max(application.getStartTime(), application.getLaunchTime());
    long mebibyteSeconds = application.getRMAppMetrics().getMemorySeconds();
    return Outcome.newBuilder()
        .setRuntimeMillis(Math.max(0, clock.currentTimeMillis() - startMillis))
        .setContainerMillis(mebibyteSeconds * 1000 / 1024)
        .build();
  }

  private Application describe(RMApp application) {
    // The application remembers its queue as it was submitted, which may be only the leaf's name.
    RMAppAttempt current = application.getCurrentAppAttempt();
    SchedulerApplicationAttempt attempt =
        current == null ? null : attempt(current.getAppAttemptId());
    String queue =
        attempt != null && attempt.getQueue() instanceof CSQueue leaf
            ? leaf.getQueuePath()
            : application.getQueue();
    return new Application(
        application.getName(), application.getUser(), queue, application.getApplicationType());
  }

  private @Nullable SchedulerApplicationAttempt attempt(ApplicationAttemptId id) {
    // The scheduler answers with the application's latest attempt, whichever was asked for.
    SchedulerApplicationAttempt attempt = scheduler.getApplicationAttempt(id);
    return attempt != null && attempt.getApplicationAttemptId().equals(id) ? attempt : null;
  }
}
