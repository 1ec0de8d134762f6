package dev.howdah.namenode.hadoop;

import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.namenode.applications.ApplicationIds;
import dev.howdah.namenode.locations.AnnouncedFiles;
import dev.howdah.namenode.locations.BlockLocationEventQueue;
import dev.howdah.namenode.locations.BlockLocationEventQueue.BlockLocationEvent;
import dev.howdah.namenode.locations.CachePoolClients;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.namenode.locations.ClusterLoad;
import dev.howdah.namenode.locations.ListingNarrower;
import dev.howdah.namenode.locations.RuleTreeChanges;
import dev.howdah.namenode.locations.UserRules;
import dev.howdah.policy.FirstReads;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Steering;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.ClientNamenodeProtocol;
import org.apache.hadoop.hdfs.protocolPB.ClientNamenodeProtocolPB;
import org.apache.hadoop.hdfs.protocolPB.ClientNamenodeProtocolServerSideTranslatorPB;
import org.apache.hadoop.hdfs.server.namenode.NameNodeRpcServer;
import org.apache.hadoop.ipc.HowdahProtocols;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.jspecify.annotations.Nullable;

/**
 * Shows clients the cache, by editing the NameNode's replies on their way out. It also tells the
 * coordinator who was given which blocks.
 *
 * <p>It runs on the RPC handlers, after the namesystem's lock is released, and never waits for the
 * coordinator. Each block of a reply is replaced whole or not at all, so after any fault the reply
 * is valid.
 */
public final class ClientProtocolInterceptor implements InvocationHandler {
  /** In the caller context of the job hook, whose listings only look for cached hosts. */
  private static final String JOB_HOOK = "howdah_hook_";

  /** And in that of its first round, which looks up the job's splits. */
  private static final String JOB_HOOK_PLAN = JOB_HOOK + "plan_";

  private static final long[] NO_BLOCKS = {};

  /** A call whose reply has locations. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Call(
      List<LocatedBlocks> files, Object reply, Object @Nullable [] arguments, UserRules rules) {
    String path() {
      return arguments != null && arguments[0] instanceof String first ? first : "";
    }

    long offset() {
      return number(1, 0);
    }

    long bytes() {
      return number(2, Long.MAX_VALUE);
    }

    private long number(int place, long otherwise) {
      return arguments != null && arguments.length > place && arguments[place] instanceof Long given
          ? given
          : otherwise;
    }
  }

  private final NameNodeRpcServer stock;
  private final CachedBlocksMap view;
  private final BlockLocationEventQueue locationEvents;
  private final Faults faults;
  private final Clock clock;
  private final CachePoolClients cachePoolClients;
  private final ReplyEditor editor;
  private final Collection<String> ipProxyUsers;
  private final ReadSignals signals;
  private final PlannerCalls plannerCalls;
  private final ListingNarrower narrower;
  private final RuleTreeChanges ruleTrees = new RuleTreeChanges();
  private volatile UserRules rules = new UserRules(Policy.DEFAULT);
  private volatile Object service = new Object();

  public ClientProtocolInterceptor(
      HostNameNode host,
      CachedBlocksMap view,
      BlockLocationEventQueue locationEvents,
      Faults faults,
      MeterRegistry meters,
      Clock clock) {
    this.locationEvents = locationEvents;
    this.view = view;
    this.faults = faults;
    this.clock = clock;
    stock = (NameNodeRpcServer) host.nameNode().getRpcServer();
    cachePoolClients = new CachePoolClients(clock);
    HostReplicas replicas = HostReplicas.of(host);
    ipProxyUsers = host.site().getStringCollection(RpcCaller.IP_PROXY_USERS_KEY);
    editor = new ReplyEditor(view, replicas, cachePoolClients, clock);
    signals = new ReadSignals(host);
    plannerCalls = new PlannerCalls(signals.openBytes());
    narrower = new ListingNarrower(view::holdersOf, replicas, meters);
  }

  /** Registers the client protocol again, with the lens in front of the stock server. */
  public void install() throws IOException {
    ClientProtocol wrapped =
        (ClientProtocol)
            Proxy.newProxyInstance(
                ClientProtocol.class.getClassLoader(), new Class<?>[] {ClientProtocol.class}, this);
    service =
        ClientNamenodeProtocol.newReflectiveBlockingService(
            new ClientNamenodeProtocolServerSideTranslatorPB(wrapped));
    stock
        .getClientRpcServer()
        .addProtocol(RPC.RpcKind.RPC_PROTOCOL_BUFFER, ClientNamenodeProtocolPB.class, service);
  }

