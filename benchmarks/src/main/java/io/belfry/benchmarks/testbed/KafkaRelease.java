package io.belfry.benchmarks.testbed;

import static java.util.stream.Collectors.joining;

import ch.qos.logback.classic.LoggerContext;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Rig;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.kafka.common.utils.AppInfoParser;
import org.jspecify.annotations.Nullable;

/** A version of Apache Kafka's broker, and the jars that run it. */
record KafkaRelease(String version, String classPath) {
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>io.belfry</groupId>
        <artifactId>broker</artifactId>
        <version>0</version>
        <dependencies>
          <dependency>
            <groupId>ch.qos.logback</groupId>
            <artifactId>logback-classic</artifactId>
            <version>%s</version>
          </dependency>
          <dependency>
            <groupId>org.apache.kafka</groupId>
            <artifactId>kafka_2.13</artifactId>
            <version>%s</version>
          </dependency>
        </dependencies>
      </project>
      """;

  /** Has Maven fetch the version or, for null, takes the one that Belfry is built with. */
  static KafkaRelease of(@Nullable String version, Rig rig)
      throws IOException, InterruptedException {
    if (version == null) {
      return new KafkaRelease(AppInfoParser.getVersion(), ownJars());
    }
    if (!version.matches("\\d+\\.\\d+\\.\\d+")) {
      throw new BenchmarkFailure("\"" + version + "\" is not a version of Kafka, such as 4.1.2");
    }
    String logback = LoggerContext.class.getPackage().getImplementationVersion();
    Path pom =
        Files.writeString(rig.folder().resolve("kafka.pom"), POM.formatted(logback, version));
    Path jars = rig.folder().resolve("kafka.classpath");
    var maven =
        new ProcessBuilder(
            "sh",
            "-c",
            // Maven prints its errors on standard output, and the log is standard error.
            "exec mvn \"$@\" >&2",
            "mvn",
            "-B",
            "-q",
            "--file=" + pom,
            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
            "-Dmdep.outputFile=" + jars);
    rig.start("maven", maven).awaitSuccess();
    return new KafkaRelease(version, Files.readString(jars));
  }

  /** The libraries on this JVM's class path, Kafka's and ZooKeeper's servers among them. */
  static String ownJars() {
    return Arrays.stream(Rig.CLASS_PATH.split(File.pathSeparator, -1))
        .filter(entry -> entry.endsWith(".jar"))
        .collect(joining(File.pathSeparator));
  }
}
