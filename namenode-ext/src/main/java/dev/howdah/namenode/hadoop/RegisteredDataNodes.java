package dev.howdah.namenode.hadoop;

import dev.howdah.link.Admission;
import java.util.Optional;

/** The NameNode's register of DataNodes. A look-up in it does not take the namesystem's lock. */
public final class RegisteredDataNodes implements Admission.DataNodes {
  private final HostNameNode host;

  public RegisteredDataNodes(HostNameNode host) {
    this.host = host;
  }

  @Override
  public Optional<Admission.Registration> find(String uuid) {
    return Optional.ofNullable(
            host.nameNode()
                .getNamesystem()
                .getBlockManager()
                .getDatanodeManager()
                .getDatanode(uuid))
        .map(node -> new Admission.Registration(node.getHostName(), node.getIpAddr()));
  }
}
