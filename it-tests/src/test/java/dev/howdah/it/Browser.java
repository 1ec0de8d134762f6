package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.howdah.sandbox.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Headless Chromium, driven by WebDriver. It can resolve no name but the loopback's. */
final class Browser implements AutoCloseable {
  /** Keys, as WebDriver writes them. */
  static final String TAB = "\ue004";

  static final String ENTER = "\ue007";
  static final String HOME = "\ue011";
  static final String RIGHT = "\ue014";

  static final int DESKTOP_PIXELS = 1320;
  static final int PHONE_PIXELS = 390;

  private static final Gson GSON = new Gson();
  private static final List<String> OPTIONS =
      List.of(
          "--headless",
          "--no-sandbox",
          "--disable-gpu",
          "--hide-scrollbars",
          "--disable-dev-shm-usage",
          "--disable-background-networking",
          "--disable-component-update",
          "--no-proxy-server",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
          "--window-size=1320,1000");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Program driver;
  private String address;

  Browser(Path folder) throws IOException {
    int port = Ports.unused();
    driver = new Program(folder, "chromedriver", "--port=" + port);
    address = "http://127.0.0.1:" + port;
    try {
      await()
          .atMost(Readers.TIMEOUT)
          .ignoreExceptions()
          .untilAsserted(() -> call("GET", "/status", Map.of()));
      var wanted =
          Map.of(
              "goog:chromeOptions",
              Map.of("args", OPTIONS),
              "goog:loggingPrefs",
              Map.of("browser", "WARNING"));
      address +=
          "/session/"
              + call("POST", "/session", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                  .getAsJsonObject()
                  .get("sessionId")
                  .getAsString();
    } catch (RuntimeException | AssertionError e) {
      driver.close();
      throw e;
    }
  }

  void open(URI page) {
    call("POST", "/url", Map.of("url", page.toString()));
  }

  JsonElement run(String script, Object... arguments) {
    return call("POST", "/execute/sync", Map.of("script", script, "args", arguments));
  }

  String text(String selector) {
    return run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)
        .getAsString();
  }

  int count(String selector) {
    return run("return document.querySelectorAll(arguments[0]).length", selector).getAsInt();
  }

  void awaitText(String selector, String... parts) {
    await().atMost(Readers.TIMEOUT).untilAsserted(() -> assertThat(text(selector)).contains(parts));
  }

  /** Keeps pressing the page's button, so as not to wait for its own refreshes. */
  void refreshUntil(String selector, String... parts) {
    await()
        .atMost(Readers.TIMEOUT)
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(
            () -> {
              run("document.getElementById('refresh').click()");
              assertThat(text(selector)).contains(parts);
            });
  }

  /** From now until another page is loaded, notes every text that the element comes to have. */
  void watch(String selector) {
    run(
        """
        const watched = document.querySelector(arguments[0]);
        window.seen = new Set();
        new MutationObserver(() => seen.add(watched.innerText))
            .observe(watched, {subtree: true, childList: true, characterData: true});
        """,
        selector);
  }

  String watchedTexts() {
    return run("return [...seen].join('\\n')").getAsString();
  }

  URI location() {
    return URI.create(call("GET", "/url", Map.of()).getAsString());
  }

  void back() {
    call("POST", "/back", Map.of());
  }

  /** A window cannot be made as narrow as a phone, so the screen is emulated. */
  void resize(int widthPixels) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", widthPixels, "height", 800, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Saves the whole page as a PNG. */
  void photograph(Path file) throws IOException {
    JsonElement picture = devTools("Page.captureScreenshot", Map.of("captureBeyondViewport", true));
    Files.createDirectories(file.getParent());
    Files.write(
        file, Base64.getDecoder().decode(picture.getAsJsonObject().get("data").getAsString()));
  }

  void focus(String selector) {
    run("document.querySelector(arguments[0]).focus()", selector);
  }

  /** Presses a key wherever the focus is. */
  void press(String key) {
    var strokes =
        List.of(Map.of("type", "keyDown", "value", key), Map.of("type", "keyUp", "value", key));
    call(
        "POST",
        "/actions",
        Map.of("actions", List.of(Map.of("type", "key", "id", "keys", "actions", strokes))));
  }

  String focusedText() {
    return run("return document.activeElement.innerText").getAsString();
  }

  void forgetCookies() {
    call("DELETE", "/cookie", Map.of());
  }

  void click(String selector) {
    call("POST", find(selector) + "/click", Map.of());
  }

  void type(String selector, String text) {
    call("POST", find(selector) + "/clear", Map.of());
    call("POST", find(selector) + "/value", Map.of("text", text));
  }

  /** The console's warnings and errors since the last call, refused loads among them. */
  List<JsonElement> complaints() {
    return call("POST", "/se/log", Map.of("type", "browser")).getAsJsonArray().asList();
  }

  @Override
  public void close() {
    try (driver) {
      call("DELETE", "", Map.of());
    }
  }

  private JsonElement devTools(String command, Map<String, ?> parameters) {
    return call("POST", "/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  private String find(String selector) {
    return "/element/"
        + call("POST", "/element", Map.of("using", "css selector", "value", selector))
            .getAsJsonObject()
            .entrySet()
            .iterator()
            .next()
            .getValue()
            .getAsString();
  }

  private JsonElement call(String method, String path, Map<String, ?> body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address + path))
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(method.equals("POST") ? GSON.toJson(body) : ""))
            .build();
    HttpResponse<String> reply =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return JsonParser.parseString(reply.body()).getAsJsonObject().get("value");
  }
}
