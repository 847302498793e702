<?xml version="1.0" encoding="UTF-8"?>
<!-- An application with every optional integration. The packaging step fills in the versions. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>@spring-boot.version@</version>
    <relativePath/>
  </parent>

  <groupId>com.example</groupId>
  <artifactId>jpa-consumer</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>dev.ticketlock</groupId>
      <artifactId>lock-spring-boot-starter</artifactId>
      <version>@ticketlock.version@</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-data-jpa</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
