package io.belfry.node.security;

import io.belfry.node.cli.input.AccessFile;
import java.nio.file.Path;

/** Security settings whose files are in a test's folder. */
public final class TestSettings {
  private TestSettings() {}

  /** Writes {@code access.yaml} and {@code secret}. The TLS may be null. */
  public static SecuritySettings withAccess(Path folder, String yaml, SecuritySettings.Tls tls) {
    Path file = TestCa.write(folder.resolve("access.yaml"), yaml);
    return new SecuritySettings(
        tls,
        new SecuritySettings.AccessFile(file, content -> AccessFile.parse(file, content)),
        TestCa.write(folder.resolve("secret"), "a secret of the nodes"),
        false);
  }

  /** Writes {@code ca.crt}, {@code node.crt} and {@code node.key}. */
  public static SecuritySettings.Tls tls(
      Path folder, TestCa ca, TestCa.Issued node, boolean mutual) {
    node.save(folder, "node");
    Path authorities = TestCa.write(folder.resolve("ca.crt"), ca.certificatePem());
    return new SecuritySettings.Tls(
        folder.resolve("node.crt"), folder.resolve("node.key"), authorities, mutual);
  }
}
