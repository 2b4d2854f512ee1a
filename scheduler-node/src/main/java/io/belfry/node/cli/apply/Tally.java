package io.belfry.node.cli.apply;

import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_ADOPTED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_COMPLETED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_CREATED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_PRUNED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UNCHANGED;
import static io.belfry.v1.ApplyOutcome.APPLY_OUTCOME_UPDATED;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.gson.JsonObject;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.output.Formats;
import io.belfry.v1.ApplyOutcome;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** How many items of one kind had each outcome. */
final class Tally {
  /** The outcomes that are changes, as they read before they are made. */
  private static final Map<ApplyOutcome, String> PLANNED =
      Map.of(
          APPLY_OUTCOME_CREATED, "to create",
          APPLY_OUTCOME_UPDATED, "to update",
          APPLY_OUTCOME_ADOPTED, "to adopt",
          APPLY_OUTCOME_PRUNED, "to prune");

  private static final List<ApplyOutcome> SHOWN =
      List.of(
          APPLY_OUTCOME_CREATED,
          APPLY_OUTCOME_UPDATED,
          APPLY_OUTCOME_ADOPTED,
          APPLY_OUTCOME_UNCHANGED,
          APPLY_OUTCOME_COMPLETED,
          APPLY_OUTCOME_PRUNED);

  private final Multiset<ApplyOutcome> counts = EnumMultiset.create(ApplyOutcome.class);
  private int failed;

  static boolean isChange(ApplyOutcome outcome) {
    return PLANNED.containsKey(outcome);
  }

  static String wordOf(ApplyOutcome outcome) {
    return Scalars.word(outcome);
  }

  void add(ApplyOutcome outcome) {
    counts.add(outcome);
  }

  void addFailure() {
    failed++;
  }

  int total() {
    return counts.size() + failed;
  }

  String summary(Kind kind, boolean planned) {
    var parts = new StringJoiner(", ", ": ", "").setEmptyValue("");
    for (ApplyOutcome outcome : counts.elementSet()) {
      String word = wordOf(outcome);
      parts.add(
          counts.count(outcome) + " " + (planned ? PLANNED.getOrDefault(outcome, word) : word));
    }
    if (failed > 0) {
      parts.add(failed + " failed");
    }
    return Formats.count(total(), kind.noun()) + parts;
  }

  JsonObject asJson() {
    var json = new JsonObject();
    SHOWN.forEach(outcome -> json.addProperty(wordOf(outcome), counts.count(outcome)));
    json.addProperty("failed", failed);
    return json;
  }
}
