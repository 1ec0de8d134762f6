package dev.howdah.bench.disks;

import com.google.common.base.Splitter;
import dev.howdah.sandbox.DaemonJava;
import dev.howdah.sandbox.Folders;
import dev.howdah.sandbox.RestClient;
import dev.howdah.sandbox.Waiting;
import dev.howdah.sandbox.WorkerSocketFactory;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * One run of HDFS on the rig's data, as stock or with Howdah.
 *
 * <p>The NameNode listens on every address of the network namespace, and each worker calls it at
 * the worker's own. That makes it the source of the call too, so the NameNode tells the workers
 * apart as it does on a real network.
 */
final class Daemons implements Closeable {
  private static final int RPC_PORT = 8020;
  private static final int HTTP_PORT = 9870;

  /** Each agent takes the machine's memory for its own, so its share of it is divided. */
  private static final String POLICY =
      "{ mode: active, firstReads: { memory: %s } }".formatted(0.5 / Rig.WORKERS);

  private final Map<String, FileSystem> clients = new HashMap<>();
  private final RestClient rest = new RestClient(URI.create("http://127.0.0.1:" + HTTP_PORT));
  private final Rig rig;
  private final Path home;
  private final Process process;

  /** Takes the keys of each agent, which stock Hadoop ignores. */
  Daemons(Rig rig, Path home, boolean howdah, Map<String, String> agentKeys) throws IOException {
    this.rig = rig;
    this.home = home;
    Path ready = home.resolve("ready");
    Files.deleteIfExists(ready);
    List<String> command = new ArrayList<>(DaemonJava.command());
    command.addAll(
        List.of(
            "-Xms768m",
            "-Xmx768m",
            "-XX:+AlwaysPreTouch",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Djava.net.preferIPv4Stack=true",
            "-Djava.io.tmpdir=" + home,
            "-Djdk.net.hosts.file=" + System.getProperty("jdk.net.hosts.file"),
            "-Dlog4j.configuration=dev/howdah/bench/log4j.properties",
            DaemonsMain.class.getName(),
            ready.toString(),
            write("namenode", site("127.0.0.1", howdah))));
    for (int worker = 0; worker < Rig.WORKERS; worker++) {
      command.add(write("worker" + worker, workerSite(worker, howdah, agentKeys)));
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.INHERIT)
            .redirectError(Redirect.INHERIT);
    builder.environment().put("CLASSPATH", classPath(howdah));
    process = builder.start();
    Waiting.until("HDFS starts", () -> Files.exists(ready) || !process.isAlive());
    if (!process.isAlive()) {
      throw new IOException("HDFS did not start");
    }
    if (howdah) {
      Waiting.until(
          "the policy is stored", () -> rest.send("PUT", "v1/policy", POLICY).statusCode() != 503);
      Waiting.until(
          "the coordinator leads", () -> rest.send("GET", "v1/status", "").statusCode() == 200);
      Waiting.until(
          "every agent reports",
          () ->
              rest.status().mode().equals("active") && rest.status().nodes().size() == Rig.WORKERS);
    }
  }

  RestClient rest() {
    return rest;
  }

  /** The stock client of a user on a worker. Any thread may call. */
  synchronized FileSystem client(String user, int worker) throws IOException, InterruptedException {
    String key = user + "@" + worker;
    FileSystem client = clients.get(key);
    if (client == null) {
      Configuration site = WorkerSocketFactory.onWorker(new HdfsConfiguration(), worker);
      // Only for blocks, so that a limit on the network can tell a worker's own readers.
      site.set(
          "hadoop.rpc.socket.factory.class.ClientProtocol", WorkerSocketFactory.class.getName());
      site.setInt("dfs.blocksize", Rig.BLOCK_BYTES);
      site.set("dfs.client.context", key + process.pid());
      site.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 20);
      site.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
      site.set("fs.permissions.umask-mode", "000");
      URI nameNode = URI.create("hdfs://" + Rig.addressOf(worker) + ":" + RPC_PORT);
      client = FileSystem.newInstance(nameNode, site, user);
      clients.put(key, client);
    }
    return client;
  }

  @Override
  public synchronized void close() throws IOException {
    for (FileSystem client : clients.values()) {
      client.close();
    }
    process.getOutputStream().close();
    process.onExit().join();
    Folders.delete(rig.tiers().resolve("dram"));
  }

  private Configuration site(String nameNode, boolean howdah) {
    Configuration site = new Configuration(false);
    site.set("fs.defaultFS", "hdfs://" + nameNode + ":" + RPC_PORT);
    site.set("hadoop.tmp.dir", home.toString());
    site.set("dfs.namenode.name.dir", home.resolve("namenode").toString());
    site.set("dfs.namenode.rpc-bind-host", "0.0.0.0");
    site.set("dfs.namenode.http-address", "127.0.0.1:" + HTTP_PORT);
    site.setBoolean("dfs.namenode.datanode.registration.ip-hostname-check", false);
    site.setBoolean("dfs.namenode.redundancy.considerLoad", false);
    site.setInt("dfs.namenode.safemode.extension", 0);
    site.setInt("dfs.heartbeat.interval", 1);
    // The scanners' pace is not scaled down.
    site.setInt("dfs.block.scanner.volume.bytes.per.second", 0);
    site.setInt("dfs.datanode.directoryscan.interval", -1);
    if (howdah) {
      site.set("dfs.namenode.plugins", "dev.howdah.namenode.HowdahNameNodePlugin");
      site.set("dfs.datanode.fsdataset.factory", "dev.howdah.agent.HowdahDatasetFactory");
    }
    return site;
  }

  private Configuration workerSite(int worker, boolean howdah, Map<String, String> agentKeys) {
    String address = Rig.addressOf(worker);
    Configuration site = site(address, howdah);
    site.set("dfs.datanode.hostname", address);
    site.set("dfs.datanode.address", address + ":9866");
    site.set("dfs.datanode.ipc.address", address + ":9867");
    site.set("dfs.datanode.http.address", address + ":9864");
    site.set(
        "dfs.datanode.data.dir",
        IntStream.range(0, Rig.DISKS_PER_WORKER)
            .mapToObj(disk -> rig.volume(worker * Rig.DISKS_PER_WORKER + disk) + "/data")
            .collect(Collectors.joining(",")));
    if (howdah) {
      agentKeys.forEach(site::set);
      site.set("howdah.tier.dram.dirs", rig.tiers().resolve("dram").resolve(address).toString());
    }
    return site;
  }

  private String write(String name, Configuration site) throws IOException {
    Path file = home.resolve(name + ".xml");
    try (OutputStream out = Files.newOutputStream(file)) {
      site.writeXml(out);
    }
    return file.toString();
  }

  private static String classPath(boolean howdah) {
    return Splitter.on(File.pathSeparator)
        .splitToList(System.getProperty("java.class.path"))
        .stream()
        .filter(jar -> howdah || !jar.matches(".*/howdah-(daemons|jobs)\\.jar"))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
