<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://namenode:8020</value></property>
  <property><name>hadoop.tmp.dir</name><value>/data</value></property>
  <property><name>hadoop.http.staticuser.user</name><value>root</value></property>
</configuration>
