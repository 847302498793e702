<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs the module's database tests, as compiled for Boot 4 and Hibernate 7, on Boot 3.5 and Hibernate 6. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-dependencies</artifactId>
    <version>3.5.16</version>
    <relativePath/>
  </parent>

  <groupId>dev.ticketlock</groupId>
  <artifactId>database-tests-on-boot-3.5</artifactId>
  <packaging>pom</packaging>

  <properties>
    <root>${project.basedir}/../../../..</root>
    <built>${root}/lock-spring-boot-autoconfigure/target</built>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-jpa</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-r2dbc</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.r2dbc</groupId>
      <artifactId>r2dbc-pool</artifactId>
    </dependency>
    <dependency>
      <groupId>io.r2dbc</groupId>
      <artifactId>r2dbc-h2</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>r2dbc-postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mariadb</groupId>
      <artifactId>r2dbc-mariadb</artifactId>
    </dependency>
  </dependencies>

  <build>
    <directory>${built}/boot-3.5</directory>
    <outputDirectory>${built}/classes</outputDirectory>
    <testOutputDirectory>${built}/test-classes</testOutputDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g</argLine>
          <includes>dev/ticketlock/spring/database/*Test.java</includes>
          <failIfNoTests>true</failIfNoTests>
          <useModulePath>false</useModulePath>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <additionalClasspathElements>
            <element>${root}/lock-client-core/target/classes</element>
            <element>${root}/lock-client-core/target/test-classes</element>
            <element>${root}/lock-server-core/target/classes</element>
          </additionalClasspathElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
