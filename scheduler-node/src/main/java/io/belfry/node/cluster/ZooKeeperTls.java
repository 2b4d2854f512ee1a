package io.belfry.node.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.belfry.client.security.TlsFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.Environment;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;

/** Makes ZooKeeper's client speak TLS with our PEM files, as they are at each connection. */
public final class ZooKeeperTls extends ZKClientConfig {
  private static final String SUPPLIER_PROPERTY = "zookeeper.ssl.context.supplier.class";
  private static final int PROBE_MILLIS = 2_000;
  private static final ThreadLocal<TlsFiles> connecting = new ThreadLocal<>();

  private final TlsFiles files;

  /**
   * ZooKeeper takes a context only from a class that it is given the name of. It makes one on the
   * thread that has just asked for that name.
   */
  public static final class Context implements Supplier<SSLContext> {
    @Override
    public SSLContext get() {
      TlsFiles files = requireNonNull(connecting.get());
      connecting.remove();
      var unused = files.refresh();
      return files.sslContext();
    }
  }

  ZooKeeperTls(TlsFiles files) {
    this.files = files;
    setProperty(SECURE_CLIENT, "true");
    setProperty(ZOOKEEPER_CLIENT_CNXN_SOCKET, ClientCnxnSocketNetty.class.getName());
    setProperty(SUPPLIER_PROPERTY, Context.class.getName());
    if (System.getProperty(Environment.JAAS_CONF_KEY) == null) {
      // Trying SASL looks an address's name up, and the certificate is then checked against that.
      setProperty(ENABLE_CLIENT_SASL_KEY, "false");
    }
  }

  @Override
  public String getProperty(String key) {
    if (key.equals(SUPPLIER_PROPERTY)) {
      connecting.set(files);
    }
    return super.getProperty(key);
  }

  /**
   * Shakes hands with the servers, because ZooKeeper's client retries a failed handshake for ever
   * and tells nobody. Says what is wrong if a certificate fails at each of them, or else null.
   */
  static @Nullable String refusal(String servers, TlsFiles files) {
    String refusal = null;
    for (InetSocketAddress server : new ConnectStringParser(servers).getServerAddresses()) {
      refusal = refusal(server.getHostString(), server.getPort(), files);
      if (refusal == null) {
        return null;
      }
    }
    return "TLS with ZooKeeper at " + servers + " failed: " + refusal;
  }

  private static @Nullable String refusal(String host, int port, TlsFiles files) {
    try (var plain = new Socket()) {
      plain.connect(new InetSocketAddress(host, port), PROBE_MILLIS);
      plain.setSoTimeout(PROBE_MILLIS);
      var factory = files.sslContext().getSocketFactory();
      try (var socket = (SSLSocket) factory.createSocket(plain, host, port, true)) {
        var parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        // In TLS 1.3, a server's verdict on our certificate comes only after the handshake.
        var unused = socket.getInputStream().read();
        return null;
      }
    } catch (IOException e) {
      String cause = String.valueOf(Throwables.getRootCause(e).getMessage());
      if (Throwables.getCausalChain(e).stream().anyMatch(CertificateException.class::isInstance)) {
        return cause + "; zookeeper-tls-ca must trust its certificate, which must name " + host;
      }
      return cause.matches("(?s).*Received fatal alert: .*(certificate|unknown_ca).*")
          ? cause + "; it wants a zookeeper-tls-certificate that it trusts"
          : null;
    }
  }
}
