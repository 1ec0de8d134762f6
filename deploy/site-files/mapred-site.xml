<?xml version="1.0" encoding="UTF-8"?>
<!--
  Add this to mapred-site.xml on workers, last of all: a job fails if it cannot load the class.
  First put howdah-jobs.jar on every worker's mapreduce.application.classpath or, where
  mapreduce.application.framework.path is set, in that archive.
-->
<configuration>
  <property>
    <name>yarn.app.mapreduce.am.preemption.policy</name>
    <value>dev.howdah.hooks.MapReduceHook</value>
    <description>Tells the scheduler which nodes cache a job's input.</description>
  </property>
</configuration>
