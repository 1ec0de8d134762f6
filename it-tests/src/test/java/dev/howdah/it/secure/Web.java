package dev.howdah.it.secure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.KerberosUtil;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.GSSName;

/** Calls Howdah's routes over HTTPS as curl would, with a user's ticket or with none. */
final class Web implements AutoCloseable {
  record Answer(int status, String body) {
    /** The number after the first match of the pattern, or 0. */
    long figure(String pattern) {
      Matcher found = Pattern.compile(pattern + "\\s*(\\d+)").matcher(body);
      return found.find() ? Long.parseLong(found.group(1)) : 0;
    }
  }

  private final URLConnectionFactory connections;
  private final URI base;

  Web(Configuration site) {
    connections = URLConnectionFactory.newDefaultURLConnectionFactory(site);
    base = URI.create("https://" + site.get("dfs.namenode.https-address") + "/howdah/");
  }

  /** A null user has no ticket, and a null body makes it a GET. */
  Answer call(UserGroupInformation user, String route, String body) throws Exception {
    var http = (HttpURLConnection) connections.openConnection(base.resolve(route).toURL());
    if (user != null) {
      http.setRequestProperty("Authorization", "Negotiate " + token(user));
    }
    if (body != null) {
      http.setRequestMethod("PUT");
      http.setRequestProperty("Content-Type", "application/yaml");
      http.setDoOutput(true);
      // So that the JDK does not answer a challenge with a ticket of whoever runs the tests.
      http.setFixedLengthStreamingMode(body.length());
      try (OutputStream out = http.getOutputStream()) {
        out.write(body.getBytes(UTF_8));
      }
    }
    int status = http.getResponseCode();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      return new Answer(status, in == null ? "" : new String(in.readAllBytes(), UTF_8));
    }
  }

  @Override
  public void close() {
    connections.destroy();
  }

  private static String token(UserGroupInformation user) throws Exception {
    GSSManager manager = GSSManager.getInstance();
    GSSName service = manager.createName("HTTP@localhost", GSSName.NT_HOSTBASED_SERVICE);
    PrivilegedExceptionAction<byte[]> ask =
        () ->
            manager
                .createContext(service, KerberosUtil.GSS_SPNEGO_MECH_OID, null, 0)
                .initSecContext(new byte[0], 0, 0);
    return Base64.getEncoder().encodeToString(user.doAs(ask));
  }
}
