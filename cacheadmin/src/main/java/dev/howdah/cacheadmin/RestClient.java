package dev.howdah.cacheadmin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DFSUtil;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Calls Howdah's routes on the active NameNode of the default file system. */
final class RestClient implements AutoCloseable {
  /** A reply with status 200. */
  record Document(String body, String version) {}

  /** The policy was changed by someone else first. */
  static final class OvertakenException extends IOException {
    private static final long serialVersionUID = 1;

    OvertakenException(String detail) {
      super(detail);
    }
  }

  private final Configuration site;
  private final URLConnectionFactory connections;

  RestClient(Configuration site) {
    this.site = site;
    connections = URLConnectionFactory.newDefaultURLConnectionFactory(site);
  }

  Document get(String route) throws IOException {
    return call(route, null);
  }

  /** Replaces the version that the document names. */
  Document put(String route, Document document) throws IOException {
    return call(route, document);
  }

  @Override
  public void close() {
    connections.destroy();
  }

  /** Tries each NameNode in turn: a standby, like a dead one, is simply unavailable. */
  private Document call(String route, @Nullable Document upload) throws IOException {
    String user =
        URLEncoder.encode(UserGroupInformation.getCurrentUser().getShortUserName(), UTF_8);
    List<String> failures = new ArrayList<>();
    for (URI nameNode : nameNodes()) {
      HttpURLConnection http;
      try {
        http = send(nameNode.resolve("/howdah/" + route + "?user.name=" + user), upload);
      } catch (IOException e) {
        failures.add("cannot reach " + nameNode + ": " + e.getMessage());
        continue;
      }
      switch (http.getResponseCode()) {
        case HttpURLConnection.HTTP_OK -> {
          String version = Objects.requireNonNullElse(http.getHeaderField("ETag"), "");
          return new Document(text(http.getInputStream()), version);
        }
        case HttpURLConnection.HTTP_UNAVAILABLE, HttpURLConnection.HTTP_NOT_FOUND ->
            failures.add(nameNode + ": " + detail(http));
        case HttpURLConnection.HTTP_PRECON_FAILED -> throw new OvertakenException(detail(http));
        default -> throw new IOException(detail(http));
      }
    }
    throw new IOException(String.join("\n", failures));
  }

  private HttpURLConnection send(URI uri, @Nullable Document upload) throws IOException {
    HttpURLConnection http = (HttpURLConnection) connections.openConnection(uri.toURL());
    if (upload != null) {
      http.setRequestMethod("PUT");
      http.setRequestProperty("Content-Type", "application/json");
      http.setRequestProperty("If-Match", upload.version());
      http.setDoOutput(true);
      try (OutputStream out = http.getOutputStream()) {
        out.write(upload.body().getBytes(UTF_8));
      }
    }
    http.getResponseCode();
    return http;
  }

  private List<URI> nameNodes() throws IOException {
    URI fileSystem = FileSystem.getDefaultUri(site);
    if (!"hdfs".equalsIgnoreCase(fileSystem.getScheme()) || fileSystem.getHost() == null) {
      throw new IOException(fileSystem + " is not an HDFS name service; name one with -fs");
    }
    String scheme = DFSUtil.getHttpClientScheme(site);
    String service = fileSystem.getHost();
    List<URI> found = new ArrayList<>();
    if (DFSUtilClient.getNameServiceIds(site).contains(service)) {
      for (InetSocketAddress rpc :
          DFSUtilClient.getAddressesForNameserviceId(
                  site, service, null, "dfs.namenode.rpc-address")
              .values()) {
        found.add(DFSUtil.getInfoServer(rpc, site, scheme));
      }
    }
    if (found.isEmpty()) {
      found.add(DFSUtil.getInfoServer(DFSUtilClient.getNNAddress(fileSystem), site, scheme));
    }
    return found;
  }

  private static String detail(HttpURLConnection http) throws IOException {
    if (String.valueOf(http.getContentType()).startsWith("application/problem+json")) {
      String body = text(http.getErrorStream());
      return JsonParser.parseString(body).getAsJsonObject().get("detail").getAsString();
    }
    return http.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND
        ? "Howdah is not installed in this NameNode; see dfs.namenode.plugins"
        : "HTTP " + http.getResponseCode() + " " + http.getResponseMessage();
  }

  private static String text(InputStream stream) throws IOException {
    try (stream) {
      return new String(stream.readAllBytes(), UTF_8);
    }
  }
}
