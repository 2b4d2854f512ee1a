package io.belfry.node.http;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.belfry.node.limits.Ticket;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.RequestHeaders;
import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An exchange that looks like a gRPC call to its service and to the checks before that. */
final class HttpCall<Q, A> extends ServerCall<Q, A> implements Exchange.Observer {
  private static final Logger LOG = LoggerFactory.getLogger(HttpCall.class);
  private static final List<Metadata.Key<String>> PASSED_ON =
      List.of(RequestHeaders.AUTHORIZATION, RequestHeaders.ACTOR, RequestHeaders.TRACE_PARENT);

  private final ServerMethodDefinition<Q, A> method;
  private final RequestReader reader;
  private final Exchange exchange;
  private final Executor pool;
  private final Executor inOrder;
  private final Ticket ticket = new Ticket();
  private final Context.CancellableContext context =
      ticket.filterContext(Context.ROOT).withCancellation();

  /** Touched only by {@link #inOrder}. */
  private Listener<Q> service = new Listener<>() {};

  private @Nullable Response answer;
  private boolean streaming;
  private volatile boolean closed;
  private volatile boolean cancelled;

  HttpCall(
      ServerMethodDefinition<Q, A> method, RequestReader reader, Exchange exchange, Executor pool) {
    this.method = method;
    this.reader = reader;
    this.exchange = exchange;
    this.pool = pool;
    inOrder = MoreExecutors.newSequentialExecutor(pool);
  }

  void start() {
    exchange.observe(this);
    run(
        () -> {
          var headers = new Metadata();
          for (var key : PASSED_ON) {
            String value = exchange.request.header(key.name());
            if (value != null) {
              headers.put(key, value);
            }
          }
          service = method.getServerCallHandler().startCall(this, headers);
          if (reader.refuses(exchange.request.announcedBytes())) {
            throw RequestReader.unwantedBody();
          }
          ticket.expect(exchange.request.announcedBytes());
          exchange.readBody();
        });
  }

  @Override
  public void bodyGrew(int bytes) {
    if (reader.refuses(bytes)) {
      refuse(RequestReader.unwantedBody());
    } else {
      ticket.inboundWireSize(bytes);
    }
  }

  @Override
  public void bodyEnded(ByteString body) {
    run(
        () -> {
          if (closed) {
            return;
          }
          var parser = (PrototypeMarshaller<Q>) getMethodDescriptor().getRequestMarshaller();
          var request =
              ((Message) requireNonNull(parser.getMessagePrototype())).newBuilderForType();
          reader.read(request, body, ticket::payForFields);
          service.onMessage(parser.getMessageClass().cast(request.build()));
          service.onHalfClose();
          service.onReady();
        });
  }

  @Override
  public void becameWritable() {
    run(() -> service.onReady());
  }

  @Override
  public void ended(boolean delivered) {
    cancelled = !delivered;
    ticket.streamClosed(delivered ? Status.OK : Status.CANCELLED);
    // Not in order, as it must reach a service that is still at work.
    pool.execute(context::close);
    run(delivered ? () -> service.onComplete() : () -> service.onCancel());
  }

  @Override
  public void request(int messages) {}

  @Override
  public void sendHeaders(Metadata headers) {}

  @Override
  public synchronized void sendMessage(A message) {
    if (closed) {
      return;
    }
    if (getMethodDescriptor().getType().serverSendsOneMessage()) {
      answer = Answers.of((Message) message);
      return;
    }
    startStream();
    exchange.send(Answers.streamed((Message) message));
  }

  @Override
  public synchronized void close(Status status, Metadata trailers) {
    if (closed) {
      return;
    }
    closed = true;
    if (!status.isOk()) {
      Response error = Answers.error(status, trailers);
      if (streaming) {
        exchange.endStream(error.body());
      } else {
        exchange.respond(error);
      }
    } else if (answer != null) {
      exchange.respond(answer);
    } else {
      startStream();
      exchange.endStream(ByteString.EMPTY);
    }
  }

  @Override
  public boolean isReady() {
    return !closed && exchange.isWritable();
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  @Override
  public Attributes getAttributes() {
    Request request = exchange.request;
    var attributes = Attributes.newBuilder().set(Grpc.TRANSPORT_ATTR_REMOTE_ADDR, request.from());
    if (request.tls() != null) {
      attributes.set(Grpc.TRANSPORT_ATTR_SSL_SESSION, request.tls());
    }
    return attributes.build();
  }

  @Override
  public MethodDescriptor<Q, A> getMethodDescriptor() {
    return method.getMethodDescriptor();
  }

  private void startStream() {
    if (!streaming) {
      streaming = true;
      exchange.startStream(Answers.JSON_LINES);
    }
  }

  private void refuse(InvalidFieldException fault) {
    StatusRuntimeException refusal = StatusProto.toStatusRuntimeException(fault.toStatus());
    close(refusal.getStatus(), requireNonNull(refusal.getTrailers()));
  }

  private void run(Runnable step) {
    inOrder.execute(
        () -> {
          try {
            context.run(step);
          } catch (InvalidFieldException e) {
            refuse(e);
          } catch (RuntimeException | Error e) {
            if (!cancelled) {
              LOG.error("{} failed", getMethodDescriptor().getFullMethodName(), e);
            }
            close(Status.INTERNAL.withDescription("see the node's log"), new Metadata());
          }
        });
  }
}
