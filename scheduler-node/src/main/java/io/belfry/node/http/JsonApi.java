package io.belfry.node.http;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.belfry.node.calls.Arrival;
import io.belfry.node.limits.Admission;
import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.ServerInterceptors;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Offers each gRPC method that has a {@link Route}, behind the same checks as on the gRPC port. */
public final class JsonApi {
  private static final Pattern JSON_TYPE = Pattern.compile("(?i)application/json\\s*(;.*)?");

  private record Endpoint(Route route, Pattern paths, ServerMethodDefinition<?, ?> method) {}

  private final List<Endpoint> endpoints = new ArrayList<>();
  private final Executor executor;

  public JsonApi(List<BindableService> services, Admission admission, Arrival.Reception reception) {
    executor = admission.executor();
    for (BindableService service : services) {
      var guarded = ServerInterceptors.intercept(service, admission.interceptor(reception));
      for (var method : guarded.getMethods()) {
        var schema =
            (ProtoMethodDescriptorSupplier) method.getMethodDescriptor().getSchemaDescriptor();
        Route.of(requireNonNull(schema).getMethodDescriptor())
            .ifPresent(route -> endpoints.add(new Endpoint(route, route.pattern(), method)));
      }
    }
  }

  void serve(Exchange exchange) {
    Request request = exchange.request;
    String path = request.path();
    for (Endpoint endpoint : endpoints) {
      Matcher match = endpoint.paths().matcher(path);
      if (endpoint.route().verb().equals(request.method()) && match.matches()) {
        call(endpoint, match.groupCount() == 0 ? "" : match.group(1), exchange);
        return;
      }
    }
    exchange.respond(noMethod(request));
  }

  private void call(Endpoint endpoint, String name, Exchange exchange) {
    Request request = exchange.request;
    // No form can send this type, and no other site's script without the node's leave.
    String type = requireNonNullElse(request.header("Content-Type"), "");
    if (request.hasBody() && !JSON_TYPE.matcher(type).matches()) {
      var status =
          Status.INVALID_ARGUMENT.withDescription("a body needs Content-Type: " + Answers.JSON);
      exchange.respond(Answers.error(415, status, new Metadata()));
      return;
    }
    var reader = new RequestReader(endpoint.route(), name, request.head().uri());
    new HttpCall<>(endpoint.method(), reader, exchange, executor).start();
  }

  private Response noMethod(Request request) {
    String path = request.path();
    String allowed =
        endpoints.stream()
            .filter(endpoint -> endpoint.paths().matcher(path).matches())
            .map(endpoint -> endpoint.route().verb())
            .distinct()
            .sorted()
            .collect(joining(", "));
    String missing = "there is no method %s %s; ".formatted(request.method(), quote(path));
    if (allowed.isEmpty()) {
      return Answers.error(
          Status.NOT_FOUND.withDescription(
              missing
                  + "a name in a path has its namespace, as in /v1/schedules/default/report,"
                  + " and /openapi.json lists the methods"));
    }
    var status = Status.UNIMPLEMENTED.withDescription(missing + "see /openapi.json");
    return Answers.error(405, status, new Metadata()).with("Allow", allowed);
  }
}
