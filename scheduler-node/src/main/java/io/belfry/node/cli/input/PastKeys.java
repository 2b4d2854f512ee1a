package io.belfry.node.cli.input;

import com.google.protobuf.Timestamp;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Supplier;

/** The keys that point into the past: at a time, a range or a run. */
public final class PastKeys {
  private static final String FORMS =
      "2027-06-06, \"2027-06-06 13:15\", 13:15, \"yesterday 13:15\" or \"2h ago\"";

  public static final Key FROM =
      Key.text(
          "from",
          "TIME",
          "The first time, as " + FORMS + ", in the schedule's zone or with an offset.");
  public static final Key TO =
      Key.text("to", "TIME", "The last time. A date includes that whole day. Default: now.");
  public static final Key AT =
      Key.text(
          "at",
          "TIME",
          "When it should have run, as " + FORMS + ", in the schedule's zone or with an offset.");
  public static final Key RUN = Key.text("run", "ID", "Only the attempts of this run.");

  private final Values values;
  private final Supplier<ZoneId> zone;
  private final Instant now;

  /** The zone is asked for only if a time needs it. */
  public PastKeys(Values values, Supplier<ZoneId> zone, Instant now) {
    this.values = values;
    this.zone = zone;
    this.now = now;
  }

  /** A firing's or backfill's id, or the start of one. */
  public static String id(String text) {
    String id = Scalars.folded(text);
    if (!id.matches("[0-9a-f]{8,32}")) {
      throw Scalars.wrong(text, "8 to 32 hex digits, as in the RUN column of `belfry history`,");
    }
    return id;
  }

  /** The value of {@link #FROM} or {@link #AT}. */
  public Optional<Timestamp> start(Key key) {
    return values.parsed(key, text -> Times.past(text, zone, now, false));
  }

  /** The value of {@link #TO}. Empty for now or today, which the server's clock is to decide. */
  public Optional<Timestamp> end() {
    var end = values.parsed(TO, text -> Times.past(text, zone, now, true));
    if (end.isEmpty()) {
      return end;
    }
    long last = Millis.of(end.get());
    if (start(FROM).filter(from -> Millis.of(from) > last).isPresent()) {
      throw values.bad(TO, "is before --from");
    }
    long first = Millis.of(start(TO).orElseThrow());
    return first <= now.toEpochMilli() && now.toEpochMilli() <= last ? Optional.empty() : end;
  }
}
