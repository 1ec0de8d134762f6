package dev.howdah.sandbox;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The counters of the first agent that started in this JVM, since JMX takes each name only once.
 * They need no coordinator.
 */
public final class AgentMeters {
  private AgentMeters() {}

  public static long hitBytes() throws IOException {
    return count("howdahAgentHitBytes");
  }

  public static long ignoredCommands() throws IOException {
    return count("howdahAgentCommandsIgnored");
  }

  private static long count(String name) throws IOException {
    try {
      ObjectName bean = new ObjectName("howdah.datanode:type=meters,name=" + name);
      return (long) ManagementFactory.getPlatformMBeanServer().getAttribute(bean, "Count");
    } catch (JMException e) {
      throw new IOException("no agent publishes " + name, e);
    }
  }
}
