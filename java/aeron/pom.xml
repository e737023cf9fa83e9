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

  <artifactId>nanowheel-aeron</artifactId>
  <name>Nanowheel Aeron Cluster adapter</name>
  <description>Aeron Cluster's timer service on Nanowheel</description>

  <properties>
    <!-- Aeron's buffers need this, so only the tests, which start Aeron, do. -->
    <argLine>--add-opens java.base/jdk.internal.misc=ALL-UNNAMED --add-opens java.base/java.util.zip=ALL-UNNAMED</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.nanowheel</groupId>
      <artifactId>nanowheel</artifactId>
    </dependency>
    <!-- The Agrona inside aeron-all cannot start a node on JDK 25, so there the tests put a later one ahead of it. -->
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
      <version>2.2.4</version>
      <scope>test</scope>
    </dependency>
    <!-- The application's own Aeron, be it aeron-all or aeron-cluster. -->
    <dependency>
      <groupId>io.aeron</groupId>
      <artifactId>aeron-all</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- There is no module-info.java, since Aeron's module has a different name in each of those two jars. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.nanowheel.aeron</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>aerons-own-agrona</id>
      <activation>
        <jdk>(,25)</jdk>
      </activation>
      <properties>
        <maven.test.dependency.excludes>org.agrona:agrona</maven.test.dependency.excludes>
      </properties>
    </profile>
  </profiles>
</project>
