package io.belfry.api;

import com.google.rpc.Code;
import io.belfry.core.shard.FieldPaths;
import io.belfry.core.shard.FollowUps;
import io.belfry.internal.v1.Action;
import io.belfry.internal.v1.Command;
import io.belfry.internal.v1.Result;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Refuses follow-ups that lead back to their schedule, which no one shard can see. One object
 * serves one request, and takes the changes that it has passed as made. Blocks while it reads.
 */
final class CycleCheck {
  private static final int MAX_REACHED = 10_000;

  private final Owners owners;
  private final Map<String, CompletableFuture<Schedule>> known = new HashMap<>();

  CycleCheck(Owners owners) {
    this.owners = owners;
  }

  /** Starts to read what checking this will need, so that a batch's reads share commits. */
  void expect(Command command) {
    fetch(givenTargets(command));
  }

  /** Throws {@link InvalidFieldException} if a create or an update would close a cycle. */
  void check(Command command) {
    String name = command.getName();
    if (givenTargets(command).isEmpty()) {
      // It can only take follow-ups away, which matters if a later item reaches it.
      if ((command.hasUpdate() || command.hasApply()) && known.containsKey(name)) {
        known.put(name, CompletableFuture.completedFuture(changed(command)));
      }
      return;
    }
    Schedule schedule = changed(command);
    var reachedFrom = new HashMap<String, String>();
    var open = new ArrayDeque<>(List.of(name));
    while (!open.isEmpty()) {
      String from = open.remove();
      List<String> targets = targetsOf(from, from.equals(name) ? schedule : stored(from));
      fetch(targets);
      for (String target : targets) {
        if (target.equals(name)) {
          throw new InvalidFieldException(
              "policies", "its follow-ups would make a cycle: " + path(name, from, reachedFrom));
        }
        if (reachedFrom.putIfAbsent(target, from) == null) {
          open.add(target);
        }
      }
      if (reachedFrom.size() > MAX_REACHED) {
        throw new InvalidFieldException(
            "policies", "its follow-ups reach more than 10,000 schedules");
      }
    }
    known.put(name, CompletableFuture.completedFuture(schedule));
  }

  private static List<String> givenTargets(Command command) {
    // A dry run sees only a part of the file, whose other parts may take follow-ups away.
    Schedule given = given(command);
    return given.hasPolicies() && !command.getApply().getValidateOnly()
        ? targetsOf(command.getName(), given)
        : List.of();
  }

  private static Schedule given(Command command) {
    return switch (command.getKindCase()) {
      case CREATE -> command.getCreate();
      case APPLY -> command.getApply().getSchedules(0);
      default -> command.getUpdate().getSchedule();
    };
  }

  /** The shard refuses those in other namespaces, and they are not the caller's to read. */
  private static List<String> targetsOf(String name, Schedule schedule) {
    return FollowUps.targetsOf(name, schedule.getPolicies()).stream()
        .filter(target -> Names.namespaceOf(target).equals(Names.namespaceOf(name)))
        .toList();
  }

  private Schedule changed(Command command) {
    if (!command.hasUpdate()) {
      return given(command);
    }
    var update = command.getUpdate();
    return FieldPaths.isEverything(update.getUpdateMask())
        ? update.getSchedule()
        : FieldPaths.merge(stored(command.getName()), update.getSchedule(), update.getUpdateMask());
  }

  private Schedule stored(String name) {
    return read(name).join();
  }

  private void fetch(Collection<String> names) {
    names.forEach(
        name -> {
          var unused = read(name);
        });
  }

  /** One that does not exist has no follow-ups. */
  private CompletableFuture<Schedule> read(String name) {
    return known.computeIfAbsent(
        name,
        unused -> {
          var get = Command.newBuilder().setName(name).setAction(Action.ACTION_GET).build();
          return owners.toShard(owners.shardOf(get), get).thenApply(CycleCheck::scheduleOrEmpty);
        });
  }

  private static Schedule scheduleOrEmpty(Result result) {
    boolean absent = result.getError().getCode() == Code.NOT_FOUND_VALUE;
    return absent ? Schedule.getDefaultInstance() : Replies.accepted(result).getSchedule();
  }

  private static String path(String start, String last, Map<String, String> reachedFrom) {
    var path = new ArrayDeque<>(List.of(start));
    for (String name = last; name != null && path.size() < 10; name = reachedFrom.get(name)) {
      path.addFirst(name);
    }
    return (path.getFirst().equals(start) ? "" : "… -> ") + String.join(" -> ", path);
  }
}
