package dev.howdah.namenode.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.retry.RetryNTimes;
import org.apache.hadoop.conf.Configuration;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;

/** Keeps each text in a znode, in a folder that all NameNodes of a cluster share. */
public final class ZooKeeperStore implements Store {
  private static final int CONNECT_MILLIS = 3_000;
  private static final int SESSION_MILLIS = 10_000;

  private final String quorum;
  private final String folder;
  private final ZooKeeperAccess access;
  private final CuratorFramework client;

  public ZooKeeperStore(String quorum, String clusterId, Configuration site) throws IOException {
    this.quorum = quorum;
    folder = "/howdah/" + URLEncoder.encode(clusterId, UTF_8);
    access = new ZooKeeperAccess(site, folder);
    client =
        access
            .builder()
            .connectString(quorum)
            .ensembleTracker(false)
            .connectionTimeoutMs(CONNECT_MILLIS)
            .sessionTimeoutMs(SESSION_MILLIS)
            .retryPolicy(new RetryNTimes(0, 0))
            .build();
    client.start();
  }

  @Override
  public Optional<Revision> read(String name) throws IOException {
    String path = folder + "/" + name;
    return call(
        () -> {
          Stat stat = new Stat();
          try {
            byte[] data = client.getData().storingStatIn(stat).forPath(path);
            String text = data == null ? "" : new String(data, UTF_8);
            return Optional.of(new Revision(text, stat.getVersion()));
          } catch (KeeperException.NoNodeException absent) {
            return Optional.empty();
          }
        });
  }

  @Override
  public boolean replace(String name, Optional<Revision> expected, String text) throws IOException {
    String path = folder + "/" + name;
    return call(
        () -> {
          try {
            if (expected.isPresent()) {
              client
                  .setData()
                  .withVersion(expected.get().number())
                  .forPath(path, text.getBytes(UTF_8));
            } else {
              client.create().creatingParentsIfNeeded().forPath(path, text.getBytes(UTF_8));
            }
            return true;
          } catch (KeeperException.BadVersionException
              | KeeperException.NodeExistsException
              | KeeperException.NoNodeException overtaken) {
            return false;
          }
        });
  }

  @Override
  public void close() {
    client.close();
    access.close();
  }

  @Override
  public String toString() {
    return folder + " in ZooKeeper at " + quorum;
  }

  private <T> T call(Callable<T> operation) throws IOException {
    try {
      access.awaitReady(client, CONNECT_MILLIS);
      return operation.call();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while using " + this, e);
    } catch (Exception e) {
      throw new IOException("cannot use " + this + ": " + e.getMessage(), e);
    }
  }
}
