<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.howdah</groupId>
    <artifactId>howdah</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>howdah-cacheadmin</artifactId>
  <description>The verbs that Howdah adds to hdfs cacheadmin</description>

  <dependencies>
    <dependency>
      <groupId>dev.howdah</groupId>
      <artifactId>howdah-policy</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.howdah</groupId>
      <artifactId>howdah-plugin-base</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.howdah</groupId>
      <artifactId>howdah-replay</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
