package dev.howdah.namenode.hadoop;

import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.base.config.SiteKeys;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.DFSUtil;
import org.apache.hadoop.hdfs.HAUtil;
import org.apache.hadoop.hdfs.server.common.JspHelper;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.StringUtils;

/** What Howdah asks of the NameNode that it runs in. Nothing here takes the namesystem's lock. */
public final class HostNameNode {
  private final NameNode nameNode;

  /**
   * Wraps the daemon.
   *
   * @param service what Hadoop passes to a plugin
   */
  public HostNameNode(Object service) {
    nameNode = (NameNode) service;
  }

  public Configuration site() {
    return nameNode.getConf();
  }

  public String clusterId() {
    return nameNode.getNamesystem().getClusterId();
  }

  public String blockPool() {
    return nameNode.getNamesystem().getBlockPoolId();
  }

  public Path metadataFolder() {
    return Path.of(FSNamesystem.getNamespaceDirs(site()).iterator().next().getPath());
  }

  public boolean isHighlyAvailable() {
    return nameNode.getNamesystem().isHaEnabled();
  }

  public boolean isActive() {
    return nameNode.isActiveState();
  }

  public boolean isObserver() {
    return nameNode.isObserverState();
  }

  /** Those of the other NameNodes of this name service, which must be highly available. */
  public List<InetSocketAddress> otherCoordinators() {
    String service = DFSUtil.getNamenodeNameServiceId(site());
    return CoordinatorAddresses.others(site(), service, HAUtil.getNameNodeId(site(), service));
  }

  /**
   * The transaction id, if this NameNode is active. Asking for the state waits for a transition to
   * end; by then it has read all that an earlier active one wrote, so the id is higher than that
   * one's epoch.
   */
  public OptionalLong epoch() {
    return nameNode.getState().equals(HAServiceState.ACTIVE.toString())
        ? OptionalLong.of(nameNode.getFSImage().getLastAppliedOrWrittenTxId())
        : OptionalLong.empty();
  }

  /** On the interface where the NameNode listens for DataNodes. */
  public InetSocketAddress coordinatorAddress() {
    Configuration site = site();
    String service = DFSUtil.getNamenodeNameServiceId(site);
    String id = isHighlyAvailable() ? HAUtil.getNameNodeId(site, service) : null;
    boolean servicePort = !nameNode.getServiceRpcAddress().equals(nameNode.getNameNodeAddress());
    String bindKey =
        servicePort
            ? DFSConfigKeys.DFS_NAMENODE_SERVICE_RPC_BIND_HOST_KEY
            : DFSConfigKeys.DFS_NAMENODE_RPC_BIND_HOST_KEY;
    String host = site.getTrimmed(bindKey, "");
    return new InetSocketAddress(
        host.isEmpty() ? nameNode.getServiceRpcAddress().getHostString() : host,
        CoordinatorAddresses.port(site, service, id));
  }

  /** Serves a servlet, which finds the given object in its context under its own class's name. */
  public void serve(String pathSpec, Class<? extends HttpServlet> servlet, Object attachment) {
    nameNode.getHttpServer().setAttribute(servlet.getName(), attachment);
    nameNode.getHttpServer().addServlet("howdah", pathSpec, servlet);
    nameNode
        .getHttpServer()
        .getWebAppContext()
        .addEventListener(new RequestBodyFilter(pathSpec.replace("*", "")));
  }

  /** Who sent a request, as WebHDFS would take it. */
  public UserGroupInformation caller(HttpServletRequest request) throws IOException {
    return JspHelper.getUGI(request.getServletContext(), request, site());
  }

  /** Whether HDFS would let the user run {@code dfsadmin}. */
  public boolean isAdministrator(UserGroupInformation user) throws IOException {
    Configuration site = site();
    String group =
        site.get(
            DFSConfigKeys.DFS_PERMISSIONS_SUPERUSERGROUP_KEY,
            DFSConfigKeys.DFS_PERMISSIONS_SUPERUSERGROUP_DEFAULT);
    return !site.getBoolean(DFSConfigKeys.DFS_PERMISSIONS_ENABLED_KEY, true)
        || user.getShortUserName().equals(UserGroupInformation.getLoginUser().getShortUserName())
        || Arrays.asList(user.getGroupNames()).contains(group);
  }

  /** Whether the user may do all that Howdah offers. */
  public boolean isOperator(UserGroupInformation user) throws IOException {
    Collection<String> groups =
        StringUtils.getTrimmedStringCollection(SiteKeys.OPERATOR_GROUPS.in(site()));
    return isAdministrator(user) || Arrays.stream(user.getGroupNames()).anyMatch(groups::contains);
  }

  public String hostName() {
    return nameNode.getNameNodeAddress().getHostString();
  }

  /** A DataNode that has registered. */
  public record Worker(String host, String uuid, boolean alive) {}

  public List<Worker> workers() {
    return nameNode.getNamesystem().getBlockManager().getDatanodeManager().getDatanodes().stream()
        .map(node -> new Worker(node.getHostName(), node.getDatanodeUuid(), node.isAlive()))
        .toList();
  }

  NameNode nameNode() {
    return nameNode;
  }
}
