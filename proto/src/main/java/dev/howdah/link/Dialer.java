package dev.howdah.link;

import com.google.protobuf.MessageLite;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.CoordinatorGrpc;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ClientResponseObserver;
import java.net.InetSocketAddress;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one stream open to one coordinator, for as long as it lives.
 *
 * <p>A conversation starts only once the coordinator has been reached. All its calls run on the
 * given executor, which must have one thread. Attempts are spread at random and at most five
 * seconds apart, so a thousand agents do not return at once.
 */
public final class Dialer<I, O extends MessageLite> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dialer.class);
  private static final long FIRST_PAUSE_MILLIS = 200;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  private final InetSocketAddress address;
  private final MethodDescriptor<O, I> method;
  private final Conversation.Starter<I, O> starter;
  private final ScheduledExecutorService executor;
  private final ManagedChannel channel;
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private boolean outageLogged;

  private Dialer(
      InetSocketAddress address,
      MethodDescriptor<O, I> method,
      ScheduledExecutorService executor,
      Conversation.Starter<I, O> starter) {
    this.address = address;
    this.method = method;
    this.starter = starter;
    this.executor = executor;
    channel =
        NettyChannelBuilder.forAddress(address.getHostString(), address.getPort())
            .usePlaintext()
            .proxyDetector(target -> null) // A daemon's HTTPS proxy is for the outside world.
            .disableRetry()
            .disableServiceConfigLookUp()
            .executor(this::runUnlessStopped)
            .maxInboundMessageSize(Limits.MESSAGE_BYTES)
            .keepAliveTime(Limits.KEEP_ALIVE.toMillis(), TimeUnit.MILLISECONDS)
            .keepAliveTimeout(Limits.KEEP_ALIVE.toMillis(), TimeUnit.MILLISECONDS)
            .build();
    dialIn(0);
  }

  public static Dialer<AgentCommand, AgentMessage> forAgent(
      InetSocketAddress coordinator,
      ScheduledExecutorService executor,
      Conversation.Starter<AgentCommand, AgentMessage> starter) {
    return new Dialer<>(coordinator, CoordinatorGrpc.getAgentMethod(), executor, starter);
  }

  public static Dialer<SchedulerCommand, SchedulerMessage> forScheduler(
      InetSocketAddress coordinator,
      ScheduledExecutorService executor,
      Conversation.Starter<SchedulerCommand, SchedulerMessage> starter) {
    return new Dialer<>(coordinator, CoordinatorGrpc.getSchedulerMethod(), executor, starter);
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  /** A rejection would break off gRPC's own shutdown, and leave the connection open. */
  private void runUnlessStopped(Runnable callback) {
    try {
      executor.execute(callback);
    } catch (RejectedExecutionException stopping) {
      LOG.debug("Dropped a callback from {}, since the plugin has stopped", address);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed call reports through its observer.
  private void dialIn(long millis) {
    try {
      executor.schedule(this::dial, millis, TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException stopping) {
      close();
    }
  }

  private void dial() {
    if (!channel.isShutdown()) {
      channel.resetConnectBackoff(); // gRPC's own pause would grow to two minutes.
      ClientCalls.asyncBidiStreamingCall(channel.newCall(method, CallOptions.DEFAULT), new Call());
    }
  }

  private final class Call implements ClientResponseObserver<O, I> {
    private @Nullable Stream<I, O> stream;

    @Override
    public void beforeStart(ClientCallStreamObserver<O> outbound) {
      outbound.setOnReadyHandler(
          () -> {
            if (stream == null) {
              stream = new Stream<>(outbound);
              stream.begin(starter);
            }
          });
    }

    @Override
    public void onNext(I message) {
      if (pauseMillis > FIRST_PAUSE_MILLIS || outageLogged) {
        LOG.info("Howdah hears from the coordinator at {} again", address);
      }
      pauseMillis = FIRST_PAUSE_MILLIS;
      outageLogged = false;
      if (stream != null) {
        stream.onNext(message);
      }
    }

    @Override
    public void onError(Throwable cause) {
      if (stream != null) {
        stream.finish();
      }
      if (channel.isShutdown()) {
        return;
      }
      if (!outageLogged) {
        outageLogged = true;
        Status status = Status.fromThrowable(cause);
        LOG.info(
            "Howdah has no link to the coordinator at {} ({}: {}), and keeps trying",
            address,
            status.getCode(),
            status.getDescription());
      }
      dialIn(ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis));
      pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    }

    @Override
    public void onCompleted() {
      onError(Status.UNAVAILABLE.withDescription("it ended the stream").asException());
    }
  }
}
