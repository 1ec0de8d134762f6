package dev.howdah.namenode.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.howdah.namenode.hadoop.HostNameNode;
import java.io.IOException;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Carries requests from the NameNode's web server to the {@link Api}. Public only for Jetty. */
public final class HowdahServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  @FunctionalInterface
  interface Responder {
    Reply answer(HttpServletRequest request);
  }

  private record Served(Spnego spnego, Responder responder) {}

  static void serve(HostNameNode host, Responder responder) {
    host.serve("/howdah/*", HowdahServlet.class, new Served(new Spnego(host.site()), responder));
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Served served = (Served) getServletContext().getAttribute(HowdahServlet.class.getName());
    Reply reply = served.spnego().answer(request, response, served.responder());
    byte[] body =
        (reply.body().endsWith("\n") ? reply.body() : reply.body() + "\n").getBytes(UTF_8);
    response.setStatus(reply.status());
    response.setContentType(reply.contentType() + "; charset=utf-8");
    response.setHeader("X-Content-Type-Options", "nosniff");
    reply.headers().forEach(response::setHeader);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
