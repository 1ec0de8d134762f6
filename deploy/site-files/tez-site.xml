<?xml version="1.0" encoding="UTF-8"?>
<!--
  Optional. Add this to tez-site.xml wherever Tez jobs are submitted, as on HiveServer2.
  Tez needs no jar of Howdah's.
-->
<configuration>
  <property>
    <name>tez.am.container.reuse.locality.delay-allocation-millis</name>
    <value>3000</value>
    <description>How long an idle container waits before it takes a task that is cached on another
      host. Tez's default is 250. A longer wait buys cache-local tasks with idle containers.</description>
  </property>
</configuration>
