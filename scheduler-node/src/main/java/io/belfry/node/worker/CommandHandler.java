package io.belfry.node.worker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.client.worker.Handler;
import io.belfry.client.worker.RunContext;
import io.belfry.client.worker.RunFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a program, with the payload on its standard input and the firing in its environment. */
final class CommandHandler implements Handler {
  private static final Logger LOG = LoggerFactory.getLogger(CommandHandler.class);
  private static final long WATCH_MILLIS = 500;

  /** A process left in the background can hold the pipe open for ever. */
  private static final Duration LAST_OUTPUT = Duration.ofSeconds(1);

  private final Program program;
  private final BooleanSupplier drainIsOver;
  private final Optional<Path> setsid;

  CommandHandler(Program program, BooleanSupplier drainIsOver, Optional<Path> setsid) {
    this.program = program;
    this.drainIsOver = drainIsOver;
    this.setsid = setsid;
  }

  /** The longest from the end of the drain until {@link #handle} returns. */
  static Duration timeToStop(Program program) {
    return program
        .stopGrace()
        .plusMillis(WATCH_MILLIS)
        .plus(ProcessFamily.KILL_LIMIT)
        .plus(LAST_OUTPUT);
  }

  @Override
  public void handle(RunContext run) {
    ProcessFamily family = start(run);
    Process process = family.leader();
    var output = new OutputTail();
    Thread reader = pump("belfry-output", () -> process.getInputStream().transferTo(output));
    pump(
        "belfry-input",
        () -> {
          try (var input = process.getOutputStream()) {
            input.write(run.payload());
          }
        });

    boolean exited = awaitExit(family);
    String ending = exited ? "exit code " + process.exitValue() : stop(family, run);
    Uninterruptibles.joinUninterruptibly(reader, LAST_OUTPUT);
    String message = output.after(ending);
    if (!exited) {
      throw RunFailure.abandoned(message);
    } else if (process.exitValue() == 0) {
      run.setResult(message);
    } else if (program.noRetryExitCodes().contains(process.exitValue())) {
      throw RunFailure.permanent(message);
    } else {
      throw new RunFailure(message);
    }
  }

  private ProcessFamily start(RunContext run) {
    var command =
        new ProcessBuilder(program.arguments())
            .directory(program.directory().toFile())
            .redirectErrorStream(true);
    command.environment().clear();
    command.environment().putAll(program.environment());
    command.environment().putAll(Variables.of(run));
    try {
      return new ProcessFamily(command, setsid);
    } catch (IOException e) {
      throw new RunFailure(program + " could not be started: " + e.getMessage());
    }
  }

  /** False if it must be stopped. */
  private boolean awaitExit(ProcessFamily family) {
    try {
      while (!family.leader().waitFor(WATCH_MILLIS, MILLISECONDS)) {
        if (drainIsOver.getAsBoolean()) {
          return false;
        }
        family.remember();
      }
      return true;
    } catch (InterruptedException stopOrder) {
      return false;
    }
  }

  private String stop(ProcessFamily family, RunContext run) {
    String reason = drainIsOver.getAsBoolean() ? "the worker shut down: " : "";
    if (!family.stop(program.stopGrace())) {
      LOG.warn("Some processes of firing {} could not be killed", run.firingId());
      return reason + "some of its processes could not be killed";
    }
    return reason + "exit code " + family.leader().onExit().join().exitValue();
  }

  private interface Transfer {
    void run() throws IOException;
  }

  /** Each pipe has a thread, since either blocks for as long as the program pleases. */
  private static Thread pump(String name, Transfer transfer) {
    var thread =
        new Thread(
            () -> {
              try {
                transfer.run();
              } catch (IOException e) {
                LOG.trace("The program closed a pipe", e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
