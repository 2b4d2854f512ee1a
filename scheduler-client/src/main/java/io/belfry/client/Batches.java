package io.belfry.client;

import com.google.rpc.Code;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import io.belfry.wire.Exhausted;
import io.grpc.MethodDescriptor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Cuts any number of items into requests that a node takes, and retries those it could not. */
record Batches(Calls calls) {
  private static final int MAX_ITEMS = 1000;
  private static final int MAX_BYTES = 4 << 20;
  private static final int IN_FLIGHT = 4;

  /** Hands over the results in order. The function makes a request of items and a request id. */
  <Q> void write(
      MethodDescriptor<Q, BatchSchedulesResponse> method,
      Iterable<Schedule> schedules,
      BiFunction<List<Schedule>, String, Q> toRequest,
      Consumer<ScheduleResult> results) {
    write(method, schedules, Schedule::getSerializedSize, toRequest, results);
  }

  /** As above, for items that each add {@code bytesOf} to a request. */
  <Q> void write(
      MethodDescriptor<Q, BatchSchedulesResponse> method,
      Iterable<Schedule> schedules,
      ToIntFunction<Schedule> bytesOf,
      BiFunction<List<Schedule>, String, Q> toRequest,
      Consumer<ScheduleResult> results) {
    var inFlight = new ArrayDeque<CompletableFuture<List<ScheduleResult>>>();
    try {
      forEachChunk(
          schedules,
          bytesOf,
          chunk -> {
            if (inFlight.size() == IN_FLIGHT) {
              Calls.await(inFlight.remove()).forEach(results);
            }
            inFlight.add(send(method, chunk, toRequest, Calls.newRequestId(), calls.newAttempts()));
          });
      while (!inFlight.isEmpty()) {
        Calls.await(inFlight.remove()).forEach(results);
      }
    } finally {
      inFlight.forEach(answer -> answer.cancel(false));
    }
  }

  private static void forEachChunk(
      Iterable<Schedule> schedules,
      ToIntFunction<Schedule> bytesOf,
      Consumer<List<Schedule>> action) {
    var chunk = new ArrayList<Schedule>();
    long bytes = 0;
    for (Schedule schedule : schedules) {
      int size = bytesOf.applyAsInt(schedule);
      if (chunk.size() == MAX_ITEMS || (!chunk.isEmpty() && bytes + size > MAX_BYTES)) {
        action.accept(chunk);
        chunk = new ArrayList<>();
        bytes = 0;
      }
      chunk.add(schedule);
      bytes += size;
    }
    if (!chunk.isEmpty()) {
      action.accept(chunk);
    }
  }

  private <Q> CompletableFuture<List<ScheduleResult>> send(
      MethodDescriptor<Q, BatchSchedulesResponse> method,
      List<Schedule> items,
      BiFunction<List<Schedule>, String, Q> toRequest,
      String requestId,
      Attempts attempts) {
    return calls
        .send(method, toRequest.apply(items, requestId), attempts)
        .thenCompose(
            response -> {
              List<ScheduleResult> results = response.getResultsList();
              List<Integer> open =
                  IntStream.range(0, results.size())
                      .filter(i -> isUnanswered(results.get(i)))
                      .boxed()
                      .toList();
              long pause = attempts.nextPause();
              if (open.isEmpty() || !attempts.hasTimeFor(pause)) {
                return CompletableFuture.completedFuture(results);
              }
              return CompletableFuture.completedFuture(open.stream().map(items::get).toList())
                  .thenComposeAsync(
                      rest -> send(method, rest, toRequest, requestId, attempts),
                      Calls.after(pause))
                  .handle(
                      (late, failure) -> failure == null ? merge(results, open, late) : results);
            });
  }

  private static List<ScheduleResult> merge(
      List<ScheduleResult> results, List<Integer> places, List<ScheduleResult> late) {
    var merged = new ArrayList<>(results);
    for (int i = 0; i < places.size(); i++) {
      merged.set(places.get(i), late.get(i));
    }
    return merged;
  }

  /** Pauses or resumes by names, and adds the outcomes up. */
  <Q> BatchChangeResponse change(
      MethodDescriptor<Q, BatchChangeResponse> method,
      List<String> names,
      BiFunction<List<String>, String, Q> toRequest) {
    var total = BatchChangeResponse.newBuilder();
    for (int from = 0; from < names.size(); from += MAX_ITEMS) {
      List<String> open = names.subList(from, Math.min(from + MAX_ITEMS, names.size()));
      String requestId = Calls.newRequestId();
      var attempts = calls.newAttempts();
      while (!open.isEmpty()) {
        var response = Calls.await(calls.send(method, toRequest.apply(open, requestId), attempts));
        total.setChanged(total.getChanged() + response.getChanged());
        total.setUnchanged(total.getUnchanged() + response.getUnchanged());
        long pause = attempts.nextPause();
        open = new ArrayList<>();
        for (ScheduleResult failure : response.getFailuresList()) {
          if (isUnanswered(failure) && attempts.hasTimeFor(pause)) {
            open.add(failure.getSchedule().getName());
          } else {
            total.addFailures(failure);
          }
        }
        if (!open.isEmpty()) {
          Calls.sleep(pause);
        }
      }
    }
    return total.build();
  }

  private static boolean isUnanswered(ScheduleResult result) {
    int code = result.getStatus().getCode();
    return code == Code.UNAVAILABLE_VALUE
        || code == Code.DEADLINE_EXCEEDED_VALUE
        || Exhausted.isBusy(result.getStatus());
  }
}
