package dev.howdah.hooks;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;
import org.apache.hadoop.mapreduce.v2.api.records.JobId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskType;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptContainerAssignedEvent;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerRequestEvent;
import org.apache.hadoop.mapreduce.v2.app.rm.RMContainerAllocator;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.AMPreemptionPolicy;
import org.apache.hadoop.mapreduce.v2.util.MRBuilderUtils;
import org.apache.hadoop.net.CachedDNSToSwitchMapping;
import org.apache.hadoop.net.DNSToSwitchMapping;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterResponse;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterResponse;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Hadoop's own container allocator, with the hook loaded as an application master loads it. The
 * ResourceManager is scripted, and heartbeats happen when a test says so. A host's rack is the
 * first letter of its name.
 */
final class TestMaster implements AutoCloseable {
  private static final ApplicationAttemptId ATTEMPT =
      ApplicationAttemptId.newInstance(ApplicationId.newInstance(1, 1), 1);
  private static final JobId JOB = MRBuilderUtils.newJobId(ATTEMPT.getApplicationId(), 1);

  final JobConf conf = new JobConf();
  final FakeHdfs hdfs;
  final Path staging;
  final List<InputSplit> splits = new ArrayList<>();

  /** The maps that an earlier attempt of the master has finished. */
  final Set<Integer> recovered = new HashSet<>();

  AMPreemptionPolicy hook;
  List<ResourceRequest> lastAsks = List.of();
  YarnException nextFailure;

  private final List<String[]> replicas = new ArrayList<>();
  private final List<Container> granted = new ArrayList<>();
  private final Map<Integer, String> assigned = new TreeMap<>();
  private Allocator allocator;
  private int containers;

  TestMaster(java.nio.file.Path folder) throws IOException {
    staging = new Path(folder.toUri());
    conf.set(MRJobConfig.MR_AM_PREEMPTION_POLICY, "dev.howdah.hooks.MapReduceHook");
    conf.setClass("fs.hdfs.impl", FakeHdfs.class, FileSystem.class);
    conf.setClass("net.topology.node.switch.mapping.impl", Racks.class, DNSToSwitchMapping.class);
    hdfs = (FakeHdfs) new Path("hdfs:///").getFileSystem(conf);
  }

  /** Adds a map. Both arguments are host names with spaces between. */
  void map(String replicaHosts, String cachedHosts) {
    String file = "part-" + splits.size();
    replicas.add(replicaHosts.split(" "));
    splits.add(new FileSplit(new Path("hdfs:///" + file), 0, 100, new String[0]));
    if (!cachedHosts.isEmpty()) {
      hdfs.cachedHosts.put(file, cachedHosts.split(" "));
    }
  }

  static Job job(Path staging) {
    return fake(
        Job.class,
        (method, type) ->
            switch (method) {
              case "getID" -> JOB;
              case "getConfFile" -> new Path(staging, "job.xml");
              case "getProgress" -> 0f;
              default -> type == int.class ? 0 : null;
            });
  }

  /** Starts the allocator, and asks it for a container for every map. */
  void start() throws Exception {
    JobSplitWriter.createSplitFiles(staging, conf, staging.getFileSystem(conf), splits);
    Job job = job(staging);
    EventHandler<Event> events =
        event -> {
          if (event instanceof TaskAttemptContainerAssignedEvent launch) {
            assigned.put(
                launch.getTaskAttemptID().getTaskId().getId(),
                launch.getContainer().getNodeId().getHost());
          }
        };
    var attempt = ApplicationAttemptId.newInstance(JOB.getAppId(), recovered.isEmpty() ? 1 : 2);
    AppContext context =
        new MRAppMaster(attempt, ContainerId.newContainerId(attempt, 1), "a1", 1, 1, 1)
        .new RunningAppContext(conf, null) {
          @Override
          public Job getJob(JobId id) {
            return job;
          }

          @Override
          public EventHandler<Event> getEventHandler() {
            return events;
          }
        };
    hook =
        ReflectionUtils.newInstance(
            conf.getClass(MRJobConfig.MR_AM_PREEMPTION_POLICY, null, AMPreemptionPolicy.class),
            conf);
    hook.init(context);
    allocator = new Allocator(context);
    allocator.init(conf);
    allocator.start();
    for (int task = 0; task < replicas.size(); task++) {
      String[] hosts = replicas.get(task);
      String[] racks = Stream.of(hosts).map(Racks::of).distinct().toArray(String[]::new);
      if (!recovered.contains(task)) {
        allocator.request(new ContainerRequestEvent(attempt(task, 0), slot(), hosts, racks));
      }
    }
  }

