package dev.howdah.it;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** The gauges of the ResourceManager that is active in this JVM. */
final class SchedulerGauges {
  private SchedulerGauges() {}

  /** Takes the end of the name, such as {@code Enabled}. */
  static double value(String name) throws JMException {
    ObjectName gauge =
        new ObjectName("howdah.resourcemanager:type=gauges,name=howdahScheduler" + name);
    return (double) ManagementFactory.getPlatformMBeanServer().getAttribute(gauge, "Value");
  }
}
