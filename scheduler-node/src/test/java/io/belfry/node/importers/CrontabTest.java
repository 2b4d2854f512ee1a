package io.belfry.node.importers;

import static io.belfry.v1.MissedPolicy.MISSED_POLICY_SKIP;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_ALLOW;
import static io.belfry.v1.OverlapPolicy.OVERLAP_POLICY_SKIP;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.protobuf.util.Durations;
import io.belfry.node.cli.Outcome;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class CrontabTest {
  @TempDir Path folder;

  private Outcome run(String path, String text, Object... flags) {
    Path file = Import.write(folder.resolve(path), text);
    Object[] command = {"crontab", file, "--worker-config", folder.resolve("worker.yaml")};
    return Import.run(ObjectArrays.concat(command, flags, Object.class));
  }

  private Import inZurich(String text) throws IOException {
    Files.deleteIfExists(folder.resolve("worker.yaml"));
    return Import.of(run("tab", text, "--zone", "Europe/Zurich"));
  }

  private List<Map<String, Object>> handlers(String file) throws IOException {
    Map<String, List<Map<String, Object>>> config =
        new Yaml().load(Files.readString(folder.resolve(file)));
    return config.get("handlers");
  }

  @Test
  void aJobRunsAsInCronWithNoRetryNoCatchingUpAndNoLimit() throws IOException {
    Import result = inZurich("# Nightly\n17 4 * * mon-fri /usr/local/bin/backup.sh --full\n");

    Schedule schedule = result.only();
    String name = schedule.getHandler().getName();
    assertThat(name).matches("backup\\.sh-\\p{XDigit}{8}");
    assertThat(schedule.getName()).isEqualTo("default/" + name);
    assertThat(schedule.getHandler().getQueue()).isEqualTo("cron");
    assertThat(schedule.getLabelsMap()).isEqualTo(Map.of("imported-from", "crontab"));
    assertThat(schedule.getPolicies())
        .isEqualTo(
            Policies.newBuilder()
                .setMissed(MISSED_POLICY_SKIP)
                .setOverlap(OVERLAP_POLICY_ALLOW)
                .setAtMostOnce(true)
                .setTimeout(Durations.ZERO)
                .build());
    result.needsWorker(name, "belfry worker --config " + folder.resolve("worker.yaml"));
    assertThat(result.outcome().err()).startsWith("Imported 1 schedule, and left out 0.");
    assertThat(folder.resolve("worker.yaml")).content().contains("# Nightly\n  - name: " + name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Either day field, unless one starts with a star
          0 12 13 * 5         | 2027-01-04 | 01-08T11:00 01-13T11:00 01-15T11:00
          0 12 1-31/2 * SUN   | 2027-01-08 | 01-09T11:00 01-10T11:00 01-11T11:00
          0 12 */2 * SUN      | 2027-01-04 | 01-17T11:00 01-31T11:00 02-07T11:00
          0 12 1-7 * */7      | 2027-01-04 | 02-07T11:00 03-07T11:00 04-04T10:00
          0 12 *,5 * 7        | 2027-01-04 | 01-10T11:00 01-17T11:00 01-24T11:00
          0 12 5,* * 7        | 2027-01-04 | 01-04T11:00 01-05T11:00 01-06T11:00
          0 12 */10 * *       | 2027-01-04 | 01-11T11:00 01-21T11:00 01-31T11:00
          @weekly             | 2027-01-04 | 01-09T23:00 01-16T23:00 01-23T23:00
          -@monthly           | 2027-01-04 | 01-31T23:00 02-28T23:00 03-31T22:00
          # A fixed time is made up after a gap and not repeated; a starred one follows the clock
          30 2 * * *          | 2027-03-27 | 03-27T01:30 03-28T01:00 03-29T00:30
          30 2 * * *          | 2027-10-30 | 10-30T00:30 10-31T00:30 11-01T01:30
          30 0-23 * * *       | 2027-10-31 | 10-31T00:30 10-31T02:30 10-31T03:30
          30 */2 * * *        | 2027-03-28 | 03-28T02:30 03-28T04:30 03-28T06:30
          30 */2 * * *        | 2027-10-31 | 10-31T00:30 10-31T01:30 10-31T03:30
          */40 2 * * *        | 2027-10-31 | 10-31T00:40 10-31T01:00 10-31T01:40
          """)
  void firesWhenCronDoes(String times, String day, String expected) throws IOException {
    Schedule schedule = inZurich(times + " job").only();

    assertThat(Import.times(schedule, day + "T00:00:00Z", 3)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          date +\\%F            | date +%F           | ''
          mail joe%Joe,%%Hi?    | mail joe           | Joe,⏎⏎Hi?⏎
          cat%100\\%%           | cat                | 100%⏎
          cat%                  | cat                | ''
          echo \\\\%a\\b\\\\%   | echo \\\\          | a\\b\\%⏎
          echo a # not a remark | echo a # not a remark | ''
          """)
  void percentSignsSplitTheCommandFromItsInput(String field, String script, String input) {
    assertThat(CronCommand.parse(field))
        .isEqualTo(new CronCommand(script, input.replace('⏎', '\n')));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '~',
      textBlock =
          """
          cd / && run-parts --report /etc/cron.hourly        → run-parts
          test -x /usr/sbin/anacron || { cd / && tidy; }     → tidy
          PGPASSWORD='a secret' /usr/bin/php8.2 /srv/Übung.php → Ubung.php
          "$HOME/bin/notify" s3cr3t → notify
          ${HOME}/bin/notify s3cr3t → notify
          sh '/opt/notify' s3cr3t → notify
          "$NOTIFY" s3cr3t → job
          '' s3cr3t → job
          /opt/a=b/notify s3cr3t → job
          KEY=${KEY:-s3cr3t} notify → notify
          KEYS=(s3cr3t b) notify → job
          test "a\\"; s3cr3t" && notify → notify
          test "$(echo "; s3cr3t ")" && notify → job
          [[ -f a || s3cr3t ]] 2>&1 && notify → notify
          sleep $((RANDOM / 60)); nice env A=1 notify → notify
          cd / # then; s3cr3t → job
          python3 "-c" s3cr3t → python3
          "$HOME/bin/報告"                                   → job
          """)
  void isNamedAfterItsProgram(String script, String program) {
    assertThat(CronCommand.parse(script).name("")).matches("\\Q" + program + "\\E-.{8}");
  }

  @Test
  void namesStayWhenOtherLinesChangeAndNeverCollide() throws IOException {
    String name = inZurich("@daily sync a").only().getHandler().getName();

    var schedules =
        inZurich("@daily sync b\n@hourly sync a\n@weekly sync a\nX=1\n@daily sync a").schedules();

    assertThat(schedules.subList(1, 4))
        .extracting(schedule -> schedule.getName() + " " + schedule.getHandler().getName())
        .containsExactly(
            "default/%1$s %1$s".formatted(name),
            "default/%1$s-2 %1$s".formatted(name),
            "default/%1$s-3 %1$s-2".formatted(name));
    assertThat(handlers("worker.yaml")).hasSize(3);
  }

  @Test
  void variablesHoldFromTheirLineOnAndAreNeverExpanded() throws IOException {
    Import result =
        inZurich(
            """
            @daily first
            PATH=$PATH:/opt/bin
              SPACED = a  b # c\t
            QUOTED=" it's "
            'NAME'='no'
            EMPTY=""
            LOGNAME=other
            BELFRY_RUN_ID=1
            MAILTO=ops@example.com
            TZ=Asia/Tokyo
            @daily second
            """);

    assertThat(handlers("worker.yaml"))
        .extracting(handler -> handler.get("environment"))
        .containsExactly(
            Map.of("SHELL", "/bin/sh", "PATH", "/usr/bin:/bin"),
            Map.of(
                "SHELL", "/bin/sh",
                "PATH", "$PATH:/opt/bin",
                "SPACED", "a  b # c",
                "QUOTED", " it's ",
                "NAME", "no",
                "EMPTY", "",
                "MAILTO", "ops@example.com",
                "TZ", "Asia/Tokyo"));
    assertThat(result.schedules().get(1).getTiming().getZone()).isEqualTo("Europe/Zurich");
    result.noted("tab:7: LOGNAME", "cron puts the user's own name");
    result.noted("tab:8: BELFRY_RUN_ID", "cannot set");
    result.noted("tab:9: MAILTO", "no mail");
    result.noted("tab:10: TZ", "does not move their times");
    assertThat(result.outcome().toString()).doesNotContain("ops@example.com", "/opt/bin");
  }

  @Test
  void theZoneIsCronTzOrElseTheOptionButNeverAGuess() throws IOException {
    String text =
        "CRON_TZ=Asia/Tokyo\n@daily a\nCRON_TZ=GMT+8\n@daily b\nCRON_TZ=\n@daily c\n@daily d";

    run("tab", text).failedWith(2, "tab:6: names no zone", "--zone");
    assertThat(folder.resolve("worker.yaml")).doesNotExist();
    assertThat(inZurich(text).schedules())
        .extracting(schedule -> schedule.getTiming().getZone())
        .containsExactly("Asia/Tokyo", "-08:00", "Europe/Zurich", "Europe/Zurich");
  }

  @Test
  void listsWhatItCannotCarryOver() throws IOException {
    Import result =
        inZurich(
            """
            @reboot start
            0 0 31 2 * by-hand
            10~20 ~/6 * * * -n -s spread
            RANDOM_DELAY=10
            @daily late
            """);

    result.leftOut("tab:1", "@reboot");
    assertThat(result.outcome().err()).contains("3 schedules, and left out 1", "@reboot", "tab:1");
    result.noted("tab:2", "when: never");
    assertThat(result.schedules().get(0).getTiming().getExpression()).isEqualTo("never");
    result.noted("tab:3", "drawn once");
    Schedule spread = result.schedules().get(1);
    assertThat(spread.getTiming().getExpression()).matches("(1\\d|20) [0-5]-23/6 \\* \\* \\*");
    assertThat(spread.getPolicies().getOverlap()).isEqualTo(OVERLAP_POLICY_SKIP);
    assertThat(handlers("worker.yaml").get(1).get("command").toString()).endsWith(", spread]");
    result.noted("tab:5", "RANDOM_DELAY");
    assertThat(result.schedules().get(2).getTiming().getJitter())
        .isEqualTo(Durations.fromMinutes(10));
  }

  @Test
  void eachUserOfASystemCrontabHasAQueueAndAPrivateFile() throws IOException {
    String text = "@daily www_data tidy\nKEY=secret\n17 *\t* * *\troot\ttidy\n";
    Import result = Import.of(run("cron.d/app", text, "--zone", "UTC", "--namespace", "web-1"));

    assertThat(result.schedules())
        .extracting(schedule -> schedule.getHandler().getQueue())
        .containsExactly("cron-www-data", "cron-root");
    assertThat(folder.resolve("worker-www-data.yaml"))
        .content()
        .contains("namespace: web-1", "queue: cron-www-data", "LOGNAME: www_data")
        .doesNotContain("secret");
    assertThat(handlers("worker-root.yaml")).hasSize(1);
    assertThat(Files.getPosixFilePermissions(folder.resolve("worker-root.yaml")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    result.needsWorker(result.schedules().get(1).getHandler().getName(), "As root: ");
    for (String path : List.of("etc/crontab", "copy")) {
      Object[] flags = {"--zone=UTC", "--namespace=web-1", "--system"};
      assertThat(run(path, text, List.of(flags).subList(0, path.equals("copy") ? 3 : 2).toArray()))
          .isEqualTo(result.outcome());
    }
  }

  private Import all(String text, String... paths) {
    Object[] files =
        Stream.of(paths).map(path -> Import.write(folder.resolve(path), text)).toArray();
    Object[] command = {"crontab", "--zone=UTC", "--worker-config", folder.resolve("worker.yaml")};
    return Import.of(Import.run(ObjectArrays.concat(command, files, Object.class)));
  }

  @Test
  void usersCrontabsNeverShareAWorker() {
    Import result =
        all("@daily tidy", "spool/cron/crontabs/ann", "spool/cron/root", "a/ann", "a/bo", "b/bo");

    assertThat(result.schedules())
        .extracting(schedule -> schedule.getHandler().getQueue())
        .containsExactly("cron-ann", "cron-root", "cron-ann-2", "cron-bo", "cron-bo-2");
    assertThat(folder.resolve("worker-ann.yaml")).content().contains("As ann:", "LOGNAME: ann");
    assertThat(folder.resolve("worker-bo-2.yaml"))
        .content()
        .contains("As the owner of " + folder.resolve("b/bo"))
        .doesNotContain("LOGNAME");
  }

  @Test
  void filesThatCronIgnoresDoNotFire() {
    Import result =
        all(
            "@daily root tidy",
            "cron.d/a",
            "cron.d/a~",
            "cron.d/a.rpmsave",
            "cron.d/a.dpkg-old",
            "cron.d/a.cron");

    assertThat(result.schedules()).extracting(Schedule::getPaused).containsExactly(false, true);
    result.noted("a.cron", "paused");
    List.of("a~", "a.rpmsave", "a.dpkg-old").forEach(file -> result.leftOut(file, "Cron ignores"));
  }

  @Test
  void writesNothingIfEveryJobIsLeftOut() {
    Outcome outcome = run("tab", "@reboot start", "--zone=UTC");

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains("@reboot", "tab:1", "no jobs that can be imported");
    assertThat(folder.resolve("worker.yaml")).doesNotExist();
  }

  @Test
  void neverOverwritesAConfigurationThatDiffers() throws IOException {
    inZurich("@daily a");
    String before = Files.readString(folder.resolve("worker.yaml"));

    run("tab", "@daily b", "--zone", "UTC").failedWith(2, "worker.yaml exists and differs");

    assertThat(folder.resolve("worker.yaml")).hasContent(before);
    assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
  }

  @Test
  void readsFilesAsPeopleSaveThemAndKeepsTextText() throws IOException {
    String text = "# Grüße \u001b[2J\uFFFF\n\nA=é\n\t0 4 * * * echo \"'\u001b: #\\%\"%Zürich\n";
    Import plain = inZurich(text);
    var handlers = handlers("worker.yaml");

    Import windows = inZurich("\uFEFF" + text.strip().replace("\n", "\r\n"));

    assertThat(windows.outcome()).isEqualTo(plain.outcome());
    assertThat(handlers("worker.yaml")).isEqualTo(handlers);
    assertThat(handlers.get(0).get("command").toString()).endsWith("echo \"'\u001b: #%\"]");
    assertThat(plain.only().getPayload().toStringUtf8()).isEqualTo("Zürich\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          61 * * * * a          | in the minute field
          0 0 * * FRU a         | did you mean "FRI"?
          0 22-2 * * * a        | did you mean "22-23,0-2"?
          0 0 * * /bin/a -v     | in the day-of-week field
          0 0 L * */2 a         | no L, W or #
          0 0 * * * * a         | a time field too many
          0 0 * * *             | five time fields and a command
          @dayly a              | did you mean "@daily"?
          @every 5m a           | is not one of
          0 0 * * * root a      | add --system
          export A=1            | expected NAME=value
          A="secret" # remark   | A: the closing quote must end the line
          CRON_TZ=Europe/Zurih  | did you mean Europe/Zurich?
          RANDOM_DELAY=soon     | RANDOM_DELAY:
          30~10 * * * * a       | "10"
          """)
  void aBadLineIsNamedAndNothingIsWritten(String line, String error) {
    Outcome outcome = run("tab", "@daily fine\n" + line, "--zone", "UTC");

    outcome.failedWith(2, "tab:2: ", error);
    assertThat(outcome.err()).doesNotContain("secret");
    assertThat(folder.resolve("worker.yaml")).doesNotExist();
  }

  @Test
  void refusesWhatIsNoCrontabOrPastALimit() throws IOException {
    run("tab", "# nothing\n").failedWith(2, "holds no jobs");
    run("tab", "@daily a\0b").failedWith(2, "tab:1: holds a NUL");
    run("tab", "@daily " + "a".repeat(32_000)).failedWith(2, "tab:1: is longer than the limit");
    run("tab", "@daily /bin/a -v", "--system").failedWith(2, "tab:1: expected a user's name");
    run("tab", lines(499, "V%s=1")).failedWith(2, "at most 500 variables");
    String large = lines(30, "V%s=" + "x".repeat(30_000));
    run("tab", large + lines(112, "@daily a%s"), "--zone=UTC").failedWith(2, "limit of 100 MB");
    run("tab", large + large.replace("V", "W") + "@daily a", "--zone=UTC")
        .failedWith(2, "tab:61: ", "limit of 1 MB");
    assertThat(run("tab", lines(100, "bad %s")).err()).hasLineCount(21);
    Files.writeString(folder.resolve("tab"), "@daily é", ISO_8859_1);
    Import.run("crontab", folder.resolve("tab")).failedWith(2, "save it as UTF-8");
    Import.run("crontab", folder.resolve("none")).failedWith(2, "no such file");
  }

  @Test
  void aLongCrontabIsSplitAmongWorkers() throws IOException {
    Import result = inZurich(lines(1000, "@daily job%s"));

    assertThat(handlers("worker.yaml")).hasSize(999);
    assertThat(handlers("worker-2.yaml")).hasSize(1);
    assertThat(result.schedules().get(999).getHandler().getQueue()).isEqualTo("cron-2");
    assertThat(result.report()).hasSize(1000);
    result.needsWorker(result.schedules().get(999).getHandler().getName(), "worker-2.yaml");
  }

  @Test
  void aReportThatApplyWouldRefuseAsCommentsGoesOnlyToStandardError() {
    String path = ("d".repeat(200) + "/").repeat(4) + "tab";

    Import result = Import.of(run(path, lines(3000, "@reboot %s") + "@daily a", "--zone=UTC"));

    assertThat(result.schedules()).hasSize(1);
    assertThat(result.outcome().out()).contains("left out 3000", "too long for this file");
    assertThat(result.outcome().err().lines().filter(line -> line.contains(path))).hasSize(3000);
  }

  private static String lines(int count, String format) {
    return IntStream.range(0, count).mapToObj(i -> format.formatted(i) + "\n").collect(joining());
  }
}
