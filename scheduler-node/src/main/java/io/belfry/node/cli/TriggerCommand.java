package io.belfry.node.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.belfry.client.BelfryException;
import io.belfry.client.Runs;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.output.Formats;
import io.belfry.node.cli.output.Json;
import io.belfry.node.cli.output.RunView;
import io.belfry.v1.ExplainRequest;
import io.belfry.v1.Run;
import io.belfry.v1.RunState;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** {@code belfry trigger}. */
final class TriggerCommand {
  private static final Key WAIT =
      Key.toggle("wait", "Follow the run, and exit with its outcome. Ctrl-C leaves it running.")
          .or('w');

  /** A run that stays queued makes no event, so after this long the cluster is asked why. */
  private static final int QUEUED_PATIENCE_SECONDS = 5;

  private final Invocation in;
  private volatile @Nullable Run latest;

  private TriggerCommand(Invocation in) {
    this.in = in;
  }

  static Command command() {
    return Invocation.clientCommand(
        new Command(
                "trigger",
                "Fire a schedule once, now, even if it is paused.",
                "With --wait the exit code is 0 if the run succeeds, 7 if it fails, 8 if it is cancelled or replaced, and 9 if its outcome is unknown.")
            .argument("NAME", "1", Selection.NAME_HELP)
            .options(WAIT, EditCommands.ETAG)
            .examples("belfry trigger nightly-report", "belfry trigger migrate --wait && ./deploy"),
        in -> new TriggerCommand(in).run());
  }

  private void run() {
    String etag = EditCommands.etag(in, "");
    if (in.values().isOn(WAIT)) {
      Run end = in.client().triggerAndWait(in.name(), etag, this::show);
      in.print(() -> Json.of(end), () -> RunView.printEnd(in.terminal(), end));
      in.endWith(ExitCode.of(end.getState()));
    } else {
      var firing = in.client().trigger(in.name(), etag);
      in.print(
          () -> Json.of(firing),
          () ->
              in.terminal().line(heading(Formats.utc(firing.getDueTime()), firing.getFiringId())));
    }
  }

  private String heading(String time, String id) {
    return "Triggered %s at %s, firing %s".formatted(in.fullName(), time, id);
  }

  private void show(Run step) {
    if (latest == null) {
      in.terminal().note(heading(Formats.utc(step.getDueTime()), step.getId()));
    }
    latest = step;
    if (!Runs.hasEnded(step)) {
      in.terminal().note("  " + RunView.step(step));
    }
    if (step.getState() == RunState.RUN_STATE_QUEUED) {
      CompletableFuture.delayedExecutor(QUEUED_PATIENCE_SECONDS, SECONDS)
          .execute(() -> explainIfStill(step));
    }
  }

  private void explainIfStill(Run queued) {
    if (!queued.equals(latest)) {
      return;
    }
    var question = ExplainRequest.newBuilder().setName(in.name()).setTime(queued.getDueTime());
    try {
      var answer = in.client().why(question.build());
      if (queued.equals(latest)) {
        in.terminal().note("  " + answer.getSummary() + " " + answer.getNextStep());
      }
    } catch (BelfryException e) {
      // It was only a hint, and the watch reports a cluster that stays away.
    }
  }
}
