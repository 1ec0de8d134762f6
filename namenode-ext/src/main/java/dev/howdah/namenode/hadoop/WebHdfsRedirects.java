package dev.howdah.namenode.hadoop;

import dev.howdah.base.runtime.Faults;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.servlet.DispatcherType;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import javax.servlet.http.HttpServletResponseWrapper;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.web.resources.OffsetParam;
import org.eclipse.jetty.servlet.FilterHolder;

/**
 * Points the redirect of a WebHDFS {@code OPEN} at the replica that the lens would put first. It
 * acts after Hadoop has allowed the request, and changes only the host and port. Any DataNode can
 * serve any file, so a poor choice costs a hop.
 */
public final class WebHdfsRedirects implements Filter {
  private static final String PREFIX = "/webhdfs/v1";

  private final HostNameNode host;
  private final Namespace namespace;
  private final ClientProtocolInterceptor lens;
  private final Faults faults;

  public WebHdfsRedirects(HostNameNode host, ClientProtocolInterceptor lens, Faults faults) {
    this.host = host;
    this.lens = lens;
    this.faults = faults;
    namespace = new Namespace(host);
  }

  public void install() {
    host.nameNode()
        .getHttpServer()
        .getWebAppContext()
        .addFilter(new FilterHolder(this), PREFIX + "/*", EnumSet.of(DispatcherType.REQUEST));
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    chain.doFilter(
        request,
        request instanceof HttpServletRequest get
                && response instanceof HttpServletResponse reply
                && get.getMethod().equals("GET")
                && lens.steersReads()
            ? new Redirect(get, reply)
            : response);
  }

  @Override
  public void init(FilterConfig config) {}

  @Override
  public void destroy() {}

  private Optional<String> better(HttpServletRequest request, String location) throws IOException {
    Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    request.getParameterMap().forEach((name, values) -> parameters.put(name, values[0]));
    // A client that excludes DataNodes is trying again after a failure.
    if (!parameters.getOrDefault("op", "").toUpperCase(Locale.ROOT).equals("OPEN")
        || parameters.containsKey("excludedatanodes")) {
      return Optional.empty();
    }
    URI stock = URI.create(location);
    String path = stock.getPath().substring(PREFIX.length());
    LocatedBlocks file =
        namespace.blockAt(
            path, new OffsetParam(parameters.getOrDefault("offset", "0")).getOffset());
    if (file == null || file.locatedBlockCount() == 0) {
      return Optional.empty();
    }
    DatanodeInfoWithStorage[] replicas = HostReplicas.locations(file.get(0));
    List<String> authorities = Arrays.stream(replicas).map(each -> authority(each, stock)).toList();
    int nearest = authorities.indexOf(stock.getRawAuthority());
    if (nearest < 0) {
      return Optional.empty();
    }
    Collections.swap(Arrays.asList(replicas), 0, nearest);
    file.get(0).updateCachedStorageInfo();
    lens.orderForReader(
        file, host.caller(request).getShortUserName(), request.getRemoteAddr(), path);
    DatanodeInfo best = HostReplicas.locations(file.get(0))[0];
    String start = stock.getScheme() + "://";
    return Optional.of(
        start
            + authority(best, stock)
            + location.substring((start + stock.getRawAuthority()).length()));
  }

  private static String authority(DatanodeInfo node, URI like) {
    int port = like.getScheme().equals("http") ? node.getInfoPort() : node.getInfoSecurePort();
    return node.getHostName() + ":" + port;
  }

  /** One release of Jersey adds the header, and another sets it. */
  private final class Redirect extends HttpServletResponseWrapper {
    private final HttpServletRequest request;

    Redirect(HttpServletRequest request, HttpServletResponse response) {
      super(response);
      this.request = request;
    }

    @Override
    public void setHeader(String name, String value) {
      super.setHeader(name, steered(name, value));
    }

    @Override
    public void addHeader(String name, String value) {
      super.addHeader(name, steered(name, value));
    }

    private String steered(String name, String value) {
      if (!name.equalsIgnoreCase("Location")) {
        return value;
      }
      try {
        return better(request, value).orElse(value);
      } catch (Throwable e) {
        faults.report("lens", "a WebHDFS redirect", e);
        return value;
      }
    }
  }
}
