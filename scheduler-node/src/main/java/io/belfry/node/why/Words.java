package io.belfry.node.why;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.protobuf.Timestamp;
import io.belfry.v1.Event;
import io.belfry.wire.Millis;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The phrases that answers share, with times in the schedule's zone. */
final class Words {
  private static final int MAX_QUOTED = 300;
  private static final int SHORT_ID = 8;
  private static final CharMatcher BREAKS =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  private final String name;
  private final ZoneId zone;

  Words(Facts facts) {
    name = facts.name();
    String id = facts.definition().getTiming().getZone();
    zone = ZoneId.of(id.isEmpty() ? "UTC" : id);
  }

  /** Others' text, on one line and not too long. The answer's event has all of it. */
  static String quote(String text) {
    String line = BREAKS.trimAndCollapseFrom(text, ' ');
    return line.codePointCount(0, line.length()) <= MAX_QUOTED
        ? '"' + line + '"'
        : '"' + line.substring(0, line.offsetByCodePoints(0, MAX_QUOTED)) + "…\"";
  }

  /** Ends a sentence, with a message if there is one. */
  static String saying(String message) {
    return message.isEmpty() ? "." : ": " + quote(message) + ".";
  }

  static String shortId(String id) {
    return Ascii.truncate(id, SHORT_ID, "");
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  String time(long millis) {
    String seconds = millis % 1000 != 0 ? ":ss.SSS" : millis % 60_000 != 0 ? ":ss" : "";
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm" + seconds + " z", Locale.ENGLISH)
        .format(Instant.ofEpochMilli(millis).atZone(zone));
  }

  /** When something happened, to the second. */
  String moment(Timestamp time) {
    return time(time.getSeconds() * 1000);
  }

  /** As in "by ana at 2027-01-04 09:00 CET". */
  String byWhom(String actor, Timestamp time) {
    return (actor.isEmpty() ? "" : "by " + BREAKS.collapseFrom(actor, ' ') + " ")
        + "at "
        + moment(time);
  }

  String byWhom(Event change) {
    String detail = change.getChange().getDetail();
    return byWhom(change.getChange().getActor(), change.getTime())
        + (detail.isEmpty() ? "" : " because " + detail);
  }

  /** A command about the schedule, in backquotes. Its parts never need a shell's quotes. */
  String command(String verb, String... arguments) {
    return ("`belfry " + verb + " " + name + " " + String.join(" ", arguments)).strip() + "`";
  }

  String backfill(Timestamp first, Timestamp last) {
    return command("backfill", "--from", instant(first), "--to", instant(last));
  }

  private static String instant(Timestamp time) {
    return Instant.ofEpochMilli(Millis.of(time)).toString();
  }
}
