package io.belfry.client;

import io.belfry.v1.WorkRequest;
import io.belfry.v1.WorkResponse;
import io.belfry.v1.WorkerServiceGrpc;
import io.grpc.Status;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.StreamObserver;

/** Gives the worker SDK the client's channels. Applications have no use for it. */
public final class WorkerStreams implements AutoCloseable {
  private final Nodes nodes;

  /** Takes addresses as {@link Belfry#connect} does. */
  public WorkerStreams(String servers, Credentials credentials) {
    nodes = new Nodes(servers, credentials);
  }

  /** Opens a stream to the current node. The observer must not block. */
  public ClientCallStreamObserver<WorkRequest> open(StreamObserver<WorkResponse> responses) {
    var stub = WorkerServiceGrpc.newStub(nodes.channel(nodes.current()));
    return (ClientCallStreamObserver<WorkRequest>) stub.withExecutor(Runnable::run).work(responses);
  }

  /** The current node's. */
  public String address() {
    return nodes.channel(nodes.current()).authority();
  }

  /** Why a stream failed, in words. */
  public String explain(Status failure) {
    return nodes.explain(failure);
  }

  /** Makes the next node the current one, and reads the credentials' files again. */
  public void moveOn() {
    nodes.renewCredentials();
    nodes.failed(nodes.current());
  }

  @Override
  public void close() {
    nodes.close();
  }

  @Override
  public String toString() {
    return nodes.toString();
  }
}
