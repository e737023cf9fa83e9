<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.nanowheel</groupId>
    <artifactId>nanowheel-parent</artifactId>
    <version>1.0.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nanowheel-micrometer</artifactId>
  <name>Nanowheel Micrometer metrics</name>
  <description>Publishes the figures of a Nanowheel engine as Micrometer meters</description>

  <dependencies>
    <dependency>
      <groupId>io.nanowheel</groupId>
      <artifactId>nanowheel</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>1.18.0</version>
    </dependency>
  </dependencies>
</project>
