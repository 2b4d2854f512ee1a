package io.belfry.node.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.protobuf.util.Timestamps;
import io.belfry.client.Belfry;
import io.belfry.client.When;
import io.belfry.node.cli.output.ApplyWriter;
import io.belfry.v1.MissedPolicy;
import io.belfry.v1.OverlapPolicy;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class ApplyFileTest {
  /** Every key but those that name other files. */
  public static final String EVERY_KEY =
      """
      calendars:
        - {name: ops/office, days: Mon-Fri, hours: ['Mon-Fri 09:00-17:00'], deny: [12-25 Noël], allow: '2027-12-28'}
      queues:
        - {name: ops/mail, rate: 30/m, concurrency: 4, paused: true}
      schedules:
        - {name: ops/a, when: '0 17 4 ? * 2', zone: Europe/Zurich, start: '2027-01-01 10:00', end: '2999-01-01',
           count: 9, dialect: quartz, gap: skip, repeat: twice, immediately: true, jitter: 1h30m, calendar: office,
           on-denied: flag, handler: h, queue: mail, payload: '{"a": 1}', headers: {a: b}, labels: {c: d}, paused: true,
           missed: all, missed-after: 5s, catch-up-window: 1h, overlap: buffer-all, max-attempts: 3, retry-delay: 2s,
           max-retry-delay: 1m, timeout: 0, pause-after-failures: 4, succeed-by: 2h, on-success: [b, ops/c],
           on-failure: d, on-conforming: e, on-nonconforming: f, keep-completed: 0}
        - {name: b, when: in 1h, handler: h, at-most-once: true, payload-base64: AP8=}
        - {name: c, when: never, topic: t}
      """;

  static final String PLAIN =
      """
      # Nightly work
      schedules:
        - name: 007   # not a number
          when: daily at 04:17
          topic: reports
          payload: 04:17
          paused: no
          labels: {country: no, since: 2027-01-01, rate: 1.10, town: Zürich}
      """;

  @TempDir Path folder;

  private Path file() {
    return folder.resolve("f.yaml");
  }

  private ApplyFile read() {
    return ApplyFile.read(List.of(file()), () -> "Asia/Tokyo", warning -> {});
  }

  private ApplyFile read(String yaml) throws IOException {
    Files.writeString(file(), yaml);
    return read();
  }

  private Schedule only(String keys) throws IOException {
    return read("schedules: [{name: a, topic: t, " + keys + "}]").schedules().iterator().next();
  }

  @Test
  void everyValueIsTheTextThatWasWrittenHoweverTheFileWasSaved() throws IOException {
    Schedule expected =
        Belfry.schedule("default/007")
            .when("daily at 04:17")
            .topic("reports")
            .payload("04:17")
            .paused(false)
            .label("country", "no")
            .label("since", "2027-01-01")
            .label("rate", "1.10")
            .label("town", "Zürich")
            .build();

    assertThat(read(PLAIN).schedules()).containsExactly(expected);
    assertThat(read("\uFEFF" + PLAIN.replace("\n", "\r\n")).schedules()).containsExactly(expected);
    assertThat(read("---\n---\n" + PLAIN + "---\nschedules:\n").schedules())
        .containsExactly(expected);
    Files.writeString(file(), PLAIN, UTF_16);
    assertThat(read().schedules()).containsExactly(expected);
  }

  @Test
  void everyPolicyHasAKeyAndABuilderMethod() throws IOException {
    var file =
        read(
            """
            schedules:
              - {name: a, when: never, handler: h, missed: all, missed-after: 5s, catch-up-window: 1h,
                 overlap: buffer-all, max-attempts: 3, retry-delay: 2s, max-retry-delay: 1m, timeout: 0,
                 pause-after-failures: 4, succeed-by: 2h, on-success: [b, c], on-failure: d,
                 calendar: k, on-conforming: "e, f", on-nonconforming: [g]}
              - {name: b, handler: h, at-most-once: yes}
            """);

    assertThat(PolicyKeys.ALL)
        .map(PolicyKeys::fieldOf)
        .isEqualTo(Policies.getDescriptor().getFields());
    assertThat(file.schedules())
        .containsExactly(
            Belfry.schedule("default/a")
                .when(When.never().calendar("k"))
                .handler("h")
                .missed(MissedPolicy.MISSED_POLICY_ALL)
                .missedAfter(Duration.ofSeconds(5))
                .catchUpWindow(Duration.ofHours(1))
                .overlap(OverlapPolicy.OVERLAP_POLICY_BUFFER_ALL)
                .maxAttempts(3)
                .retryDelay(Duration.ofSeconds(2))
                .maxRetryDelay(Duration.ofMinutes(1))
                .timeout(Duration.ZERO)
                .pauseAfterFailures(4)
                .succeedBy(Duration.ofHours(2))
                .onSuccess("b", "c")
                .onFailure("d")
                .onConforming("e", "f")
                .onNonconforming("g")
                .build(),
            Belfry.schedule("default/b").when(When.never()).handler("h").atMostOnce().build());
  }

  @Test
  void theSampleOfEveryKeyLacksNone() {
    assertThat(ApplyFile.SECTIONS.values().stream().flatMap(List::stream).map(Key::name))
        .filteredOn(key -> !Pattern.compile("[ {]" + key + "s?: ").matcher(EVERY_KEY).find())
        .containsExactlyInAnyOrder("payload-file", "ics", "ics-zone");
  }

  @Test
  void aScheduleThatNothingInTheFileFiresGetsAWarning() throws IOException {
    Files.writeString(
        file(),
        """
        schedules:
          - {name: forgotten, handler: h, on-success: second}
          - {name: second, handler: h}
          - {name: manual, when: never, handler: h}
        """);
    var warnings = new ArrayList<String>();

    ApplyFile.read(List.of(file()), () -> "UTC", warnings::add);

    assertThat(warnings)
        .singleElement()
        .asString()
        .contains(":2: default/forgotten has no \"when\"");
  }

  @Test
  void longTextOutsideTheBasicPlaneSurvives() throws IOException {
    for (String payload : List.of("🔔".repeat(3000), "a" + "🔔".repeat(3000))) {
      assertThat(only("when: every 1s, payload: " + payload).getPayload().toStringUtf8())
          .isEqualTo(payload);
    }
  }

  @Test
  void documentsAnchorsAndFilesBesideItWork() throws IOException {
    Files.write(folder.resolve("body"), new byte[] {0, -1});

    var file =
        read(
            """
            schedules:
              - &base {name: ops/a, when: every 1m, handler: h, calendar: office, payload-file: body}
              - <<: *base
                name: b
            ---
            calendars:
              - name: ops/office
                days: Mon-Fri
                deny: [2027-12-24, 12-25 Christmas Day]
            """);

    assertThat(file.schedules())
        .extracting(Schedule::getName)
        .containsExactly("ops/a", "default/b");
    assertThat(file.schedules())
        .allSatisfy(
            schedule -> assertThat(schedule.getPayload().toByteArray()).containsExactly(0, -1));
    assertThat(file.calendars().get(0).getDenyList())
        .containsExactly("2027-12-24", "12-25 Christmas Day");
    assertThat(file.undeclaredCalendars())
        .isEqualTo(Map.of("default/office", new Place.Line(file().toString(), 3)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          when: every 1h | 2027-06-06 9:30 | 2027-06-06T00:30:00Z
          when: every 1h, zone: Europe/Zurich | 2027-06-06T09:30:15 | 2027-06-06T07:30:15Z
          when: TZ=UTC 0 * * * *, zone: Europe/Zurich | 2027-06-06 09:30 | 2027-06-06T09:30:00Z
          when: every 1h | 2027-06-06T09:30:00-07:00 | 2027-06-06T16:30:00Z
          when: every 1h, zone: UTC | 2027-06-06 | 2027-06-06T23:59:59.999Z
          when: every 1h, zone: Europe/Zurich | 2027-03-28 02:30 | 2027-03-28T01:00:00Z
          when: every 1h, zone: Europe/Zurich | 2027-10-31 02:30 | 2027-10-31T00:30:00Z
          """)
  void aTimeWithoutAnOffsetIsInTheSchedulesZone(String keys, String end, String instant)
      throws IOException {
    assertThat(Timestamps.toString(only(keys + ", end: " + end).getTiming().getEndTime()))
        .isEqualTo(instant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          `    zoen: UTC` | :9: unknown key "zoen"; did you mean "zone"?
          `    topic: other` | :9: "topic" is given twice, first on line 5
          `    label: {a: b}` | :9: label and labels are the same key
          `    zone: CST` | :9: zone: "CST" is an abbreviation
          `    headers: {ce_id: x}` | :9: header: "ce_id" is reserved
          `    queue: {a: 1}` | :9: queue: goes with a handler
          `    count: [1]` | :9: count: expected text but found a list
          `    jitter: !!binary AA==` | :9: YAML tags are not supported
          `    start: "2027` | :9: not valid YAML
          `    header: {a: "\\ud83d"}` | :9: an escape stands for half of a character
          `\ttopic: t` | :9: not valid YAML: found a tab
          `  - when: */5 * * * *` | in quotes
          `  - when: @daily` | in quotes
          `  - {name: b, topic: t, start: 2027-01-01}` | :9: start: goes with when
          `    max-attempts: 2` | :9: max-attempts: contradicts topic
          `  - {name: b, handler: h, retry-delay: 1h, max-retry-delay: 1m}` | :9: retry-delay: contradicts max-retry-delay
          `queues: [{name: q, rate: fast}]` | :9: rate: expected a rate
          `queues: [{name: q}, {name: default/q}]` | :9: "default/q" is declared twice
          `  - {name: default/007, when: in 1m, topic: t}` | :9: "default/007" is declared twice
          `  - hello` | :9: expected schedules
          `schedule: []` | :9: unknown key "schedule"; did you mean "schedules"?
          `calendars: [{name: c, days: Mondy}]` | :9: days:
          """)
  void anErrorGivesTheFileLineAndKey(String lastLine, String message) {
    assertThatThrownBy(() -> read(PLAIN + lastLine))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith(file().toString())
        .hasMessageContaining(message);
  }

  @Test
  void theFirstTwentyProblemsAreReportedTogether() {
    var failure =
        catchThrowableOfType(BadInput.class, () -> read("schedules:\n" + "- name: a\n".repeat(50)));

    assertThat(failure.problems()).hasSize(21).endsWith("stopped reading after 20 problems");
  }

  @Test
  void anotherEncodingIsRefused() throws IOException {
    Files.writeString(file(), PLAIN, ISO_8859_1);

    assertThatThrownBy(this::read).hasMessageEndingWith("is not UTF-8 text; save it as UTF-8");
  }

  @Test
  void aFailedExportOrABadPasteIsRefusedWithItsCause() {
    assertThatThrownBy(() -> read("")).hasMessageContaining("is empty");
    assertThatThrownBy(() -> read("```yaml\n" + PLAIN)).hasMessageContaining("Markdown fence");
    assertThatThrownBy(() -> read("schedules:\n- name:\u00A0a"))
        .hasMessageContaining(":2: holds a non-breaking space");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "schedules:",
        "schedules: ~",
        "schedules:\n-",
        "{}",
        "x-a: []",
        "queues: []\nschedules:"
      })
  void onlyAnExplicitListDeclaresNothing(String yaml) throws IOException {
    assertThat(read("schedules: []").schedules()).isEmpty();
    assertThatThrownBy(() -> read(yaml)).hasMessageContaining("f.yaml: is empty");

    Files.writeString(folder.resolve("a.yaml"), PLAIN);
    assertThatThrownBy(() -> ApplyFile.read(List.of(folder), () -> "UTC", warning -> {}))
        .hasMessageContaining("f.yaml: is empty");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "NULL", "~"})
  void yamlsWordsForNothingAreTextAndComeBack(String word) throws IOException {
    Schedule schedule =
        only("when: never, zone: , payload: W, headers: {a: W}, labels: {b: W}".replace("W", word));

    assertThat(schedule.getPayload().toStringUtf8()).isEqualTo(word);
    assertThat(schedule.getHeadersMap()).isEqualTo(Map.of("a", word));
    assertThat(schedule.getLabelsMap()).isEqualTo(Map.of("b", word));
    var lines = new ArrayList<String>();
    new ApplyWriter(lines::add).schedules(List.of(schedule));
    assertThat(read(String.join("\n", lines)).schedules()).containsExactly(schedule);
  }

  @Test
  void deepNestingIsRefused() {
    assertThatThrownBy(() -> read("schedules: " + "[".repeat(5000)))
        .hasMessageContaining("nested more than");
  }
}
