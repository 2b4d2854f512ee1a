package io.belfry.benchmarks.workload;

import io.belfry.benchmarks.evidence.Plan;
import io.belfry.benchmarks.evidence.Request.Action;
import io.belfry.benchmarks.evidence.Request.Outcome;
import io.belfry.benchmarks.evidence.Times;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps changing a few schedules of its own, and reads each change back through any node. */
final class Client {
  private static final int SCHEDULES = 8;

  /** One request in this many is not sent again when it fails. */
  private static final int IMPATIENCE = 6;

  private final Api api;
  private final String prefix;
  private final Random random;
  private final boolean oneShots;
  private final List<Slot> slots;
  private int names;

  Client(Api api, int number, long seed, boolean oneShots) {
    this.api = api;
    this.oneShots = oneShots;
    prefix = "default/client" + number + "-";
    random = new Random(seed * 1_000 + number);
    slots = Stream.generate(Slot::new).limit(SCHEDULES).toList();
  }

  void step() throws InterruptedException {
    if (oneShots && random.nextInt(10) == 0) {
      change(newName(), Action.CREATE, anyPlan(Plans.once(random)));
    } else {
      slots.get(random.nextInt(SCHEDULES)).step();
    }
  }

  private boolean change(String name, Action action, Plan plan) throws InterruptedException {
    Outcome outcome = api.change(name, action, plan, random.nextInt(IMPATIENCE) != 0);
    api.read(name);
    return outcome == Outcome.ACKNOWLEDGED;
  }

  private Plan anyPlan(Times times) {
    return Plans.of(random.nextInt(Plans.VARIETY), times);
  }

  private String newName() {
    return prefix + names++;
  }

  /** A name, which is created again after each delete. */
  private final class Slot {
    private String name = newName();
    private @Nullable Plan plan;
    private boolean paused;

    void step() throws InterruptedException {
      Plan next = plan;
      Action action;
      if (next == null) {
        action = Action.CREATE;
        next = anyPlan(Plans.recurring(random));
      } else {
        action = pick();
        next = action == Action.RETIME ? next.with(otherThan(next.times())) : next;
      }
      boolean known = change(name, action, next);
      if (!known) {
        // Its state is in doubt, so it is left to fire, and to be read at the end.
        name = newName();
      }
      plan = known && action != Action.DELETE ? next : null;
      paused = plan != null && (action == Action.PAUSE || (paused && action != Action.RESUME));
    }

    private Action pick() {
      return switch (random.nextInt(8)) {
        case 0 -> Action.DELETE;
        case 1, 2 -> Action.RETIME;
        case 3, 4 -> Action.EDIT;
        case 5 -> paused ? Action.RESUME : Action.PAUSE;
        default -> paused ? Action.RESUME : Action.EDIT;
      };
    }

    private Times otherThan(Times old) {
      Times times = Plans.recurring(random);
      return times.equals(old) ? otherThan(old) : times;
    }
  }
}
