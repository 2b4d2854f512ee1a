package io.belfry.node.security;

import static io.belfry.wire.InvalidFieldException.quote;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import io.belfry.client.security.BearerTokens;
import io.belfry.client.security.SettingFile;
import io.belfry.client.security.TlsFiles;
import io.belfry.node.security.Access.Issuer;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gets an issuer's public keys. Its files are read each time, since Kubernetes rotates them. */
public final class KeyDownload {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final int MAX_BYTES = 1 << 20;

  private KeyDownload() {}

  /** Whether nobody on the way could swap the keys that come from there. */
  public static boolean isSafe(URI url) {
    return url.getHost() != null
        && url.getUserInfo() == null
        && ("https".equals(url.getScheme())
            || ("http".equals(url.getScheme()) && BearerTokens.isLoopback(url.getHost())));
  }

  /** Blocks. */
  static JWKSet keysOf(Issuer issuer) throws IOException, ParseException {
    if (issuer.jwksFile() != null) {
      var file = new SettingFile("jwks-file", issuer.jwksFile());
      return JWKSet.parse(SettingFile.text(file.read())).toPublicJWKSet();
    }
    URI url = issuer.jwksUrl() == null ? discover(issuer) : issuer.jwksUrl();
    return JWKSet.parse(get(url, issuer)).toPublicJWKSet();
  }

  private static URI discover(Issuer issuer) throws IOException, ParseException {
    var url = URI.create(issuer.url().replaceFirst("/$", "") + "/.well-known/openid-configuration");
    Map<String, Object> document = JSONObjectUtils.parse(get(url, issuer));
    String named = String.valueOf(JSONObjectUtils.getString(document, "issuer"));
    if (!named.equals(issuer.url())) {
      throw new IOException("it calls itself " + quote(named) + "; make that its url");
    }
    URI keys = JSONObjectUtils.getURI(document, "jwks_uri");
    if (keys == null || !isSafe(keys)) {
      throw new IOException("its jwks_uri is missing, or is not https");
    }
    return keys;
  }

  private static String get(URI url, Issuer issuer) throws IOException {
    var headers = new HashMap<String, List<String>>();
    headers.put("Accept", List.of("application/json, application/jwk-set+json"));
    if (issuer.tokenFile() != null) {
      var file = new SettingFile("token-file", issuer.tokenFile());
      headers.put("Authorization", List.of(BearerTokens.headerOf(file, file.read())));
    }
    var sockets = new TlsFiles(issuer.caFile(), null, null).sslContext().getSocketFactory();
    var retriever =
        new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES, true, sockets);
    retriever.setHeaders(headers);
    return retriever.retrieveResource(url.toURL()).getContent();
  }
}