  /** False too if something else has registered the client protocol since. */
  public boolean isInstalled() {
    return HowdahProtocols.dispatchesTo(stock.getClientRpcServer(), service);
  }

  public RuleTreeChanges ruleTrees() {
    return ruleTrees;
  }

  public void setPolicy(Policy changed) {
    rules = new UserRules(changed);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getName().equals("listCachePools")) {
      // Before the call, so that a standby, which refuses it, knows the client too.
      faults.contain(
          "lens",
          method.getName(),
          () -> cachePoolClients.add(RpcCaller.current().user(), Server.getClientId()));
    }
    Object reply;
    try {
      reply = method.invoke(stock, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    UserRules inForce = rules;
    if (inForce.policy().mode() != Mode.DISABLED) {
      try {
        if (reply instanceof LocatedBlocks opened) {
          show(new Call(List.of(opened), reply, arguments, inForce));
        } else if (reply instanceof HdfsLocatedFileStatus file && file.getLocatedBlocks() != null) {
          show(new Call(List.of(file.getLocatedBlocks()), reply, arguments, inForce));
        } else if (reply instanceof DirectoryListing listing) {
          show(new Call(locatedFiles(listing), reply, arguments, inForce));
        } else if (arguments != null) {
          ruleTrees.onCall(method.getName(), arguments, inForce.policy().cacheRules());
          if (method.getName().equals("addBlock") || method.getName().equals("complete")) {
            noteWrite(reply, arguments, inForce.policy().firstReadsInForce());
          }
        }
      } catch (Throwable e) {
        faults.report("lens", method.getName(), e);
      }
    }
    return reply;
  }

  boolean steersReads() {
    Policy policy = rules.policy();
    return policy.mode() == Mode.ACTIVE && policy.steering().reads();
  }

  /** Orders the replicas for a reader who has not come by RPC. The coordinator hears nothing. */
  void orderForReader(LocatedBlocks file, String user, String address, String path) {
    UserRules inForce = rules;
    boolean excluded = inForce.excludes(user);
    editor.edit(
        List.of(file),
        new ReplyEditor.Viewer(
            user, address, path, ReplyEditor.Purpose.REDIRECT, excluded, !excluded && knowsDisks()),
        inForce);
  }

  private boolean knowsDisks() {
    return view.disks().isUsable(clock.monotonicMillis());
  }

  private void show(Call call) throws IOException {
    long[] blockIds = blockIds(call.files());
    if (blockIds.length == 0) {
      return;
    }
    RpcCaller caller = RpcCaller.current();
    Policy policy = call.rules().policy();
    boolean listed =
        call.reply() instanceof DirectoryListing
            || (call.reply() instanceof LocatedBlocks range
                && plannerCalls.includes(
                    caller,
                    call.path(),
                    range,
                    call.offset(),
                    call.bytes(),
                    clock.monotonicMillis()));
    boolean excluded = call.rules().excludes(caller.user());
    boolean fromHook = caller.context().contains(JOB_HOOK);
    boolean narrowed = false;
    AnnouncedFiles announced = null;
    if (policy.mode() == Mode.ACTIVE) {
      boolean knowsDisks = !excluded && knowsDisks();
      boolean marked =
          editor.edit(
              call.files(),
              new ReplyEditor.Viewer(
                  caller.user(),
                  caller.address(ipProxyUsers),
                  call.path(),
                  purposeOf(call, listed, fromHook),
                  excluded,
                  knowsDisks),
              call.rules());
      narrowed =
          marked
              && listed
              && !fromHook
              && narrow(call.files(), caller, call.path(), policy.steering());
      if (knowsDisks && policy.firstReads().readAhead()) {
        announced = announcedBy(call, !fromHook || caller.context().contains(JOB_HOOK_PLAN));
      }
    }
    boolean ranked = !(listed && (excluded || fromHook));
    if (ranked || announced != null) {
      locationEvents.add(
          new BlockLocationEvent(
              ranked ? blockIds : NO_BLOCKS,
              listed,
              caller.user(),
              caller.context(),
              narrowed,
              call.path(),
              caller.realUser(),
              announced));
    }
  }

  private ReplyEditor.Purpose purposeOf(Call call, boolean listed, boolean fromHook) {
    if (fromHook) {
      return ReplyEditor.Purpose.PLACE_TASKS;
    }
    if (listed) {
      return ReplyEditor.Purpose.LIST;
    }
    return signals.isOpen(call.files().get(0), call.offset(), call.bytes())
        ? ReplyEditor.Purpose.OPEN
        : ReplyEditor.Purpose.LOCATE;
  }

  /** After the edit, since an open announces the replicas that its reader was sent to. */
  private @Nullable AnnouncedFiles announcedBy(Call call, boolean plansByListing)
      throws IOException {
    AnnouncedFiles announced;
    if (call.reply() instanceof DirectoryListing listing) {
      announced = plansByListing ? signals.ofListing(listing) : null;
    } else if (call.reply() instanceof HdfsLocatedFileStatus file && !signals.mayRead(file)) {
      announced = null;
    } else {
      announced = signals.ofRange(call.files().get(0), call.offset(), call.bytes());
    }
    return announced == null || announced.files().isEmpty() ? null : announced;
  }

  /** The third argument of both calls is the block that the writer has just finished, if any. */
  private void noteWrite(@Nullable Object reply, Object[] arguments, FirstReads allowed) {
    if (!allowed.freshOutput() || !knowsDisks()) {
      return;
    }
    AnnouncedFiles finished =
        arguments[2] instanceof ExtendedBlock block ? signals.ofFinished(block) : null;
    if (finished != null && arguments[0] instanceof String path) {
      RpcCaller caller = RpcCaller.current();
      locationEvents.add(
          new BlockLocationEvent(
              NO_BLOCKS,
              true,
              caller.user(),
              caller.context(),
              false,
              path,
              caller.realUser(),
              finished));
    }
    if (reply instanceof LocatedBlock allocated) {
      signals.onAllocated(allocated);
    }
  }

  /** Narrows a listing if the policy says so, and returns whether any block was narrowed. */
  private boolean narrow(
      List<LocatedBlocks> files, RpcCaller caller, String path, Steering policy) {
    if (!policy.narrows(caller.context(), caller.user(), path)) {
      return false;
    }
    ClusterLoad load = view.load();
    boolean mayNarrow =
        load.isReported() || policy.narrowsWithoutLoad(caller.context(), caller.user(), path);
    return narrower.apply(
        files,
        mayNarrow ? load.latestFor(ApplicationIds.inContext(caller.context())) : null,
        caller.user() + " " + caller.context(),
        clock.monotonicMillis());
  }

  private static List<LocatedBlocks> locatedFiles(DirectoryListing listing) {
    List<LocatedBlocks> files = new ArrayList<>();
    for (HdfsFileStatus status : listing.getPartialListing()) {
      if (status instanceof HdfsLocatedFileStatus file && file.getLocatedBlocks() != null) {
        files.add(file.getLocatedBlocks());
      }
    }
    return files;
  }

  private static long[] blockIds(List<LocatedBlocks> files) {
    int count = 0;
    for (LocatedBlocks file : files) {
      count += file.locatedBlockCount();
    }
    long[] ids = new long[count];
    int next = 0;
    for (LocatedBlocks file : files) {
      for (LocatedBlock block : file.getLocatedBlocks()) {
        ids[next++] = block.getBlock().getBlockId();
      }
    }
    return ids;
  }
}
