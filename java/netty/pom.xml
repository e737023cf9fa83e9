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

  <artifactId>nanowheel-netty</artifactId>
  <name>Nanowheel Netty adapter</name>
  <description>Netty's Timer interface on Nanowheel</description>

  <properties>
    <netty41.version>4.1.141.Final</netty41.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.nanowheel</groupId>
      <artifactId>nanowheel</artifactId>
    </dependency>
    <!-- The application's own Netty: one more version on its class path could mix 4.1 with 4.2. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-common</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.asynchttpclient</groupId>
      <artifactId>async-http-client</artifactId>
      <version>3.0.14</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <expected.netty>${netty.version}</expected.netty>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- The same classes and tests on Netty 4.1, with a client of that time. -->
          <execution>
            <id>netty-4.1</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>netty-4.1</reportNameSuffix>
              <systemPropertyVariables>
                <expected.netty>${netty41.version}</expected.netty>
              </systemPropertyVariables>
              <classpathDependencyExcludes>io.netty:*,org.asynchttpclient:*</classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>io.netty</groupId>
                  <artifactId>netty-handler-proxy</artifactId>
                  <version>${netty41.version}</version>
                </dependency>
                <dependency>
                  <groupId>org.asynchttpclient</groupId>
                  <artifactId>async-http-client</artifactId>
                  <version>3.0.2</version>
                  <exclusions>
                    <exclusion>
                      <groupId>*</groupId>
                      <artifactId>*</artifactId>
                    </exclusion>
                  </exclusions>
                </dependency>
              </additionalClasspathDependencies>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
