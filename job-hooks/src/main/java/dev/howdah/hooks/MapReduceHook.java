package dev.howdah.hooks;

import dev.howdah.hooks.hadoop.AllocatorTap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.mapreduce.checkpoint.TaskCheckpointID;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.AMPreemptionPolicy;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.NoopAMPreemptionPolicy;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.yarn.api.records.PreemptionMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a MapReduce job's maps on the nodes that cache their input.
 *
 * <p>It is named in {@code yarn.app.mapreduce.am.preemption.policy} because that is the one class
 * that a stock application master loads early and hands its context to. It has no view on
 * preemption, and passes all of that to the site's own policy.
 */
public final class MapReduceHook extends Configured implements AMPreemptionPolicy {
  static final String ENABLED = "mapreduce.howdah.enabled";
  static final String PREEMPTION_POLICY = "mapreduce.howdah.preemption.policy";
  static final String NAMENODE_CALLS = "mapreduce.howdah.namenode-calls";

  private static final Logger LOG = LoggerFactory.getLogger(MapReduceHook.class);
  private static final int DEFAULT_NAMENODE_CALLS = 200;
  private static final int MAX_NAMENODE_CALLS = 10_000;

  private volatile AMPreemptionPolicy preemption = new NoopAMPreemptionPolicy();

  @Override
  public void init(AppContext context) {
    preemption = sitePolicy();
    preemption.init(context);
    try {
      Configuration conf = getConf();
      if (conf.getBoolean(ENABLED, true)) {
        int calls = namenodeCalls(conf);
        boolean restarted = context.getApplicationAttemptId().getAttemptId() > 1;
        AllocatorTap.install(
            context,
            (job, maps) -> {
              CacheWatcher watcher = new CacheWatcher(job, conf, calls, restarted);
              watcher.start();
              return new MapSteering(maps, watcher);
            });
      }
    } catch (Throwable e) {
      LOG.warn("Howdah is off, and the job runs as stock", e);
    }
  }

  private static int namenodeCalls(Configuration conf) {
    String text = conf.getTrimmed(NAMENODE_CALLS, String.valueOf(DEFAULT_NAMENODE_CALLS));
    int calls = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (calls < 1 || calls > MAX_NAMENODE_CALLS) {
      throw new IllegalArgumentException(
          NAMENODE_CALLS + " must be from 1 to " + MAX_NAMENODE_CALLS + ", but was " + text);
    }
    return calls;
  }

  private AMPreemptionPolicy sitePolicy() {
    try {
      Class<? extends AMPreemptionPolicy> type =
          getConf()
              .getClass(PREEMPTION_POLICY, NoopAMPreemptionPolicy.class, AMPreemptionPolicy.class);
      if (type == MapReduceHook.class) {
        throw new IllegalArgumentException("it names Howdah's hook itself");
      }
      return ReflectionUtils.newInstance(type, getConf());
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("{} cannot be used, so the job has Hadoop's default policy", PREEMPTION_POLICY, e);
      return new NoopAMPreemptionPolicy();
    }
  }

  @Override
  public void preempt(Context context, PreemptionMessage request) {
    preemption.preempt(context, request);
  }

  @Override
  public boolean isPreempted(TaskAttemptId attempt) {
    return preemption.isPreempted(attempt);
  }

  @Override
  public void reportSuccessfulPreemption(TaskAttemptId attempt) {
    preemption.reportSuccessfulPreemption(attempt);
  }

  @Override
  public void handleFailedContainer(TaskAttemptId attempt) {
    preemption.handleFailedContainer(attempt);
  }

  @Override
  public void handleCompletedContainer(TaskAttemptId attempt) {
    preemption.handleCompletedContainer(attempt);
  }

  @Override
  public TaskCheckpointID getCheckpointID(TaskId task) {
    return preemption.getCheckpointID(task);
  }

  @Override
  public void setCheckpointID(TaskId task, TaskCheckpointID checkpoint) {
    preemption.setCheckpointID(task, checkpoint);
  }
}
