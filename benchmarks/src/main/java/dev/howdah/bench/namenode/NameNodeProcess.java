package dev.howdah.bench.namenode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.howdah.bench.hadoop.FilledNameNode;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.Ports;
import dev.howdah.sandbox.RestClient;
import dev.howdah.sandbox.Waiting;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** A {@link FilledNameNode} in a JVM of its own, so that its heap and threads are its alone. */
public final class NameNodeProcess implements Closeable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final String HOST = LOOPBACK.getHostAddress();

  private final Path folder;
  private final boolean howdah;
  private final InetSocketAddress rpc;
  private final InetSocketAddress coordinator;
  private final URI http;
  private final RestClient rest;
  private final Process process;

  /** Does not wait for it: see {@link #awaitReady}. */
  public NameNodeProcess(Path folder, boolean howdah, List<String> jvmOptions) throws IOException {
    this.folder = folder;
    this.howdah = howdah;
    rpc = new InetSocketAddress(LOOPBACK, Ports.unused());
    coordinator = new InetSocketAddress(LOOPBACK, Ports.unused());
    http = URI.create("http://" + HOST + ":" + Ports.unused());
    rest = new RestClient(http);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    command.addAll(
        List.of(
            "-Xmx3g", // Howdah tracks a million blocks only in a heap of 2.5 GB or more.
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-Djava.net.preferIPv4Stack=true",
            "-Djava.io.tmpdir=" + folder,
            "-Dlog4j.configuration=dev/howdah/bench/log4j.properties",
            FilledNameNode.class.getName(),
            writeSite().toString(),
            folder.resolve("ready").toString()));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    process = builder.start();
  }

  /** Waits for its files, and makes Howdah active under the default policy. */
  public void awaitReady() throws IOException {
    Waiting.until(
        "the NameNode has its files",
        () -> !process.isAlive() || Files.exists(folder.resolve("ready")));
    if (!process.isAlive()) {
      throw new IOException("the NameNode ended:\n" + Files.readString(log().toPath()));
    }
    if (howdah) {
      Waiting.until("it leads", () -> rest.send("GET", "v1/status", "").statusCode() == 200);
      rest.putPolicy("mode: active");
    }
  }

  public InetSocketAddress rpcAddress() {
    return rpc;
  }

  public InetSocketAddress coordinatorAddress() {
    return coordinator;
  }

  public RestClient rest() {
    return rest;
  }

  /** The numbers of one of Hadoop's own beans. */
  public Map<String, Double> bean(String name) throws IOException {
    URI uri = http.resolve("/jmx?qry=Hadoop:service=NameNode,name=" + name);
    try (InputStream in = uri.toURL().openStream()) {
      JsonNode reply =
          Json.read(new String(in.readAllBytes(), StandardCharsets.UTF_8), JsonNode.class);
      JsonNode bean = reply.path("beans").path(0);
      Map<String, Double> numbers = new TreeMap<>();
      bean.fieldNames().forEachRemaining(key -> numbers.put(key, bean.path(key).asDouble()));
      return numbers;
    }
  }

  /** What is left after a full collection. */
  long liveHeapBytes() throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process histogram =
        new ProcessBuilder(jcmd.toString(), "" + process.pid(), "GC.class_histogram").start();
    String text = new String(histogram.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    Matcher total = Pattern.compile("(?m)^Total +\\d+ +(\\d+)").matcher(text);
    if (!total.find()) {
      throw new IOException("jcmd gave no histogram of the NameNode's heap: " + text);
    }
    return Long.parseLong(total.group(1));
  }

  long processorNanos() {
    return process.info().totalCpuDuration().orElseThrow().toNanos();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private File log() {
    return folder.resolve("namenode.log").toFile();
  }

  private Path writeSite() throws IOException {
    Configuration site = new Configuration(false);
    site.set("fs.defaultFS", "hdfs://" + HOST + ":" + rpc.getPort());
    site.set("hadoop.tmp.dir", folder.toString());
    site.set("dfs.namenode.http-address", http.getAuthority());
    site.set("dfs.namenode.lock.detailed-metrics.enabled", "true");
    // The DataNodes send one heartbeat and no block report.
    site.set("dfs.namenode.datanode.registration.ip-hostname-check", "false");
    site.set("dfs.namenode.heartbeat.recheck-interval", "3600000");
    site.set("dfs.namenode.stale.datanode.interval", "3600000");
    if (howdah) {
      site.set("dfs.namenode.plugins", "dev.howdah.namenode.HowdahNameNodePlugin");
      site.setInt("howdah.coordinator.port", coordinator.getPort());
    }
    Path file = folder.resolve("site.xml");
    try (OutputStream out = Files.newOutputStream(file)) {
      site.writeXml(out);
    }
    return file;
  }
}
