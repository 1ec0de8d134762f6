<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.howdah</groupId>
    <artifactId>howdah</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>howdah-it-tests</artifactId>
  <description>Tests of the shipped jars on real daemons</description>

  <dependencies>
    <dependency>
      <groupId>dev.howdah</groupId>
      <artifactId>howdah-sandbox</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.howdah</groupId>
      <artifactId>howdah-benchmarks</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minikdc</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- A real router. Maven Central has no such jar of Hadoop 3.5.0. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-hdfs-rbf</artifactId>
      <version>3.4.2</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-federation-balance</artifactId>
      <version>3.4.2</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
      <exclusions>
        <!-- Hadoop's own version must win. -->
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-api</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
      <version>2.0.5</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-api</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The last two options are what an embedded cluster needs: see docs/sandbox.md. -->
          <argLine>${test.jvm.options} "-Djdk.net.hosts.file=${project.build.directory}/hosts" "-javaagent:${project.basedir}/../sandbox/target/howdah-sandbox.jar"</argLine>
          <!-- Hadoop's daemons keep state in static fields. -->
          <reuseForks>false</reuseForks>
          <!-- Much of a test's time goes on waiting for heartbeats. -->
          <forkCount>2</forkCount>
          <systemPropertyVariables>
            <project.root>${project.basedir}/..</project.root>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <!-- The jars under test exist only once they are packaged. -->
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
