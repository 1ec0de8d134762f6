package dev.howdah.sandbox;

import dev.howdah.sandbox.hadoop.HostedCoordinator;
import java.io.Closeable;
import java.io.IOException;

/** Ways for the coordinator and ZooKeeper to fail together, while Hadoop's daemons run on. */
public enum Outage {
  /** Both refuse connections. Mending it restarts the NameNode. */
  STOPPED,
  /** Both take connections, and answer nothing. */
  FROZEN;

  /** Lasts until the result is closed. */
  public Closeable strike(EmbeddedCluster cluster) throws IOException {
    HostedCoordinator coordinator = new HostedCoordinator(cluster.nameNode());
    EmbeddedZooKeeper zooKeeper = cluster.zooKeeper();
    Closeable mendCoordinator;
    if (this == STOPPED) {
      zooKeeper.stop();
      coordinator.stop();
      mendCoordinator = cluster::restartNameNode;
    } else {
      zooKeeper.fallSilent();
      mendCoordinator = coordinator.freeze();
    }
    return () -> {
      zooKeeper.start();
      mendCoordinator.close();
    };
  }
}
