<?xml version="1.0" encoding="UTF-8"?>
<!--
  Add this to yarn-site.xml on ResourceManagers, after howdah-daemons.jar and the shell profile.
  Caching works without it.
-->
<configuration>
  <property>
    <name>yarn.resourcemanager.application-master-service.processors</name>
    <value>dev.howdah.yarn.HowdahProcessor</value>
    <description>A list: keep the processors that are already in it.</description>
  </property>
</configuration>
