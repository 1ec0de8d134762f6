<?xml version="1.0" encoding="UTF-8"?>
<!-- ${name} is filled in by the benchmark. -->
<configuration>
  <property><name>hive.execution.engine</name><value>tez</value></property>

  <!-- A metastore in this process, which lasts for one session. -->
  <property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:memory:metastore;create=true</value></property>
  <property><name>datanucleus.schema.autoCreateAll</name><value>true</value></property>
  <property><name>hive.metastore.schema.verification</name><value>false</value></property>
  <property><name>hive.metastore.try.direct.sql</name><value>false</value></property>
  <property><name>hive.materializedview.rewriting</name><value>false</value></property>
  <property><name>hive.materializedview.rewriting.sql</name><value>false</value></property>
  <property><name>hive.stats.autogather</name><value>false</value></property>

  <!-- Hive's own jar stays out of HDFS, whose modelled disks would take minutes over it. -->
  <property><name>hive.jar.directory</name><value>file://${home}/shipped</value></property>
  <property><name>hive.exec.local.scratchdir</name><value>${home}/scratch</value></property>
  <property><name>hive.downloaded.resources.dir</name><value>${home}/resources</value></property>

  <!-- One container for each worker, as in tez-site.xml. -->
  <property><name>hive.tez.container.size</name><value>16512</value></property>
  <property><name>hive.tez.java.opts</name><value>-Xmx512m</value></property>
</configuration>
