<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>localhost</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>${sandbox.worker}</value></property>
  <property><name>yarn.nodemanager.bind-host</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.address</name><value>${sandbox.worker}:0</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>localhost:0</value></property>
  <property><name>yarn.nodemanager.webapp.address</name><value>${sandbox.worker}:0</value></property>
  <property><name>yarn.node-attribute.fs-store.root-dir</name><value>file://${sandbox.home}/node-attributes</value></property>
  <property><name>yarn.nodemanager.local-dirs</name><value>${sandbox.home}/workers/${sandbox.worker}/local</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>${sandbox.home}/workers/${sandbox.worker}/logs</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.aux-services.mapreduce_shuffle.class</name><value>org.apache.hadoop.mapred.ShuffleHandler</value></property>
  <property><name>yarn.application.classpath</name><value>${sandbox.home}/conf,${sandbox.home}/tasks/lib/*</value></property>

  <!-- Eight containers for each worker. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>4096</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>128</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>4096</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>0.5</value></property>
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>250</value></property>

  <!-- A laptop's disk is often nearly full, and only Linux can measure a container. -->
  <property><name>yarn.nodemanager.disk-health-checker.enable</name><value>false</value></property>
  <property><name>yarn.nodemanager.container-monitor.enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.pmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.resource-monitor.interval-ms</name><value>0</value></property>

  <!-- Logs go to HDFS for "yarn logs", and stay with their worker for ten minutes. -->
  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <property><name>yarn.nodemanager.delete.debug-delay-sec</name><value>600</value></property>

  <!-- Few threads, since every daemon is in one JVM. -->
  <property><name>yarn.resourcemanager.client.thread-count</name><value>4</value></property>
  <property><name>yarn.resourcemanager.scheduler.client.thread-count</name><value>4</value></property>
  <property><name>yarn.resourcemanager.resource-tracker.client.thread-count</name><value>4</value></property>
  <property><name>yarn.nodemanager.container-manager.thread-count</name><value>4</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>1000</value></property>
  <property><name>yarn.resourcemanager.connect.max-wait.ms</name><value>60000</value></property>
</configuration>
