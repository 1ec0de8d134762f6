<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>2</value></property>
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>--add-opens=java.base/java.lang=ALL-UNNAMED</value></property>

  <!-- Howdah -->
  <property><name>mapreduce.application.classpath</name><value>/opt/hadoop/share/hadoop/mapreduce/*,/opt/howdah/howdah-jobs.jar</value></property>
  <property><name>yarn.app.mapreduce.am.preemption.policy</name><value>dev.howdah.hooks.MapReduceHook</value></property>
</configuration>
