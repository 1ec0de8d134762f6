package org.apache.hadoop.ipc;

/** Reads which services an RPC server dispatches to, which only this package may. */
public final class HowdahProtocols {
  private HowdahProtocols() {}

  public static boolean dispatchesTo(RPC.Server server, Object service) {
    return server.getProtocolImplMap(RPC.RpcKind.RPC_PROTOCOL_BUFFER).values().stream()
        .anyMatch(each -> service.equals(each.protocolImpl));
  }
}
