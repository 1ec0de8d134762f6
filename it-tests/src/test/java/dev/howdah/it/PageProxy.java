package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Stands between a browser and a real NameNode, and can delay, edit or misdirect single replies.
 */
final class PageProxy implements AutoCloseable {
  /**
   * The NameNode's reply to a request is {@code ready}, and goes on once it is {@code released}.
   */
  record Delay(
      CompletableFuture<Void> ready,
      CompletableFuture<Void> released,
      CompletableFuture<Void> sent) {}

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Delay> delays = new ConcurrentHashMap<>();
  private final Map<String, Consumer<JsonObject>> edits = new ConcurrentHashMap<>();
  private final HttpServer server;
  private final URI nameNode;
  private volatile boolean mounted = true;

  PageProxy(URI nameNode) throws IOException {
    this.nameNode = nameNode;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(threads);
    server.createContext("/", this::pass);
    server.start();
  }

  URI page(String query) {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/howdah/" + query);
  }

  /** Holds back the replies to requests whose address has this text. */
  Delay delay(String text) {
    Delay delay =
        new Delay(new CompletableFuture<>(), new CompletableFuture<>(), new CompletableFuture<>());
    delays.put(text, delay);
    return delay;
  }

  void edit(String route, Consumer<JsonObject> edit) {
    edits.put("/howdah/" + route, edit);
  }

  /**
   * While it is false, Hadoop's own web server answers, as it does before it has loaded its
   * plugins.
   */
  void setMounted(boolean mounted) {
    this.mounted = mounted;
  }

  @Override
  public void close() {
    delays.values().forEach(delay -> delay.released().complete(null));
    server.stop(0);
    threads.shutdown();
  }

  private void pass(HttpExchange exchange) throws IOException {
    String address = exchange.getRequestURI().toString();
    List<Delay> held = delays.keySet().stream().filter(address::contains).map(delays::get).toList();
    try (exchange) {
      URI target = nameNode.resolve(mounted ? address : "/unmounted" + address);
      HttpResponse<String> reply =
          http.sendAsync(
                  HttpRequest.newBuilder(target).build(), HttpResponse.BodyHandlers.ofString())
              .join();
      String body = reply.body();
      Consumer<JsonObject> edit = edits.get(target.getPath());
      if (edit != null) {
        JsonObject json = JsonParser.parseString(body).getAsJsonObject();
        edit.accept(json);
        body = json.toString();
      }
      for (Delay delay : held) {
        delay.ready().complete(null);
        delay.released().join();
      }
      for (String header : List.of("Content-Type", "Content-Security-Policy")) {
        reply
            .headers()
            .firstValue(header)
            .ifPresent(value -> exchange.getResponseHeaders().add(header, value));
      }
      exchange.sendResponseHeaders(reply.statusCode(), 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    } finally {
      held.forEach(delay -> delay.sent().complete(null));
    }
  }
}
