<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>mapreduce.application.classpath</name><value>${yarn.application.classpath}</value></property>
  <property><name>mapreduce.shuffle.port</name><value>0</value></property>
  <property><name>mapreduce.shuffle.max.threads</name><value>2</value></property>
  <property><name>yarn.app.mapreduce.am.admin.user.env</name><value>JAVA_HOME=${sandbox.java.home}</value></property>
  <property><name>mapreduce.admin.user.env</name><value>JAVA_HOME=${sandbox.java.home}</value></property>

  <!-- Most of a small task's time is the start of its JVM. -->
  <property><name>sandbox.jvm.options</name><value>-Djdk.net.hosts.file=${sandbox.home}/conf/hosts -Djava.net.preferIPv4Stack=true -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -Xms64m --add-opens=java.base/java.lang=ALL-UNNAMED</value></property>
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>${sandbox.jvm.options} -javaagent:${sandbox.home}/tasks/loopback-agent.jar</value></property>
  <property><name>mapreduce.admin.map.child.java.opts</name><value>${sandbox.jvm.options}</value></property>
  <property><name>mapreduce.admin.reduce.child.java.opts</name><value>${sandbox.jvm.options}</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx400m</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>512</value></property>
  <property><name>mapreduce.map.memory.mb</name><value>512</value></property>
  <property><name>mapreduce.reduce.memory.mb</name><value>512</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>32</value></property>

  <!-- All workers share the cores, so an early reducer or a second attempt only slows the rest. -->
  <property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1.0</value></property>
  <property><name>mapreduce.map.speculative</name><value>false</value></property>
  <property><name>mapreduce.reduce.speculative</name><value>false</value></property>

  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>250</value></property>
  <property><name>yarn.app.mapreduce.am.job.task.listener.thread-count</name><value>4</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>250</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>250</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>${dfs.replication}</value></property>
</configuration>
