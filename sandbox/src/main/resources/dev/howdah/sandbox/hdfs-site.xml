<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>dfs.namenode.name.dir</name><value>file://${sandbox.home}/namenode</value></property>
  <property><name>dfs.datanode.data.dir</name><value>file://${sandbox.home}/workers/${sandbox.worker}/data</value></property>
  <property><name>dfs.datanode.hostname</name><value>${sandbox.worker}</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>

  <!-- Small blocks, so that a small file spreads over the workers. -->
  <property><name>dfs.blocksize</name><value>8m</value></property>
  <property><name>dfs.namenode.fs-limits.min-block-size</name><value>512</value></property>

  <!-- A small cluster that reacts at once. -->
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.namenode.redundancy.considerLoad</name><value>false</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>50</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>10</value></property>
  <property><name>dfs.client.block.write.replace-datanode-on-failure.best-effort</name><value>true</value></property>
  <property><name>dfs.datanode.handler.count</name><value>3</value></property>

  <!-- A client carries on through a restart of the NameNode. -->
  <property><name>dfs.client.retry.policy.enabled</name><value>true</value></property>
  <property><name>dfs.client.retry.policy.spec</name><value>500,10</value></property>
</configuration>
