<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.howdah</groupId>
    <artifactId>howdah</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>howdah-job-hooks</artifactId>
  <description>What runs inside a job</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-common</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
