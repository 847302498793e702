<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ticketlock</groupId>
    <artifactId>ticketlock-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lock-server-standalone</artifactId>
  <name>TicketLock standalone server</name>
  <description>The executable server: one node or a Raft cluster, with its admin port and command line.</description>

  <dependencies>
    <dependency>
      <groupId>dev.ticketlock</groupId>
      <artifactId>lock-server-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
