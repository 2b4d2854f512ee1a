package io.belfry.node.importers;

import io.belfry.client.worker.Worker;
import io.belfry.node.cli.output.YamlText;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The configuration of a {@code belfry worker} that runs one user's commands as cron does. */
public final class CronWorker {
  /** Twice this is within the limit of a settings file. */
  static final int MAX_CHARACTERS = 1_000_000;

  /** Cron starts in the user's home, which only the worker's machine knows. */
  private static final String LAUNCH =
      """
          command:
            - /bin/sh
            - -c
            - 'cd "${HOME:?}" && exec "$SHELL" -c "$0"'
      """;

  private final Path file;
  private final String user;
  private final String runAs;
  private final String namespace;
  private final String queue;
  private final Map<String, String> namesByDefinition = new LinkedHashMap<>();
  private final NameTable names = new NameTable();
  private final StringBuilder handlers = new StringBuilder();
  private int jobs;

  /** The user is empty if the crontab does not name one; {@code runAs} is for people. */
  CronWorker(Path file, String user, String runAs, String namespace, String queue) {
    this.file = file;
    this.user = user;
    this.runAs = runAs;
    this.namespace = namespace;
    this.queue = queue;
  }

  Path file() {
    return file;
  }

  String queue() {
    return queue;
  }

  int characters() {
    return handlers.length();
  }

  /** The worker's own {@code echo} is a handler too. */
  boolean isFull() {
    return namesByDefinition.size() + 1 >= Worker.MAX_HANDLERS || characters() > MAX_CHARACTERS;
  }

  /** Adds a job, and returns its handler: a new one, unless another job runs just the same. */
  String add(String name, String script, String environment, List<String> comments) {
    jobs++;
    return namesByDefinition.computeIfAbsent(
        LAUNCH + "      - " + YamlText.of(script) + "\n    environment:\n" + environment + owner(),
        definition -> {
          String handler = names.take(name);
          comments.forEach(comment -> handlers.append("  " + YamlText.comment(comment) + "\n"));
          handlers.append("  - name: " + YamlText.of(handler) + "\n").append(definition);
          return handler;
        });
  }

  /** A line of a handler's environment. */
  static String variable(String name, String value) {
    return "      " + YamlText.inBrackets(name) + ": " + YamlText.of(value) + "\n";
  }

  private String owner() {
    return user.isEmpty() ? "" : variable("LOGNAME", user) + variable("USER", user);
  }

  void addTo(Report report) {
    String command = howToRun();
    namesByDefinition.values().forEach(handler -> report.needsWorker(command, handler));
  }

  private String howToRun() {
    return "As %s: belfry worker --config %s".formatted(runAs, file);
  }

  String text() {
    // Cron starts all that are due, however many run already.
    int concurrency = Math.min(Worker.DEFAULT_CONCURRENCY + jobs, Worker.MAX_CONCURRENCY);
    return String.join(
        "\n",
        YamlText.comment(howToRun()),
        "namespace: " + YamlText.of(namespace),
        "queue: " + YamlText.of(queue),
        "concurrency: " + concurrency,
        "handlers:",
        handlers);
  }
}
