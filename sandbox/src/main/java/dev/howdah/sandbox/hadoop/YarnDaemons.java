package dev.howdah.sandbox.hadoop;

import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.service.ServiceOperations;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.jspecify.annotations.Nullable;

/** A ResourceManager, NodeManagers and MapReduce's history server, in one JVM. */
public final class YarnDaemons implements Closeable {
  private final Deque<Service> started = new ArrayDeque<>();
  private @Nullable ResourceManager resourceManager;

  public void start(Configuration site, List<Configuration> workerSites) {
    // YARN keeps the bounds on a container's size in static fields, from whoever asked first.
    ResourceUtils.resetResourceTypes(site);
    resourceManager = new ResourceManager();
    start(resourceManager, site);
    start(new JobHistoryServer(), site);
    workerSites.forEach(workerSite -> start(new NodeManager(), workerSite));
  }

  private void start(Service daemon, Configuration site) {
    started.push(daemon);
    daemon.init(new YarnConfiguration(site));
    daemon.start();
  }

  public int liveNodes() {
    return resourceManager == null
        ? 0
        : resourceManager.getResourceScheduler().getNumClusterNodes();
  }

  @Override
  public void close() {
    while (!started.isEmpty()) {
      ServiceOperations.stopQuietly(started.pop());
    }
  }
}
