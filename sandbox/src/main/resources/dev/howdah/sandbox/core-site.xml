<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>hadoop.tmp.dir</name><value>${sandbox.home}/tmp</value></property>
  <!-- Each worker's daemons set this to their own host name. -->
  <property><name>sandbox.worker</name><value>localhost</value></property>

  <!-- A browser or a plain curl acts as whoever runs the sandbox, and so may change the policy. -->
  <property><name>hadoop.http.staticuser.user</name><value>${user.name}</value></property>

  <!-- Few threads, since every daemon is in one JVM. -->
  <property><name>hadoop.http.max.threads</name><value>32</value></property>
  <property><name>hadoop.http.selector.count</name><value>1</value></property>
  <property><name>hadoop.http.acceptor.count</name><value>1</value></property>

  <!-- A daemon that restarts is back within seconds. -->
  <property><name>ipc.client.connect.retry.interval</name><value>500</value></property>
</configuration>
