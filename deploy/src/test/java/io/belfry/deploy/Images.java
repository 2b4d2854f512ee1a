package io.belfry.deploy;

import static io.belfry.deploy.Workspace.RESOURCES;
import static io.belfry.deploy.Workspace.ROOT;
import static io.belfry.deploy.Workspace.VERSION;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Suppliers;
import java.nio.file.Files;
import java.util.function.Supplier;
import org.testcontainers.DockerClientFactory;

/**
 * The images under test. The properties {@code image.base}, {@code image.kafka} and {@code
 * image.zookeeper} name real ones. Without them, stand-ins are built that need no registry.
 */
final class Images {
  private static final Supplier<String> BASE = given("base", Images::importBase);

  static final Supplier<String> KAFKA = given("kafka", () -> fromJars("kafka"));
  static final Supplier<String> ZOOKEEPER = given("zookeeper", () -> fromJars("zookeeper"));
  static final Supplier<String> BELFRY =
      Suppliers.memoize(() -> build("belfry", "--file=deploy/Dockerfile", ROOT));

  private Images() {}

  /** Skips the test unless containers can run on this machine's own network. */
  static void require() {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "host networking needs Linux");
    assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "no Docker engine answers");
    assumeTrue(
        Files.exists(ROOT.resolve("scheduler-node/target/belfry-" + VERSION + ".tar.gz"))
            || System.getProperty("quick") == null,
        "-Dquick builds no archive");
    Program.require("docker");
  }

  private static Supplier<String> given(String name, Supplier<String> standIn) {
    String image = System.getProperty("image." + name);
    return image == null ? Suppliers.memoize(standIn::get) : () -> image;
  }

  private static String importBase() {
    String tag = tag("base");
    Program.run(
        "bash", RESOURCES.resolve("images/import-base"), System.getProperty("java.home"), tag);
    return tag;
  }

  private static String fromJars(String server) {
    var context = Workspace.folder(server + "-image");
    Program.run("bash", RESOURCES.resolve("images/gather-server"), context);
    return build(server, "--target=" + server, context);
  }

  private static String build(String name, Object... arguments) {
    String base = "--build-arg=BASE_IMAGE=" + BASE.get();
    Program.run("docker", "build", "--network=none", base, "--tag", tag(name), arguments);
    return tag(name);
  }

  private static String tag(String name) {
    return "belfry-test/" + name + ":" + VERSION;
  }
}
