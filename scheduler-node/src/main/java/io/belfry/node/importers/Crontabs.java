package io.belfry.node.importers;

import static io.belfry.v1.MissedPolicy.MISSED_POLICY_SKIP;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_ALLOW;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_SKIP;

import com.google.common.base.Ascii;
import com.google.protobuf.ByteString;
import io.belfry.node.cli.input.ImportFiles;
import io.belfry.node.cli.input.Place;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Millis;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Imports crontabs, as Vixie cron and cronie read them. */
public final class Crontabs {
  private static final int MAX_LINE_LENGTH = 32_000;

  /** Each handler repeats its variables, so a small crontab could fill a disk. */
  private static final long MAX_CONFIGURATION_CHARACTERS = 100_000_000;

  /** As whom jobs run: a user or, if that is empty, whoever owns one crontab. */
  private record Account(String user, String crontab) {}

  private final Options options;
  private final Path workerFile;
  private final boolean severalAnonymous;
  private final Imported imported;
  private final Problems problems = new Problems();
  private final NameTable names = new NameTable();
  private final NameTable queues = new NameTable();
  private final List<CronWorker> workers = new ArrayList<>();
  private final Map<Account, CronWorker> latestWorkers = new HashMap<>();
  private long configurationCharacters;

  private Crontabs(Options options, Path workerFile, boolean severalAnonymous) {
    this.severalAnonymous = severalAnonymous;
    this.options = options;
    this.workerFile = workerFile;
    this.imported = new Imported("crontab", options);
  }

  /**
   * Reads the files, or throws {@code BadInput}.
   *
   * @param system whether lines name their user; in the places where cron expects that, they do
   * @param workerFile where the worker's configuration is to go
   */
  public static Crontabs read(List<Path> files, boolean system, Path workerFile, Options options) {
    List<CrontabFile> found = files.stream().map(file -> CrontabFile.of(file, system)).toList();
    long anonymous = found.stream().filter(CrontabFile::isAnonymous).count();
    var crontabs = new Crontabs(options, workerFile, anonymous > 1);
    found.forEach(crontabs::read);
    crontabs.problems.throwIfAny();
    crontabs.workers().forEach(worker -> worker.addTo(crontabs.imported.report()));
    return crontabs;
  }

  public Imported imported() {
    return imported;
  }

  /** At least one for each user, since a worker runs commands as itself. */
  public Collection<CronWorker> workers() {
    return workers;
  }

  private void read(CrontabFile file) {
    if (file.readBy() == CrontabFile.ReadBy.NONE) {
      imported
          .report()
          .leftOut(file.path(), "Cron ignores hidden files, backups and packages' leftovers.");
      return;
    }
    var variables = new CronVariables(imported.report());
    var comments = new ArrayList<String>();
    ImportFiles.forEachLine(
        file.path(),
        (text, line) -> {
          if (text.startsWith("#")) {
            comments.add(text.substring(1).strip());
            return;
          }
          problems.during(() -> readLine(text, line, file, variables, comments));
          comments.clear();
          if (configurationCharacters > MAX_CONFIGURATION_CHARACTERS) {
            throw line.bad("the jobs, each with its variables, pass the limit of 100 MB");
          }
        });
  }

  private void readLine(
      String text,
      Place.Line line,
      CrontabFile file,
      CronVariables variables,
      List<String> comments) {
    if (text.length() > MAX_LINE_LENGTH) {
      throw line.bad("is longer than the limit of " + MAX_LINE_LENGTH + " characters");
    }
    if (text.contains("\0")) {
      throw line.bad("holds a NUL character; is this a text file?");
    }
    if (text.isEmpty() || variables.accept(text, line)) {
      return;
    }
    try {
      add(CronLine.parse(text, file), file, line, variables, List.copyOf(comments));
    } catch (InvalidFieldException e) {
      throw line.bad(e.reason());
    }
  }

  private void add(
      CronLine job,
      CrontabFile file,
      Place.Line line,
      CronVariables variables,
      List<String> comments) {
    String name = job.command().name(job.user());
    if (job.times().contains(CronLine.REBOOT)) {
      imported
          .report()
          .leftOut(line, "@reboot is tied to one machine's start. Use a systemd unit or the like.");
      return;
    }
    Timing timing = timing(job, name, line, variables);
    CronWorker worker =
        workerOf(
            new Account(
                job.user(), file.isAnonymous() && severalAnonymous ? file.path().toString() : ""));
    int before = worker.characters();
    String handler = worker.add(name, job.command().script(), variables.environment(), comments);
    configurationCharacters += worker.characters() - before;
    if (worker.characters() - before > CronWorker.MAX_CHARACTERS) {
      throw line.bad("the job, with its variables and comments, passes the limit of 1 MB");
    }

    Schedule.Builder schedule =
        imported
            .draft(options.namespace(), names.take(name), handler, worker.queue())
            .setTiming(timing)
            .setPayload(ByteString.copyFromUtf8(job.command().input()));
    schedule
        .getPoliciesBuilder()
        .setMissed(MISSED_POLICY_SKIP)
        .setOverlap(job.flags().contains("s") ? OVERLAP_POLICY_SKIP : OVERLAP_POLICY_ALLOW)
        .setAtMostOnce(true);
    if (file.readBy() == CrontabFile.ReadBy.NOT_DEBIAN) {
      schedule.setPaused(true);
      imported
          .report()
          .note(
              file.path(),
              "Its jobs are paused: Debian's cron ignores a file of this name, though cronie runs it.");
    }
    imported.add(schedule);
  }

  private Timing timing(CronLine job, String name, Place.Line line, CronVariables variables) {
    ZoneId zone =
        variables.zone().orElseGet(() -> options.requireZone(line, "the crontab's machine"));
    Timing.Builder timing = job.timing(name.hashCode()).setZone(zone.getId());
    if (job.isRandom()) {
      imported.report().note(line, "A random range (~) is drawn once, by this import.");
    }
    if (!variables.randomDelay().isZero()) {
      timing.setJitter(Millis.toDuration(variables.randomDelay().toMillis()));
      imported
          .report()
          .note(line, "RANDOM_DELAY is `jitter`: it varies from run to run, and ends at the next.");
    }
    try {
      return imported.checked(timing);
    } catch (InvalidFieldException e) {
      if (Imported.neverFires(e)) {
        return imported.never(line, zone);
      }
      throw e;
    }
  }

  private CronWorker workerOf(Account account) {
    CronWorker worker = latestWorkers.get(account);
    if (worker == null || worker.isFull()) {
      worker = newWorker(account);
      latestWorkers.put(account, worker);
      workers.add(worker);
    }
    return worker;
  }

  /**
   * Its queue and its file get the same ending: any user's or crontab's name, and a number if that
   * is taken.
   */
  private CronWorker newWorker(Account account) {
    String user = account.user();
    String crontab = account.crontab();
    String name = user.isEmpty() ? String.valueOf(Path.of(crontab).getFileName()) : user;
    String label = Ascii.truncate(Ascii.toLowerCase(name).replaceAll("[^a-z0-9]", "-"), 24, "");
    String queue =
        queues.take(options.queue() + (label.replace("-", "").isEmpty() ? "" : "-" + label));
    String ending = queue.substring(options.queue().length());
    String file =
        String.valueOf(workerFile.getFileName()).replaceFirst("(\\.[^.]*)?$", ending + "$1");
    String owner = crontab.isEmpty() ? "the crontab's owner" : "the owner of " + crontab;
    return new CronWorker(
        workerFile.resolveSibling(file),
        user,
        user.isEmpty() ? owner : user,
        options.namespace(),
        queue);
  }
}
