package dev.howdah.namenode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandbyTest {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Below those of the sandboxes and the ephemeral ones, so none is taken before it is bound. */
  private int nextPort = ThreadLocalRandom.current().nextInt(10_000, 19_000);

  @Test
  void standbyPointsToWhicheverIsActive(@TempDir Path folder) throws Exception {
    Configuration site = new Configuration();
    site.set("dfs.namenode.plugins", HowdahNameNodePlugin.class.getName());
    var service = new MiniDFSNNTopology.NSConf("ns");
    for (String id : List.of("one", "two")) {
      service.addNN(
          new MiniDFSNNTopology.NNConf(id).setIpcPort(freePort()).setHttpPort(freePort()));
      site.setInt("howdah.coordinator.port.ns." + id, freePort());
    }
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(site, folder.toFile())
            .nnTopology(new MiniDFSNNTopology().addNameservice(service))
            .numDataNodes(0)
            .build()) {
      HttpResponse<String> alone = get(cluster, 0, "v1/status");
      assertThat(alone.statusCode()).isEqualTo(503);
      assertThat(alone.body()).contains("not active").doesNotContain("activeNameNode");
      assertThat(get(cluster, 0, "metrics").body()).contains("howdah_coordinator_active 0");

      for (int active : List.of(1, 0)) {
        cluster.transitionToStandby(1 - active);
        cluster.transitionToActive(active);
        String there = ":" + cluster.getNameNode(active).getHttpAddress().getPort();
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(
                () -> {
                  HttpResponse<String> reply = get(cluster, 1 - active, "v1/status?limit=1");
                  assertThat(reply.statusCode()).isEqualTo(503);
                  assertThat(reply.body()).contains("activeNameNode", there);
                  assertThat(reply.headers().firstValue("Location").orElse(""))
                      .endsWith(there + "/howdah/v1/status?limit=1");
                  assertThat(get(cluster, active, "v1/status").statusCode()).isEqualTo(200);
                });
      }
      assertThat(statusLineWhileTheBodyIsWithheld(cluster)).contains("200");
      assertThat(get(cluster, 0, "v1/health").body()).contains("a policy of its own");
    }
  }

  private HttpResponse<String> get(MiniDFSCluster cluster, int index, String route)
      throws Exception {
    URI uri =
        URI.create(
            "http://127.0.0.1:"
                + cluster.getNameNode(index).getHttpAddress().getPort()
                + "/howdah/"
                + route);
    return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
  }

  /** Jetty dispatches a request only once some of its body has come. */
  private static String statusLineWhileTheBodyIsWithheld(MiniDFSCluster cluster)
      throws IOException {
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(), cluster.getNameNode(0).getHttpAddress().getPort())) {
      socket
          .getOutputStream()
          .write(
              "GET /howdah/v1/status HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
                  .getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }

  private int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(nextPort++, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (BindException taken) {
      return freePort();
    }
  }
}
