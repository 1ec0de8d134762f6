package dev.howdah.it;

import static org.awaitility.Awaitility.await;

import dev.howdah.sandbox.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.hdfs.server.federation.resolver.NamenodeStatusReport;
import org.apache.hadoop.hdfs.server.federation.router.Router;
import org.apache.hadoop.hdfs.server.federation.store.MountTableStore;
import org.apache.hadoop.hdfs.server.federation.store.driver.impl.StateStoreFileImpl;
import org.apache.hadoop.hdfs.server.federation.store.protocol.AddMountTableEntryRequest;
import org.apache.hadoop.hdfs.server.federation.store.records.MountTable;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;

/** Hadoop's own router in this JVM, in front of one NameNode, whose name service it calls east. */
final class EmbeddedRouter implements AutoCloseable {
  private static final String KEYS = "dfs.federation.router.";

  private final Router router = new Router();
  private final Configuration site;

  /** Paths under no mount go to the same path in that name service. */
  EmbeddedRouter(Configuration clusterSite, URI nameNode, Path directory) throws IOException {
    site = new Configuration(clusterSite);
    site.set("dfs.nameservices", "east");
    site.set("dfs.namenode.rpc-address.east", nameNode.getAuthority());
    site.set(KEYS + "default.nameserviceId", "east");
    site.set(KEYS + "store.driver.class", StateStoreFileImpl.class.getName());
    site.set(KEYS + "store.driver.file.directory", directory.toString());
    for (String server : List.of("rpc", "admin")) {
      site.set(KEYS + server + "-address", "localhost:" + Ports.unused());
      site.set(KEYS + server + "-bind-host", "127.0.0.1");
    }
    for (String service :
        List.of("http", "metrics", "safemode", "heartbeat", "namenode.heartbeat")) {
      site.setBoolean(KEYS + service + ".enable", false);
    }
    router.init(new Configuration(site));
    router.start();
    await().atMost(Readers.TIMEOUT).until(router.getStateStore()::isDriverReady);
    String rpc = nameNode.getAuthority();
    NamenodeStatusReport report =
        new NamenodeStatusReport("east", "one", rpc, rpc, rpc, "http", rpc);
    report.setNamespaceInfo(new NamespaceInfo(1, "cluster", "pool", 0));
    report.setHAServiceState(HAServiceState.ACTIVE);
    router.getNamenodeResolver().registerNamenode(report);
    router.getStateStore().refreshCaches(true);
  }

  URI uri() {
    return URI.create("hdfs://" + site.get(KEYS + "rpc-address"));
  }

  /** The site files of a client whose default file system is this router. */
  Configuration clientSite() {
    Configuration client = new Configuration(site);
    FileSystem.setDefaultUri(client, uri());
    return client;
  }

  void mount(String source, String target) throws IOException {
    MountTable entry = MountTable.newInstance(source, Map.of("east", target));
    router
        .getStateStore()
        .getRegisteredRecordStore(MountTableStore.class)
        .addMountTableEntry(AddMountTableEntryRequest.newInstance(entry));
    router.getStateStore().refreshCaches(true);
  }

  @Override
  public void close() {
    router.stop();
  }
}
