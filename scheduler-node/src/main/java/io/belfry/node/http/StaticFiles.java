package io.belfry.node.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The console and the OpenAPI document, from the jar. They hold no secret, so all may have them.
 */
final class StaticFiles {
  private static final String CONSOLE = "/console";
  private static final String OPENAPI = "/openapi.json";
  private static final Pattern PLAIN_PATH = Pattern.compile("(?!.*/[./])/[\\w./-]+");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "txt", "text/plain; charset=utf-8",
          "json", "application/json",
          "svg", "image/svg+xml",
          "png", "image/png");

  private StaticFiles() {}

  static Response answer(Request request) {
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      return Response.text(405, "the API is under /v1/").with("Allow", "GET, HEAD");
    }
    String path = request.path().equals("/") ? "/index.html" : request.path();
    return read(path.equals(OPENAPI) ? OPENAPI : CONSOLE + path)
        .map(file -> unlessUnchanged(file, request))
        .orElseGet(
            () -> Response.text(404, "try /, /v1/schedules, /openapi.json, /metrics or /readyz"));
  }

  private static Optional<Response> read(String path) {
    String type = TYPES.get(Files.getFileExtension(path));
    if (type == null || !PLAIN_PATH.matcher(path).matches()) {
      return Optional.empty();
    }
    try (InputStream in = StaticFiles.class.getResourceAsStream(path)) {
      return in == null
          ? Optional.empty()
          : Optional.of(Response.of(200, type, ByteString.readFrom(in)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Response unlessUnchanged(Response file, Request request) {
    String etag = "\"" + Hashing.murmur3_128().hashBytes(file.body().asReadOnlyByteBuffer()) + "\"";
    boolean known = requireNonNullElse(request.header("If-None-Match"), "").contains(etag);
    // The codec leaves out the body of a 304, as it does for HEAD.
    return new Response(known ? 304 : 200, file.headers(), file.body())
        .with("ETag", etag)
        .with("Cache-Control", "no-cache");
  }
}
