package io.belfry.node.limits;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import io.belfry.wire.InvalidFieldException;
import io.grpc.KnownLength;
import io.grpc.MethodDescriptor.Marshaller;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Counts a large request's fields before parsing it. An empty item takes two bytes to send and a
 * hundred in the heap, so a request's size alone does not say what it costs.
 */
record Weighing<Q>(PrototypeMarshaller<Q> parser) implements Marshaller<Q> {
  private static final int SMALL_BYTES = 4 << 10;

  static ServerServiceDefinition of(ServerServiceDefinition service) {
    List<ServerMethodDefinition<?, ?>> methods =
        service.getMethods().stream().<ServerMethodDefinition<?, ?>>map(Weighing::of).toList();
    var descriptor =
        ServiceDescriptor.newBuilder(service.getServiceDescriptor().getName())
            .setSchemaDescriptor(service.getServiceDescriptor().getSchemaDescriptor());
    methods.forEach(method -> descriptor.addMethod(method.getMethodDescriptor()));
    var weighed = ServerServiceDefinition.builder(descriptor.build());
    methods.forEach(weighed::addMethod);
    return weighed.build();
  }

  private static <Q, A> ServerMethodDefinition<Q, A> of(ServerMethodDefinition<Q, A> definition) {
    var method = definition.getMethodDescriptor();
    var parser = new Weighing<>((PrototypeMarshaller<Q>) method.getRequestMarshaller());
    return ServerMethodDefinition.create(
        method.toBuilder(parser, method.getResponseMarshaller()).build(),
        definition.getServerCallHandler());
  }

  @Override
  public InputStream stream(Q request) {
    return parser.stream(request);
  }

  @Override
  public Q parse(InputStream in) {
    AdmittedCall<?, ?> call = requireNonNull(Ticket.KEY.get()).call();
    try {
      if (call == null || (in instanceof KnownLength && in.available() <= SMALL_BYTES)) {
        return parser.parse(in);
      }
      byte[] bytes = in.readNBytes(call.maxBytes() + 1);
      Message empty = (Message) requireNonNull(parser.getMessagePrototype());
      if (call.unpacked(bytes.length)) {
        long fields = count(CodedInputStream.newInstance(bytes), empty.getDescriptorForType());
        if (call.hasFields(fields)) {
          return parser.getMessageClass().cast(empty.getParserForType().parseFrom(bytes));
        }
      }
    } catch (IOException e) {
      requireNonNull(call)
          .refuse(
              new InvalidFieldException("request", "is not a valid message: " + e.getMessage())
                  .toStatus());
    }
    return requireNonNull(parser.getMessagePrototype());
  }

  private static long count(CodedInputStream in, Descriptor type) throws IOException {
    long fields = 0;
    for (int tag; (tag = in.readTag()) != 0; fields++) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      if (field != null
          && field.getType() == FieldDescriptor.Type.MESSAGE
          && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        int outer = in.pushLimit(in.readRawVarint32());
        fields += count(in, field.getMessageType());
        in.popLimit(outer);
      } else {
        in.skipField(tag);
      }
    }
    return fields;
  }
}
