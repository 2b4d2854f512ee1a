package io.belfry.node.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A command and the processes that it starts. For one thread.
 *
 * <p>Java sees a process's descendants, but an orphan is nobody's. So the family remembers all that
 * it has seen and, where the system has {@code setsid} and {@code /proc}, also gets a session of
 * its own, which orphans stay in and the Ctrl-C of the worker's terminal does not reach.
 */
final class ProcessFamily {
  /** The program that starts another in a new session, if sessions can be listed here. */
  static final Optional<Path> SETSID =
      Program.search("setsid", System.getenv().getOrDefault("PATH", ""))
          .filter(found -> !statusOf(ProcessHandle.current()).isEmpty());

  /** How long to wait for killed processes. One that is stuck in the kernel may never go. */
  static final Duration KILL_LIMIT = Duration.ofSeconds(2);

  private static final Duration POLL = Duration.ofMillis(50);
  private static final int STATE = 0;
  private static final int SESSION = 3;

  private final Process leader;
  private final boolean hasSession;

  /** Parents come before their children. */
  private final Set<ProcessHandle> members = new LinkedHashSet<>();

  ProcessFamily(ProcessBuilder command, Optional<Path> setsid) throws IOException {
    var arguments = new ArrayList<>(command.command());
    // It replaces itself with the program, whose process id is then the session's.
    setsid.ifPresent(program -> arguments.add(0, program.toString()));
    leader = command.command(arguments).start();
    hasSession = setsid.isPresent();
    members.add(leader.toHandle());
  }

  Process leader() {
    return leader;
  }

  /** Notes the present descendants, in case their parents end before them. */
  void remember() {
    members.removeIf(member -> !isRunning(member));
    for (ProcessHandle member : List.copyOf(members)) {
      if (member.parent().filter(members::contains).isEmpty()) {
        member.descendants().forEach(members::add);
      }
    }
  }

  /** Asks all to end, kills those that are left after the grace, and says whether none is left. */
  boolean stop(Duration grace) {
    findAll();
    members.forEach(ProcessHandle::destroy);
    return awaitEnd(grace, () -> {})
        || awaitEnd(KILL_LIMIT, () -> members.forEach(ProcessHandle::destroyForcibly));
  }

  private boolean awaitEnd(Duration limit, Runnable eachRound) {
    long deadline = System.nanoTime() + limit.toNanos();
    for (findAll(); !members.isEmpty(); findAll()) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
      eachRound.run();
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
    return true;
  }

  private void findAll() {
    if (hasSession) {
      ProcessHandle.allProcesses().filter(this::isInSession).forEach(members::add);
    }
    remember();
  }

  private boolean isInSession(ProcessHandle process) {
    List<String> status = statusOf(process);
    return status.size() > SESSION && status.get(SESSION).equals(Long.toString(leader.pid()));
  }

  /** To Java a zombie is alive, and in a container nobody may ever collect it. */
  static boolean isRunning(ProcessHandle process) {
    List<String> status = statusOf(process);
    return process.isAlive() && (status.isEmpty() || !status.get(STATE).equals("Z"));
  }

  /** The fields of {@code /proc/PID/stat} after the name. Empty if there is no such file. */
  private static List<String> statusOf(ProcessHandle process) {
    try {
      String line = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
      return Splitter.on(' ')
          .omitEmptyStrings()
          .splitToList(line.substring(line.lastIndexOf(')') + 1));
    } catch (IOException e) {
      return List.of();
    }
  }
}
