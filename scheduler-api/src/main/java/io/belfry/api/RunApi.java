package io.belfry.api;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.v1.BackfillScheduleRequest;
import io.belfry.v1.BackfillScheduleResponse;
import io.belfry.v1.CancelRunRequest;
import io.belfry.v1.CancelRunResponse;
import io.belfry.v1.ListDeadLettersRequest;
import io.belfry.v1.ListDeadLettersResponse;
import io.belfry.v1.RedriveDeadLettersRequest;
import io.belfry.v1.RedriveDeadLettersResponse;
import io.belfry.v1.RunServiceGrpc;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import io.grpc.stub.StreamObserver;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Cancels, backfills and dead letters. */
public final class RunApi extends RunServiceGrpc.RunServiceImplBase {
  private static final Pattern ID_PREFIX = Pattern.compile("(\\p{XDigit}{8,32})?");

  private final Owners owners;

  public RunApi(Owners owners) {
    this.owners = owners;
  }

  @Override
  public void cancelRun(CancelRunRequest request, StreamObserver<CancelRunResponse> reply) {
    Replies.later(
        reply,
        () ->
            owners
                .toOwner(
                    Requests.change(request.getName(), "", request.getRequestId())
                        .setCancel(id(request.getId()))
                        .build())
                .thenApply(
                    result ->
                        CancelRunResponse.newBuilder().setCancelled(result.getCount()).build()));
  }

  @Override
  public void backfillSchedule(
      BackfillScheduleRequest request, StreamObserver<BackfillScheduleResponse> reply) {
    Replies.now(reply, () -> new Backfiller(owners).backfill(request));
  }

  @Override
  public void listDeadLetters(
      ListDeadLettersRequest request, StreamObserver<ListDeadLettersResponse> reply) {
    Replies.now(
        reply,
        () -> {
          String name = request.getName().isEmpty() ? "" : Requests.ownName(request.getName());
          String namespace = name.isEmpty() ? request.getNamespace() : Names.namespaceOf(name);
          var page =
              Lister.ofDeadLetters(owners, name)
                  .page(
                      Lister.query(namespace, "", Map.of()),
                      Requests.keyBefore(request.getPageToken()),
                      Requests.pageSize(request.getPageSize()));
          return ListDeadLettersResponse.newBuilder()
              .addAllDeadLetters(page.items())
              .setNextPageToken(Requests.tokenAfter(page.end()))
              .build();
        });
  }

  @Override
  public void redriveDeadLetters(
      RedriveDeadLettersRequest request, StreamObserver<RedriveDeadLettersResponse> reply) {
    Replies.later(
        reply,
        () ->
            owners
                .toOwner(
                    Requests.change(request.getName(), "", request.getRequestId())
                        .setRedrive(id(request.getId()))
                        .build())
                .thenApply(
                    result ->
                        RedriveDeadLettersResponse.newBuilder()
                            .setRedriven(result.getCount())
                            .build()));
  }

  private static String id(String given) {
    if (!ID_PREFIX.matcher(given).matches()) {
      throw new InvalidFieldException("id", quote(given) + " is not 8 to 32 hexadecimal digits");
    }
    return given.toLowerCase(Locale.ROOT);
  }
}