  /** Asks again for a map whose first attempt failed. */
  void retry(int task) {
    allocator.request(
        ContainerRequestEvent.createContainerRequestEventForFailedContainer(
            attempt(task, 1), slot()));
  }

  /** Makes a call that delivers a container on each host, and returns the maps that it placed. */
  Map<Integer, String> heartbeat(String... hosts) throws Exception {
    for (String host : hosts) {
      grant(host, 20);
    }
    assigned.clear();
    allocator.beat();
    return new TreeMap<>(assigned);
  }

  void grant(String host, int priority) {
    ContainerId id = ContainerId.newContainerId(ATTEMPT, ++containers);
    NodeId node = NodeId.newInstance(host, 1);
    granted.add(Container.newInstance(id, node, "", slot(), Priority.newInstance(priority), null));
  }

  Map<String, Integer> lastHints() {
    Map<String, Integer> hints = new HashMap<>();
    lastAsks.stream()
        .filter(ask -> ask.getResourceName().startsWith("howdah:"))
        .forEach(hint -> hints.put(hint.getResourceName(), hint.getNumContainers()));
    return hints;
  }

  @Override
  public void close() throws IOException {
    hdfs.answering.countDown();
    allocator.setShouldUnregister(false);
    allocator.stop();
    hdfs.close();
  }

  static TaskAttemptId attempt(int task, int number) {
    return MRBuilderUtils.newTaskAttemptId(
        MRBuilderUtils.newTaskId(JOB, task, TaskType.MAP), number);
  }

  private static Resource slot() {
    return Resource.newInstance(1024, 1);
  }

  private static <T> T fake(Class<T> type, BiFunction<String, Class<?>, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.apply(method.getName(), method.getReturnType())));
  }

  private final class Allocator extends RMContainerAllocator {
    Allocator(AppContext context) {
      super(null, context, hook);
    }

    @Override
    protected ApplicationMasterProtocol createSchedulerProxy() {
      return new ScriptedResourceManager();
    }

    @Override
    protected void startAllocatorThread() {}

    void request(ContainerRequestEvent event) {
      handleEvent(event);
    }

    void beat() throws Exception {
      heartbeat();
    }
  }

  private final class ScriptedResourceManager implements ApplicationMasterProtocol {
    @Override
    public RegisterApplicationMasterResponse registerApplicationMaster(
        RegisterApplicationMasterRequest request) {
      return RegisterApplicationMasterResponse.newInstance(
          slot(), slot(), Map.of(), null, List.of(), "default", List.of());
    }

    @Override
    public AllocateResponse allocate(AllocateRequest request) throws YarnException {
      lastAsks = List.copyOf(request.getAskList());
      YarnException failure = nextFailure;
      nextFailure = null;
      if (failure != null) {
        throw failure;
      }
      AllocateResponse response =
          AllocateResponse.newInstance(
              0, List.of(), List.copyOf(granted), List.of(), slot(), null, 4, null, List.of());
      granted.clear();
      return response;
    }

    @Override
    public FinishApplicationMasterResponse finishApplicationMaster(
        FinishApplicationMasterRequest request) {
      return FinishApplicationMasterResponse.newInstance(true);
    }
  }

  /** A subclass of the caching mapping, which Hadoop would otherwise wrap around it to use DNS. */
  static final class Racks extends CachedDNSToSwitchMapping {
    Racks() {
      super(null);
    }

    static String of(String host) {
      return "/" + host.charAt(0);
    }

    @Override
    public List<String> resolve(List<String> hosts) {
      return hosts.stream().map(Racks::of).toList();
    }
  }
}
