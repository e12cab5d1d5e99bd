<?xml version="1.0" encoding="UTF-8"?>
<!-- Only formats and lints, as kea/java/pom.xml does. The tests build the APKs. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>kea</groupId>
  <artifactId>test-apps</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <properties><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
  <build>
    <sourceDirectory>lab</sourceDirectory>
    <directory>../../../target/test-apps</directory>
    <defaultGoal>spotless:check checkstyle:check</defaultGoal>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>2.46.1</version>
        <configuration>
          <java>
            <includes><include>**/*.java</include></includes>
            <googleJavaFormat><version>1.28.0</version></googleJavaFormat>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <configuration>
          <configLocation>../../../kea/java/checkstyle.xml</configLocation>
          <consoleOutput>true</consoleOutput>
        </configuration>
        <dependencies>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>12.3.1</version>
          </dependency>
        </dependencies>
      </plugin>
    </plugins>
  </build>
</project>
