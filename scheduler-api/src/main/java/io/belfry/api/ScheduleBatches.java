package io.belfry.api;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.rpc.Status;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.BatchChangeResponse;
import io.belfry.v1.BatchSchedulesResponse;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.ListSchedulesRequest;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import io.belfry.wire.InvalidFieldException;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** Requests about many schedules: one message to each shard, and a status for each item. */
record ScheduleBatches(Owners owners) {

  /** The function makes the command for a schedule and a request id. */
  CompletableFuture<BatchSchedulesResponse> write(
      List<Schedule> schedules,
      String requestId,
      BiFunction<Schedule, String, Command.Builder> toCommand) {
    Requests.checkBatchSize("schedules", schedules.size());
    String id = Requests.requestId(requestId);
    return send(
            schedules.stream().map(Schedule::getName).toList(),
            i -> toCommand.apply(schedules.get(i), id))
        .thenApply(results -> BatchSchedulesResponse.newBuilder().addAllResults(results).build());
  }

  static ListSchedulesRequest search(
      String namespace, Map<String, String> labels, String prefix, String query) {
    return ListSchedulesRequest.newBuilder()
        .setNamespace(namespace)
        .putAllLabels(labels)
        .setPrefix(prefix)
        .setQuery(query)
        .build();
  }

  /** Pauses or resumes by names, or all that a search finds. Blocks. */
  BatchChangeResponse act(
      Action action, List<String> names, ListSchedulesRequest search, String requestId) {
    boolean searches = search.toBuilder().clearNamespace().build().getSerializedSize() > 0;
    if (names.isEmpty() != searches) {
      throw new InvalidFieldException("names", "give either names or labels, a prefix or a query");
    }
    String id = Requests.requestId(requestId);
    var total = BatchChangeResponse.newBuilder();
    Function<List<String>, List<ScheduleResult>> actOn =
        some -> send(some, i -> Requests.change(some.get(i), "", id).setAction(action)).join();
    if (!names.isEmpty()) {
      Requests.checkBatchSize("names", names.size());
      actOn.apply(names.stream().distinct().toList()).forEach(result -> count(result, total));
      return total.build();
    }
    var query = Lister.query(search);
    String after = "";
    do {
      var page = Lister.ofSchedules(owners, true).page(query, after, Requests.MAX_ITEMS);
      actOn
          .apply(page.items().stream().map(Schedule::getName).toList())
          .forEach(result -> count(result, total));
      after = page.end();
    } while (!after.isEmpty());
    return total.build();
  }

  private static void count(ScheduleResult result, BatchChangeResponse.Builder total) {
    if (result.getStatus().getCode() != 0) {
      if (total.getFailuresCount() < Requests.MAX_ITEMS) {
        total.addFailures(result);
      }
    } else if (result.getChange() == ChangeKind.CHANGE_KIND_UNSPECIFIED) {
      total.setUnchanged(total.getUnchanged() + 1);
    } else {
      total.setChanged(total.getChanged() + 1);
    }
  }

  private CompletableFuture<List<ScheduleResult>> send(
      List<String> names, IntFunction<Command.Builder> commandAt) {
    var results = new ScheduleResult[names.size()];
    var commands = new Command[names.size()];
    var seen = new HashSet<String>();
    forEachSound(
        names,
        results,
        i -> {
          commands[i] = commandAt.apply(i).setBrief(true).build();
          if (!seen.add(commands[i].getName())) {
            throw new InvalidFieldException("name", quote(names.get(i)) + " is in the batch twice");
          }
        });
    var cycles = new CycleCheck(owners);
    forEachSound(names, results, i -> cycles.expect(commands[i]));
    var placesByShard = new HashMap<Integer, List<Integer>>();
    forEachSound(
        names,
        results,
        i -> {
          cycles.check(commands[i]);
          placesByShard
              .computeIfAbsent(owners.shardOf(commands[i]), shard -> new ArrayList<>())
              .add(i);
        });
    var answers = new ArrayList<CompletableFuture<?>>();
    placesByShard.forEach(
        (shard, places) ->
            answers.add(
                owners
                    .toShard(shard, places.stream().map(i -> commands[i]).toList())
                    .handle(
                        (answer, error) -> {
                          Status lost = error == null ? null : Replies.statusOf(error);
                          for (int n = 0; n < places.size(); n++) {
                            String name = commands[places.get(n)].getName();
                            results[places.get(n)] =
                                lost == null ? resultOf(name, answer.get(n)) : failure(name, lost);
                          }
                          return null;
                        })));
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> Arrays.asList(results));
  }

  /** Takes a step for each item that has not failed, and notes those that now do. */
  private static void forEachSound(List<String> names, ScheduleResult[] results, IntConsumer step) {
    for (int i = 0; i < names.size(); i++) {
      try {
        if (results[i] == null) {
          step.accept(i);
        }
      } catch (InvalidFieldException e) {
        results[i] = failure(names.get(i), e.toStatus());
      } catch (StatusRuntimeException e) {
        if (e.getStatus().getCode() != io.grpc.Status.Code.PERMISSION_DENIED) {
          throw e;
        }
        results[i] = failure(names.get(i), Replies.statusOf(e));
      }
    }
  }

  private static ScheduleResult resultOf(String name, Result result) {
    if (result.hasError()) {
      return failure(name, result.getError());
    }
    var item =
        ScheduleResult.newBuilder()
            .setStatus(Status.getDefaultInstance())
            .setSchedule(result.getSchedule())
            .setChange(result.getChange());
    return (result.hasApplied() ? item.setApplied(result.getApplied()) : item).build();
  }

  private static ScheduleResult failure(String name, Status status) {
    return ScheduleResult.newBuilder()
        .setStatus(status)
        .setSchedule(Schedule.newBuilder().setName(name))
        .build();
  }
}
