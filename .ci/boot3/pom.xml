<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs the Spring layer's tests on Boot 3.5. It compiles nothing: the classes built against Boot 4 must run as they are. -->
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
  <artifactId>tests-on-boot3</artifactId>

  <properties>
    <root>${project.basedir}/../..</root>
    <tested>${root}/lock-spring-boot-autoconfigure</tested>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-orm</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-r2dbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.data</groupId>
      <artifactId>spring-data-jpa</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-config</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hibernate.orm</groupId>
      <artifactId>hibernate-core</artifactId>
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
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>io.r2dbc</groupId>
      <artifactId>r2dbc-h2</artifactId>
    </dependency>
    <dependency>
      <groupId>io.r2dbc</groupId>
      <artifactId>r2dbc-pool</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.marianobarrios</groupId>
      <artifactId>tls-channel</artifactId>
      <version>0.10.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g</argLine>
          <classesDirectory>${tested}/target/classes</classesDirectory>
          <testClassesDirectory>${tested}/target/test-classes</testClassesDirectory>
          <additionalClasspathElements>
            <element>${root}/lock-client-core/target/classes</element>
            <element>${root}/lock-client-core/target/test-classes</element>
            <element>${root}/lock-server-core/target/classes</element>
          </additionalClasspathElements>
          <includes>
            <include>dev/ticketlock/spring/**/*Test.class</include>
            <include>**/ConnectionTest.class</include>
            <include>**/SslBundleTest.class</include>
          </includes>
          <excludes>
            <exclude>**/ArchitectureTest.class</exclude>
            <exclude>**/SpringSevenTest.class</exclude>
          </excludes>
          <excludedGroups>ci</excludedGroups>
          <failIfNoTests>true</failIfNoTests>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
