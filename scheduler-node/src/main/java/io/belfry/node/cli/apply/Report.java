package io.belfry.node.cli.apply;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.gson.JsonObject;
import com.google.rpc.Code;
import com.google.rpc.Status;
import io.belfry.client.BelfryException;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.Terminal;
import io.belfry.v1.ApplyOutcome;
import io.belfry.v1.Schedule;
import io.belfry.v1.ScheduleResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that an apply or a diff prints. A diff is printed as it comes. An apply prints nothing on
 * standard output until it is over, so that a closed pipe cannot stop it halfway.
 */
public final class Report {
  private static final int MAX_FAILURES_SHOWN = 20;
  private static final String OTHER_SET = "it belongs to the set ";

  private final Terminal terminal;
  private final boolean json;
  private final boolean dry;
  private final Consumer<String> warnings;
  private final BiConsumer<String, BelfryException> failures;
  private final Map<Kind, Tally> tallies = Maps.toMap(List.of(Kind.values()), kind -> new Tally());
  private final List<String> pruned = new ArrayList<>();
  private int failureCount;
  private boolean otherSet;
  private boolean differs;

  /** JSON's commas go between items, so each is held until the next. */
  private @Nullable JsonObject held;

  /** {@code failures} gets an item, with its place, and why it was refused. */
  public Report(
      Terminal terminal,
      boolean json,
      Apply.Mode mode,
      Consumer<String> warnings,
      BiConsumer<String, BelfryException> failures) {
    this.terminal = terminal;
    this.json = json;
    this.dry = mode != Apply.Mode.APPLY;
    this.warnings = warnings;
    this.failures = failures;
  }

  /** Whether a diff or a dry run found anything to change. */
  public boolean differs() {
    return differs;
  }

  Progress progress(String verb, int total) {
    return new Progress(terminal, verb, total);
  }

  void warn(String warning) {
    warnings.accept(warning);
  }

  /** In a real run, what is to be written counts only once it is {@link #done}. */
  void planned(Change change) {
    if (dry || !Tally.isChange(change.outcome())) {
      tally(change.kind()).add(change.outcome());
    }
    if (dry && change.isVisible()) {
      show(new Diff(change));
    }
  }

  void planned(ScheduleResult result, Supplier<Schedule> declared) {
    var applied = result.getApplied();
    if (dry && (applied.getWrites() || applied.hasPrevious())) {
      planned(Change.of(result, declared.get()));
    } else if (!applied.getWrites()) {
      tally(Kind.SCHEDULE).add(applied.getOutcome());
    }
  }

  private void show(Diff diff) {
    if (!json) {
      diff.print(terminal);
    } else {
      terminal.line(held == null ? "{\"changes\": [" : "  " + Json.compact(held) + ",");
      held = diff.asJson();
    }
    differs = true;
  }

  void done(Kind kind, String name, ApplyOutcome outcome) {
    tally(kind).add(outcome);
    if (outcome == ApplyOutcome.APPLY_OUTCOME_PRUNED && !json) {
      pruned.add("Pruned " + kind.noun() + " " + name);
    }
  }

  void failed(Kind kind, String item, BelfryException failure) {
    tally(kind).addFailure();
    otherSet |= failure.reason().startsWith(OTHER_SET);
    if (++failureCount <= MAX_FAILURES_SHOWN) {
      failures.accept(item, failure);
    }
  }

  void inOtherSet(Kind kind, String item, String set) {
    conflict(kind, item, OTHER_SET + quote(set));
  }

  void conflict(Kind kind, String item, String reason) {
    var status = Status.newBuilder().setCode(Code.FAILED_PRECONDITION_VALUE).setMessage(reason);
    failed(kind, item, BelfryException.of(status.build()));
  }

  boolean hasFailures() {
    return failureCount > 0;
  }

  /** Ends a run whose plan has failures. */
  void refuse() {
    if (held != null) {
      printJson();
    }
    noteFailures();
    terminal.error("nothing was changed");
  }

  void failedPartway(boolean pruning) {
    terminal.error(
        "some changes failed"
            + (pruning ? ", so nothing was pruned" : "")
            + "; it is safe to apply the files again");
  }

  void stoppedPartway() {
    terminal.error("stopped partway; it is safe to apply the files again");
  }

  void finish() {
    if (json) {
      printJson();
    } else {
      pruned.forEach(terminal::line);
      boolean nothing = tallies.values().stream().allMatch(tally -> tally.total() == 0);
      tallies.forEach(
          (kind, tally) -> {
            if (tally.total() > 0 || (nothing && kind == Kind.SCHEDULE)) {
              terminal.line(tally.summary(kind, dry));
            }
          });
    }
    noteFailures();
  }

  private void printJson() {
    var counts = new JsonObject();
    tallies.forEach((kind, tally) -> counts.add(kind.noun() + "s", tally.asJson()));
    if (dry) {
      terminal.line(held == null ? "{\"changes\": [" : "  " + Json.compact(held));
      terminal.line("], " + Json.compact(counts).substring(1));
    } else {
      Json.print(terminal, counts);
    }
  }

  private void noteFailures() {
    if (failureCount > MAX_FAILURES_SHOWN) {
      terminal.error("and " + Formats.count(failureCount - MAX_FAILURES_SHOWN, "more failure"));
    }
    if (otherSet) {
      terminal.error("to move what another set has applied into this one, add --take-over");
    }
  }

  private Tally tally(Kind kind) {
    return requireNonNull(tallies.get(kind));
  }
}
