package io.belfry.node.why;

import io.belfry.v1.Event;
import io.belfry.v1.Explanation;
import io.belfry.v1.Reason;
import io.belfry.wire.Millis;

/** An explanation in the making. */
final class Answer {
  private final Explanation.Builder explanation = Explanation.newBuilder();

  Answer(Reason reason, String sentence) {
    explanation.setReason(reason).setSummary(sentence);
  }

  Answer also(String sentence) {
    explanation.setSummary(explanation.getSummary() + " " + sentence);
    return this;
  }

  Answer next(String step) {
    explanation.setNextStep(step);
    return this;
  }

  Answer due(long millis) {
    explanation.setDueTime(Millis.toTimestamp(millis));
    return this;
  }

  Answer restingOn(Event event) {
    explanation.setEvent(event);
    return this;
  }

  /** Adds the nearest due times: to its own if it has one, or else to the given time. */
  Explanation finish(Facts facts, long millis) {
    long middle = explanation.hasDueTime() ? Millis.of(explanation.getDueTime()) : millis;
    var nearest = Nearest.of(facts, middle);
    nearest.before().map(Millis::toTimestamp).ifPresent(explanation::setPreviousDueTime);
    nearest.after().map(Millis::toTimestamp).ifPresent(explanation::setNextDueTime);
    if (facts.historyLags()) {
      also("This node's history is behind, so more may have happened since.");
    }
    return explanation.build();
  }
}
