package io.belfry.node.testing;

import io.belfry.client.security.TlsFiles;
import io.belfry.node.security.TestCa;
import java.nio.file.Path;

/** An authority's certificate, and one that it has signed for the loopback address. */
public record PemFiles(Path ca, Path certificate, Path key) {
  public static PemFiles issue(TestCa ca, String name) {
    Path folder = Scratch.folder("pem");
    var issued = ca.client(name);
    return new PemFiles(
        TestCa.write(folder.resolve("ca.crt"), ca.certificatePem()),
        TestCa.write(folder.resolve("tls.crt"), issued.certificatePem()),
        TestCa.write(folder.resolve("tls.key"), issued.keyPem()));
  }

  public TlsFiles tls() {
    return new TlsFiles(ca, certificate, key);
  }
}
