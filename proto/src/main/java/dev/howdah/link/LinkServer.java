package dev.howdah.link;

import com.google.protobuf.MessageLite;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.CoordinatorGrpc;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * The coordinator's port.
 *
 * <p>All conversations run on the given executor. Since a stream's next message is not read until
 * its last has been handled, a busy executor slows the senders and its queue stays short.
 */
public final class LinkServer implements AutoCloseable {
  private static final int WINDOW_BYTES = 256 << 10;

  private final Server server;

  public LinkServer(
      InetSocketAddress address,
      Executor executor,
      Conversation.Starter<AgentMessage, AgentCommand> agents,
      Conversation.Starter<SchedulerMessage, SchedulerCommand> schedulers)
      throws IOException {
    long keepAliveMillis = Limits.KEEP_ALIVE.toMillis();
    server =
        NettyServerBuilder.forAddress(address)
            .executor(executor)
            .flowControlWindow(WINDOW_BYTES)
            .maxConcurrentCallsPerConnection(4)
            .maxInboundMessageSize(Limits.MESSAGE_BYTES)
            .keepAliveTime(keepAliveMillis, TimeUnit.MILLISECONDS)
            .keepAliveTimeout(keepAliveMillis, TimeUnit.MILLISECONDS)
            .permitKeepAliveTime(keepAliveMillis / 2, TimeUnit.MILLISECONDS)
            .permitKeepAliveWithoutCalls(true)
            .addService(
                new CoordinatorGrpc.CoordinatorImplBase() {
                  @Override
                  public StreamObserver<AgentMessage> agent(StreamObserver<AgentCommand> out) {
                    return accept(out, agents);
                  }

                  @Override
                  public StreamObserver<SchedulerMessage> scheduler(
                      StreamObserver<SchedulerCommand> out) {
                    return accept(out, schedulers);
                  }
                })
            .build()
            .start();
  }

  public int port() {
    return server.getPort();
  }

  /** Ends every stream, and waits briefly for the port to be free. */
  @Override
  public void close() {
    try {
      server.shutdownNow().awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static <I, O extends MessageLite> StreamObserver<I> accept(
      StreamObserver<O> observer, Conversation.Starter<I, O> starter) {
    ServerCallStreamObserver<O> outbound = (ServerCallStreamObserver<O>) observer;
    Stream<I, O> stream = new Stream<>(outbound);
    outbound.setOnCancelHandler(stream::finish);
    outbound.setOnCloseHandler(stream::finish);
    stream.begin(starter);
    return stream;
  }
}
