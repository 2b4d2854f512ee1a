package io.belfry.node.cli.input;

import com.google.common.base.Splitter;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.belfry.v1.Policies;
import io.belfry.wire.Millis;
import java.util.List;

/** The keys of a schedule's {@link Policies}. Each is named as its field, with hyphens. */
final class PolicyKeys {
  static final List<Key> ALL =
      List.of(
          Key.text(
              "missed",
              "POLICY",
              "Which missed times fire: all, latest or skip. Default: latest for a handler, all for a topic or a one-shot."),
          Key.text(
              "missed-after", "DURATION", "A time is missed once it is this late. Default: 1m."),
          Key.text("catch-up-window", "DURATION", "Skip the missed times that are older."),
          Key.text(
              "overlap",
              "POLICY",
              "For a time that comes while a run is open: skip (the default), allow, buffer-one, buffer-all or replace."),
          Key.text("max-attempts", "N", "How often a run is attempted; 1 is no retry. Default: 5."),
          Key.text(
              "retry-delay",
              "DURATION",
              "The wait before the first retry, which then doubles. Default: 1s."),
          Key.text("max-retry-delay", "DURATION", "The longest such wait. Default: 10m."),
          Key.text(
              "timeout",
              "DURATION",
              "Stop and fail an attempt that runs for longer; 0 is no limit. Default: 24h."),
          Key.toggle(
              "at-most-once",
              "Never start the handler twice for a firing. A lost worker leaves the run unknown."),
          Key.text("pause-after-failures", "N", "Pause once this many runs in a row have failed."),
          Key.text(
              "succeed-by",
              "DURATION",
              "Raise an overdue event if a firing has not succeeded this long after it was due."),
          Key.list(
              "on-success", "NAME", "Trigger this schedule when a run succeeds. May be repeated."),
          Key.list("on-failure", "NAME", "Likewise, when a run has failed for good."),
          Key.list("on-conforming", "NAME", "Likewise, after a firing that the calendar permits."),
          Key.list(
              "on-nonconforming", "NAME", "Likewise, after a firing that the calendar denies."));

  private static final Splitter NAMES = Splitter.on(',').trimResults();

  private PolicyKeys() {}

  static FieldDescriptor fieldOf(Key key) {
    return Policies.getDescriptor().findFieldByName(key.name().replace('-', '_'));
  }

  /** The base with the given values set. A list replaces the one that it had. */
  static Policies merge(Policies base, Values values) {
    var policies = base.toBuilder();
    for (Key key : ALL) {
      if (values.has(key)) {
        FieldDescriptor field = fieldOf(key);
        policies.setField(
            field,
            field.isRepeated()
                ? values.each(key, NAMES::splitToList).stream().flatMap(List::stream).toList()
                : values.parsed(key, text -> parse(text, field)).orElseThrow());
      }
    }
    return policies.build();
  }

  private static Object parse(String text, FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case ENUM -> field.getEnumType().findValueByNumber(Scalars.choice(text, field.getEnumType()));
      case BOOLEAN -> Scalars.toggle(text);
      // The API reads 0 as "the default", which for attempts is far from none.
      case INT -> (int) Scalars.number(text, 1, Integer.MAX_VALUE);
      default -> Millis.toDuration(Scalars.duration(text).toMillis());
    };
  }
}
