package io.belfry.node.security;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.CalendarServiceGrpc;
import io.belfry.v1.ClusterServiceGrpc;
import io.belfry.v1.HistoryServiceGrpc;
import io.belfry.v1.OverviewServiceGrpc;
import io.belfry.v1.QueueServiceGrpc;
import io.belfry.v1.RunServiceGrpc;
import io.belfry.v1.ScheduleServiceGrpc;
import io.belfry.v1.WorkerServiceGrpc;
import io.belfry.wire.Millis;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Calls any method, about a namespace, knowing no more than its descriptor. */
final class AnyCall {
  static final List<ServiceDescriptor> PUBLIC_SERVICES =
      List.of(
          ScheduleServiceGrpc.getServiceDescriptor(),
          CalendarServiceGrpc.getServiceDescriptor(),
          RunServiceGrpc.getServiceDescriptor(),
          QueueServiceGrpc.getServiceDescriptor(),
          HistoryServiceGrpc.getServiceDescriptor(),
          OverviewServiceGrpc.getServiceDescriptor(),
          WorkerServiceGrpc.getServiceDescriptor(),
          ClusterServiceGrpc.getServiceDescriptor());

  private static final Set<String> RESOURCES =
      Set.of("schedule", "schedules", "calendar", "queue", "hello", "apply");

  private AnyCall() {}

  static List<MethodDescriptor<?, ?>> publicMethods() {
    return PUBLIC_SERVICES.stream().flatMap(service -> service.getMethods().stream()).toList();
  }

  /**
   * A request that has a namespace field uses that, unless {@code byName} and it has a name too.
   */
  static Message request(MethodDescriptor<?, ?> method, String namespace, boolean byName) {
    var prototype = ((PrototypeMarshaller<?>) method.getRequestMarshaller()).getMessagePrototype();
    return fill(((Message) prototype).newBuilderForType(), namespace, byName);
  }

  /** How it ends or, for a stream, begins. A batch's is that of its first failure. */
  @SuppressWarnings("unchecked")
  static Status.Code send(Channel channel, MethodDescriptor<?, ?> method, Message request) {
    var code = new CompletableFuture<Status.Code>();
    var call =
        channel.newCall(
            (MethodDescriptor<Message, Message>) method,
            CallOptions.DEFAULT.withDeadlineAfter(90, TimeUnit.SECONDS));
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(Message response) {
            code.complete(Status.fromCodeValue(codeIn(response)).getCode());
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            code.complete(status.getCode());
          }
        },
        new Metadata());
    call.request(1);
    call.sendMessage(request);
    if (method.getType().clientSendsOneMessage()) {
      call.halfClose();
    }
    Status.Code end = code.join();
    call.cancel("that is all", null);
    return end;
  }

  private static int codeIn(Message response) {
    if (response instanceof BatchSchedulesResponse batch) {
      return batch.getResults(0).getStatus().getCode();
    }
    return response instanceof BatchChangeResponse batch && batch.getFailuresCount() > 0
        ? batch.getFailures(0).getStatus().getCode()
        : 0;
  }

  private static Message fill(Message.Builder message, String namespace, boolean byName) {
    var type = message.getDescriptorForType();
    boolean named = type.findFieldByName("name") != null || type.findFieldByName("names") != null;
    boolean selects =
        type.findFieldByName("namespace") != null
            && (!byName || !named || type.getName().equals("WorkerHello"));
    for (FieldDescriptor field : type.getFields()) {
      Object value =
          switch (field.getName()) {
            case "namespace" -> selects ? namespace : null;
            case "name", "names" -> selects ? null : namespace + "/probe";
            case "handlers" -> "probe";
            case "labels" ->
                selects && type.findFieldByName("names") != null ? label(message, field) : null;
            case "start_time" -> Millis.toTimestamp(Instant.now().toEpochMilli() - 1);
            default ->
                RESOURCES.contains(field.getName())
                        && field.getType() == FieldDescriptor.Type.MESSAGE
                    ? fill(message.newBuilderForField(field), namespace, byName)
                    : null;
          };
      if (value != null && field.isRepeated()) {
        message.addRepeatedField(field, value);
      } else if (value != null) {
        message.setField(field, value);
      }
    }
    return message.build();
  }

  private static Message label(Message.Builder message, FieldDescriptor field) {
    var entry = message.newBuilderForField(field);
    return entry.setField(entry.getDescriptorForType().findFieldByName("key"), "probe").build();
  }
}
