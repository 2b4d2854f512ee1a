package io.belfry.node.importers;

import static io.belfry.wire.InvalidFieldException.quote;
import static java.util.stream.Collectors.joining;

import io.belfry.core.text.Words;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Field;
import io.belfry.node.cli.input.ImportFiles;
import io.belfry.node.cli.input.Place;
import io.belfry.node.worker.BuiltInHandlers;
import io.belfry.v1.Schedule;
import io.belfry.wire.Names;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Imports Kubernetes CronJobs. */
public final class CronJobs {
  private static final String KIND = "CronJob";

  private final Options options;
  private final Imported imported;
  private final Map<String, Place.Line> lines = new HashMap<>();

  private CronJobs(Options options) {
    this.options = options;
    this.imported = new Imported("kubernetes", options);
  }

  /** Reads manifests, or what kubectl printed. Throws {@link BadInput} if they have faults. */
  public static Imported read(List<Path> files, Options options) {
    var cronJobs = new CronJobs(options);
    var problems = new Problems();
    for (Path file : files) {
      ImportFiles.forEachResource(file, resource -> problems.during(() -> cronJobs.read(resource)));
    }
    problems.throwIfAny();
    return cronJobs.imported;
  }

  private void read(Field resource) {
    // The items of the API's own lists have no kind.
    boolean looksLikeOne = resource.get("spec").isPresent() && !resource.get("kind").isPresent();
    String kind = resource.get("kind").text().orElse(looksLikeOne ? KIND : "");
    String version = resource.get("apiVersion").text().orElse("batch/v1");
    boolean isBatch = version.startsWith("batch/");
    if (isBatch && kind.equals(KIND)) {
      add(resource);
    } else if (isBatch && Words.closest(kind, List.of(KIND)) != null) {
      throw resource.get("kind").bad("unknown kind " + quote(kind) + "; did you mean CronJob?");
    } else {
      String name = resource.get("metadata").get("name").text().orElse("");
      imported
          .report()
          .leftOut(
              (resource.line() + ": " + kind + " " + name).strip(),
              "It is not a CronJob of the batch API.");
    }
  }

  private void add(Field cronJob) {
    Field metadata = cronJob.get("metadata");
    String name = metadata.get("name").required(text -> Names.simple("", text));
    String namespace =
        metadata
            .get("namespace")
            .parsed(text -> text.isEmpty() ? options.namespace() : Names.namespace("", text))
            .orElse(options.namespace());
    String fullName = namespace + "/" + name;
    Place.Line first = lines.putIfAbsent(fullName, cronJob.line());
    if (first != null) {
      throw cronJob.line().bad(quote(fullName) + " is declared twice, first at " + first);
    }
    // Every worker has an `echo` of its own, and no Kubernetes name has an underscore.
    String handler = name.equals(BuiltInHandlers.ECHO) ? name + "_job" : name;
    Schedule.Builder schedule = imported.draft(namespace, name, handler, options.queue());
    new CronJob(cronJob, schedule, imported, options).convert();
    imported.add(schedule);
    imported
        .report()
        .needsWorker(
            "On the queue %s/%s, in place of the pod template, which is not carried over"
                .formatted(namespace, options.queue()),
            handler + images(cronJob));
  }

  private static String images(Field cronJob) {
    Field pod = cronJob.get("spec").get("jobTemplate").get("spec").get("template").get("spec");
    String images =
        pod.get("containers").items().stream()
            .flatMap(container -> container.get("image").text().stream())
            .collect(joining(", "));
    return images.isEmpty() ? "" : " (" + images + ")";
  }
}
