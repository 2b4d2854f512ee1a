<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.belfry</groupId>
    <artifactId>belfry-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>belfry-bom</artifactId>
  <packaging>pom</packaging>
  <name>Belfry BOM</name>
  <description>Keeps Belfry's libraries at one version, and manages no others.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-proto</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>scheduler-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>scheduler-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>scheduler-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>scheduler-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Even with -Dquick: through its parent, this POM would impose our versions of other libraries. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <configuration>
          <updatePomFile>true</updatePomFile>
          <pomElements>
            <dependencies>remove</dependencies>
            <dependencyManagement>interpolate</dependencyManagement>
          </pomElements>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
