<?xml version="1.0" encoding="UTF-8"?>
<!-- ${name} is filled in by the benchmark. -->
<configuration>
  <!-- A container waits this long for a task of its own host before it takes another's. -->
  <property><name>tez.am.container.reuse.locality.delay-allocation-millis</name><value>3000</value></property>

  <property><name>tez.ignore.lib.uris</name><value>true</value></property>
  <property><name>tez.cluster.additional.classpath.prefix</name><value>${site}:${home}/first/*:${home}/jars/*</value></property>
  <property><name>tez.staging-dir</name><value>/tmp/tez</value></property>
  <property><name>tez.am.max.app.attempts</name><value>1</value></property>

  <!-- One container for each worker, which is reused: it books just over half of one. -->
  <property><name>tez.task.resource.memory.mb</name><value>16512</value></property>
  <property><name>tez.am.resource.memory.mb</name><value>512</value></property>
  <property><name>tez.runtime.io.sort.mb</name><value>16</value></property>
  <property><name>tez.shuffle-vertex-manager.min-src-fraction</name><value>1</value></property>
  <property><name>tez.shuffle-vertex-manager.max-src-fraction</name><value>1</value></property>

  <!-- One block for each task. -->
  <property><name>tez.grouping.min-size</name><value>${blockBytes}</value></property>
  <property><name>tez.grouping.max-size</name><value>${blockBytes}</value></property>

  <!-- The agent keeps the master's servers on loopback. -->
  <property><name>tez.am.launch.cluster-default.cmd-opts</name><value>${jvmOptions} -javaagent:${agent}</value></property>
  <property><name>tez.task.launch.cluster-default.cmd-opts</name><value>${jvmOptions}</value></property>
  <property><name>tez.am.launch.cmd-opts</name><value>-Xmx400m</value></property>
  <property><name>tez.task.launch.cmd-opts</name><value>-Xmx256m</value></property>
  <property><name>tez.am.tez-ui.webservice.enable</name><value>false</value></property>
  <property><name>tez.am.sleep.time.before.exit.millis</name><value>0</value></property>
  <property><name>tez.am.am-rm.heartbeat.interval-ms.max</name><value>250</value></property>

  <!-- Shows which files a container read. -->
  <property><name>tez.task.log.level</name><value>WARN;org.apache.hadoop.hdfs.client.impl.BlockReaderFactory=TRACE</value></property>
</configuration>
