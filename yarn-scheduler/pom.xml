<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.howdah</groupId>
    <artifactId>howdah</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>howdah-yarn-scheduler</artifactId>
  <description>Cache-aware placement inside the ResourceManager</description>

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
      <artifactId>howdah-proto</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-resourcemanager</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
