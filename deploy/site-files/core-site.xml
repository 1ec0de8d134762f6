<?xml version="1.0" encoding="UTF-8"?>
<!--
  Optional. Add these to core-site.xml on NameNodes, DataNodes and ResourceManagers.
-->
<configuration>
  <property>
    <name>howdah.coordinator.port</name>
    <value>9830</value>
    <description>Each NameNode listens here, and DataNodes and ResourceManagers connect.</description>
  </property>

  <property>
    <name>howdah.zookeeper.quorum</name>
    <value>zk1.example.com:2181,zk2.example.com:2181,zk3.example.com:2181</value>
    <description>Holds the policy. Leave it out to use the quorum that Hadoop already has.</description>
  </property>
</configuration>
