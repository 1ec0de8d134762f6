<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>dfs.replication</name><value>2</value></property>
  <property><name>dfs.namenode.http-address</name><value>namenode:9870</value></property>
  <property><name>dfs.namenode.datanode.registration.ip-hostname-check</name><value>false</value></property>

  <!-- Howdah -->
  <property><name>dfs.namenode.plugins</name><value>dev.howdah.namenode.HowdahNameNodePlugin</value></property>
  <property><name>dfs.datanode.fsdataset.factory</name><value>dev.howdah.agent.HowdahDatasetFactory</value></property>
</configuration>
