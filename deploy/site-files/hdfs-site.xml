<?xml version="1.0" encoding="UTF-8"?>
<!--
  Add these to hdfs-site.xml on NameNodes and DataNodes. Install howdah-daemons.jar and the shell
  profile first: a daemon does not start if it cannot load a class that is named here.
-->
<configuration>
  <property>
    <name>dfs.namenode.plugins</name>
    <value>dev.howdah.namenode.HowdahNameNodePlugin</value>
    <description>A list: keep the plugins that are already in it.</description>
  </property>

  <property>
    <name>dfs.datanode.fsdataset.factory</name>
    <value>dev.howdah.agent.HowdahDatasetFactory</value>
    <description>The stock dataset, with Howdah's tiers in front of it.</description>
  </property>

  <!-- Those two are enough: a DataNode caches in the memory that jobs leave idle. -->

  <!-- A larger tier below DRAM. The keys of howdah.tier.pmem are the same.
  <property>
    <name>howdah.tier.ssd.capacity</name>
    <value>800g</value>
  </property>

  <property>
    <name>howdah.tier.ssd.dirs</name>
    <value>/mnt/nvme0/howdah,/mnt/nvme1/howdah</value>
  </property>
  -->
</configuration>
