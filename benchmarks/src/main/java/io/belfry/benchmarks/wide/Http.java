package io.belfry.benchmarks.wide;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.belfry.benchmarks.belfry.Cluster;
import io.belfry.benchmarks.rig.BenchmarkFailure;
import io.belfry.benchmarks.rig.Patience;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls a node's JSON API. Paths begin after {@code /v1/}. */
final class Http {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String root;

  Http(Cluster cluster) {
    root = "http://" + cluster.httpServer + "/v1/";
  }

  JsonObject get(String path) throws IOException, InterruptedException {
    return answer(request(path));
  }

  JsonObject send(String method, String path, Message body)
      throws IOException, InterruptedException {
    String json = JsonFormat.printer().omittingInsignificantWhitespace().print(body);
    return answer(
        request(path)
            .header("Content-Type", "application/json")
            .method(method, BodyPublishers.ofString(json)));
  }

  /** Counts a field's items, page by page, until the limit is reached. The path has a query. */
  long count(String field, String path, int limit) throws IOException, InterruptedException {
    long found = 0;
    String token = "";
    do {
      JsonObject page =
          get(path + "&pageToken=" + URLEncoder.encode(token, StandardCharsets.UTF_8));
      found += page.getAsJsonArray(field).size();
      token = page.get("nextPageToken").getAsString();
    } while (found < limit && !token.isEmpty());
    return Math.min(found, limit);
  }

  /** Returns once the answer has begun. Closing the stream ends the call. */
  Stream<JsonObject> stream(String path) throws IOException, InterruptedException {
    return lines(request(path)).filter(line -> !line.isBlank()).map(Http::parse);
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(root + path)).timeout(Patience.LIMIT);
  }

  private JsonObject answer(HttpRequest.Builder request) throws IOException, InterruptedException {
    return parse(lines(request).collect(Collectors.joining()));
  }

  private Stream<String> lines(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    var response = client.send(request.build(), BodyHandlers.ofLines());
    if (response.statusCode() != 200) {
      throw new BenchmarkFailure(response + ": " + response.body().collect(Collectors.joining()));
    }
    return response.body();
  }

  private static JsonObject parse(String json) {
    return JsonParser.parseString(json).getAsJsonObject();
  }
}
