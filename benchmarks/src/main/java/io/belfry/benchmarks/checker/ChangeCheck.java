package io.belfry.benchmarks.checker;

import static io.belfry.benchmarks.checker.Case.at;

import io.belfry.benchmarks.evidence.Request;
import io.belfry.benchmarks.evidence.Request.Action;
import io.belfry.benchmarks.evidence.Request.Outcome;
import io.belfry.v1.ChangeKind;
import io.belfry.v1.Event;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Guarantee 1: history has each acknowledged change once, in order, and none that nobody sent. */
final class ChangeCheck {
  private static final Pattern TAG = Pattern.compile("request-(\\d+)");

  private final Case of;
  private final Set<Long> made = new HashSet<>();
  private long latest;

  ChangeCheck(Case of) {
    this.of = of;
  }

  /** Returns the lives that the changes divide the history into. */
  List<Life> run() {
    var lives = new ArrayList<Life>();
    Life life = null;
    for (Event event : of.dossier().events()) {
      Request request = event.hasChange() ? requestOf(event) : null;
      if (request != null && request.action() == Action.CREATE) {
        life = new Life(request.plan());
        lives.add(life);
      }
      if (life == null) {
        of.breach(Breach.CHANGE_LOST, "history has an event before any create");
      } else if (request != null) {
        life.turn(request, Case.millis(event.getTime()));
      } else {
        life.add(event);
      }
    }
    of.dossier().requests().values().forEach(this::checkOutcome);
    return lives;
  }

  private @Nullable Request requestOf(Event event) {
    var tag = TAG.matcher(event.getChange().getActor());
    Request request = tag.find() ? of.dossier().requests().get(Long.valueOf(tag.group(1))) : null;
    if (request == null || event.getChange().getKind() != kindOf(request.action())) {
      of.breach(Breach.CHANGE_INVENTED, "nobody sent " + event.getChange());
      return null;
    }
    if (!made.add(request.id())) {
      of.breach(Breach.CHANGE_INVENTED, request.tag() + " was carried out twice");
      return null;
    }
    boolean acknowledged = request.outcome() == Outcome.ACKNOWLEDGED;
    if (acknowledged && request.id() < latest) {
      of.breach(Breach.CHANGE_INVENTED, request.tag() + " was carried out after a later one");
    }
    latest = Math.max(latest, request.id());
    // Due times are reckoned from this time, so a false one could hide a lost firing.
    long time = Case.millis(event.getTime());
    if (time < request.sent() - of.allowedSkew(request.sent()) - of.allowedSkew(time)
        || (acknowledged && time > request.ended() + of.allowedSkew(request.ended()))) {
      of.breach(Breach.CHANGE_INVENTED, "history dates " + request + " at " + at(time));
    }
    return request;
  }

  private void checkOutcome(Request request) {
    boolean done = made.contains(request.id());
    String outcome = request.outcome().name().toLowerCase(Locale.ROOT);
    switch (request.outcome()) {
      case ACKNOWLEDGED -> {
        of.verdict().tally("Changes acknowledged", 1);
        if (!done) {
          of.breach(Breach.CHANGE_LOST, request.toString());
        }
      }
      case REFUSED -> of.breach(Breach.CHANGE_REFUSED, request.toString());
      case SENT, UNKNOWN ->
          of.verdict().tally("Changes " + outcome + (done ? ", and made" : ", and not made"), 1);
    }
  }

  private static ChangeKind kindOf(Action action) {
    return switch (action) {
      case CREATE -> ChangeKind.CHANGE_KIND_CREATED;
      case EDIT, RETIME -> ChangeKind.CHANGE_KIND_UPDATED;
      case PAUSE -> ChangeKind.CHANGE_KIND_PAUSED;
      case RESUME -> ChangeKind.CHANGE_KIND_RESUMED;
      case DELETE -> ChangeKind.CHANGE_KIND_DELETED;
    };
  }
}
