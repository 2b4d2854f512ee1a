package io.belfry.node.console;

import static io.belfry.node.console.ConsoleNode.tokenOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.util.Timestamps;
import io.belfry.client.Belfry;
import io.belfry.client.ScheduleBuilder;
import io.belfry.v1.Calendar;
import io.belfry.v1.Dialect;
import io.belfry.v1.Policies;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The console in real Chromium, against a real node. Whatever the browser logs fails a test. */
class ConsoleIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

  private static ConsoleNode node;
  private static Belfry belfry;
  private static Browser browser;
  private static String signedIn = "";

  @BeforeAll
  static void start() throws IOException {
    Browser.need();
    node = new ConsoleNode();
    belfry = node.belfry;
    browser = new Browser(node.console);
    browser.load("");
  }

  @AfterAll
  static void stop() {
    try (var unused = node) {
      if (browser != null) {
        browser.close();
      }
    }
  }

  @AfterEach
  void theBrowserHadNoComplaints() {
    assertThat(browser.takeComplaints()).isEmpty();
  }

  @Test
  void anEditorCreatesEditsPausesRunsAndDeletes() {
    openAs("editor", "schedules");
    browser.click("New schedule");
    browser.type("Name", "report:weekly");
    browser.choose("Repeat", "On days of the week");
    browser.click("Tue");
    browser.type("Time zone", "Asia/Tokyo");
    browser.type("Handler", "echo");
    browser.type("Payload", "Grüße");
    browser.see("Next times in Asia/Tokyo", "your time");
    browser.click("Create schedule");
    browser.see("Created default/report:weekly", "It has not fired yet");
    Schedule created = belfry.get("report:weekly");
    assertThat(created.getTiming().getExpression()).isEqualTo("weekly on Mon,Wed,Thu,Fri at 09:00");
    assertThat(created.getTiming().getZone()).isEqualTo("Asia/Tokyo");
    assertThat(created.getPayload().toStringUtf8()).isEqualTo("Grüße");

    browser.click("Edit");
    browser.click("Interval");
    browser.type("Every", "36");
    browser.choose("Unit", "hours");
    browser.click("Save changes");
    browser.see("Saved default/report:weekly");
    assertThat(belfry.get("report:weekly").getTiming().getExpression()).isEqualTo("every 36h");

    browser.click("Pause");
    browser.see("by token:editor");
    assertThat(belfry.get("report:weekly").getPaused()).isTrue();

    browser.click("Run now");
    browser.see("Succeeded", "Triggered");
    assertThat(browser.texts("[aria-label='Runs and skips'] td"))
        .anyMatch(t -> t.contains("Grüße"));

    browser.click("Delete…");
    browser.click("Delete");
    browser.see("Deleted default/report:weekly");
    assertThat(belfry.list("default")).noneMatch(s -> s.getName().endsWith("report:weekly"));
    // An update of the page may have crossed the deletion.
    assertThat(browser.takeComplaints()).allMatch(complaint -> complaint.contains("404"));
  }

  @Test
  void anEditChangesOnlyWhatWasTouched() {
    var timing =
        Timing.newBuilder()
            .setExpression("0 30 2 ? * MON")
            .setZone("GMT+8")
            .setStartTime(Timestamps.fromMillis(4_000_000_000_123L));
    belfry.create(
        Belfry.schedule("delicate")
            .when(timing.build())
            .handler("echo")
            .payload(new byte[] {(byte) 0xff, 0, '\r', '\n'})
            .header("note", " two\nlines ")
            .timeout(Duration.ZERO)
            .retryDelay(Duration.ofMillis(1500))
            .paused(true)
            .build());
    openAs("editor", "schedules/default/delicate/edit");
    browser.click("Missed times and retries");
    browser.type("Most attempts", "7");

    Schedule theirs = belfry.update(echo("delicate").label("by", "them").build(), "labels");
    browser.click("Save changes");
    browser.click("Load those changes and keep mine");
    assertThat(browser.find("Label 1 value").getDomProperty("value")).isEqualTo("them");
    assertThat(browser.takeComplaints()).singleElement().asString().contains("409");
    browser.click("Save changes");
    browser.see("Saved default/delicate");

    var expected = theirs.toBuilder();
    expected.getPoliciesBuilder().setMaxAttempts(7);
    assertThat(definition(belfry.get("delicate"))).isEqualTo(definition(expected.build()));
  }

  @Test
  void otherTabsAndAnotherZoneLeaveTheRestOfTheTimingAlone() {
    var timing =
        Timing.newBuilder()
            .setExpression("RRULE:FREQ=DAILY;BYHOUR=9")
            .setDialect(Dialect.DIALECT_RRULE)
            .setZone("UTC")
            .setStartTime(Timestamps.fromMillis(4_000_000_000_123L));
    belfry.create(echo("moving").when(timing.build()).build());
    openAs("editor", "schedules/default/moving/edit");
    List.of("Cron", "Interval", "Other").forEach(browser::click);
    browser.type("Time zone", "Asia/Tokyo");
    assertThat(browser.find("Start").getDomProperty("value")).isEqualTo("2096-10-02T16:06:40");
    browser.click("Save changes");
    browser.see("Saved default/moving");

    assertThat(belfry.get("moving").getTiming())
        .extracting(
            Timing::getExpression, Timing::getDialect, Timing::getStartTime, Timing::getZone)
        .containsExactly(
            timing.getExpression(), timing.getDialect(), timing.getStartTime(), "Asia/Tokyo");
  }

  @Test
  void anEditorSkipsAFiringRedrivesAndEditsACalendar() {
    var times = belfry.create(echo("skippy").build()).getStatus().getNextTimesList();
    openAs("editor", "schedules/default/skippy");
    browser.click("Skip next…");
    browser.click("Skip it");
    browser.see("The next firing is skipped");
    assertThat(belfry.get("skippy").getStatus().getNextTimes(0)).isEqualTo(times.get(1));

    belfry.create(Belfry.schedule("doomed").handler("fail").maxAttempts(1).build());
    belfry.triggerAndWait("doomed");
    browser.open("dead-letters?schedule=default%2Fdoomed");
    browser.click("Run again");
    browser.see("Running 1 dead letter of default/doomed again");

    belfry.calendars().create(calendar("feasts", "12-25"));
    browser.open("calendars/default/feasts");
    browser.type("Permitted days", "Mon-Fri");
    browser.click("Save changes");
    browser.see("Saved default/feasts");
    assertThat(belfry.calendars().get("feasts"))
        .extracting(Calendar::getDaysList, Calendar::getDenyList)
        .containsExactly(List.of("Mon-Fri"), List.of("12-25"));

    browser.open("?window=86400s");
    browser.soon("a day's mean", ConsoleIT::assertRateIsOfADay);
  }

  private static void assertRateIsOfADay() {
    var figure =
        Pattern.compile("([\\d.]+)/h\\s+In all (\\d+) fired").matcher(browser.texts("main").get(0));
    assertThat(figure.find()).isTrue();
    assertThat(Double.parseDouble(figure.group(1)))
        .isCloseTo(Integer.parseInt(figure.group(2)) / 24.0, within(0.1));
  }

  @Test
  void anAdminPausesAQueueAndCancelsTheRunThatItHolds() {
    openAs("admin", "queues/default/stalled");
    browser.click("Pause");
    browser.see("Paused default/stalled", "its runs wait");
    assertThat(belfry.queues().get("stalled").getPaused()).isTrue();

    belfry.create(echo("stuck").handler("echo", "stalled").build());
    String run = belfry.trigger("stuck").getFiringId();
    browser.open("schedules/default/stuck");
    browser.click(run.substring(0, 8));
    browser.click("Cancel run…");
    browser.click("Cancel the run");
    browser.see("Cancelled 1 run");
    assertThat(belfry.get("stuck").getStatus().getOpenRuns()).isZero();
  }

  @Test
  void aRefusedValueIsShownAtItsFieldAndTheTargetCanChange() {
    belfry.create(echo("retarget").maxAttempts(3).build());
    openAs("editor", "schedules/default/retarget/edit");
    browser.click("Bounds and clock changes");
    browser.type("Jitter", "soon");
    browser.click("Bounds and clock changes");
    browser.click("Save changes");
    browser.see("Write a duration such as");
    assertFocusOn("Jitter");

    browser.type("Jitter", "1h 30m");
    browser.click("Publish to a Kafka topic");
    browser.type("Topic", "reminders");
    browser.click("Save changes");
    browser.see("Saved default/retarget");
    Schedule saved = belfry.get("retarget");
    assertThat(saved.getTopic()).isEqualTo("reminders");
    assertThat(saved.getTiming().getJitter().getSeconds()).isEqualTo(5400);
    assertThat(saved.getPolicies()).isEqualTo(Policies.getDefaultInstance());
  }

  @Test
  void aViewerInspectsEverythingAndMarkupStaysText() {
    belfry.calendars().create(calendar("marked", "12-25 " + MARKUP));
    belfry.create(
        Belfry.schedule("marked")
            .handler("fail")
            .payload(MARKUP)
            .label("note", MARKUP)
            .header("note", MARKUP)
            .maxAttempts(2)
            .retryDelay(Duration.ofMillis(10))
            .build());
    String run = belfry.triggerAndWait("marked").getId();

    openAs("viewer", "schedules/default/marked");
    browser.see("Failed", "2 attempts", "What happened last, and why");
    assertThat(browser.texts("pre")).containsExactly(MARKUP);
    assertOnlyShows();
    browser.click(run.substring(0, 8));
    browser.see("Attempt 1", "Attempt 2");
    assertThat(browser.texts("pre")).hasSize(2).allMatch(output -> output.contains(MARKUP));
    assertOnlyShows();

    for (String page :
        List.of("", "schedules?q=mark", "dead-letters", "calendars/default/marked")) {
      browser.open(page);
      browser.see(MARKUP);
      assertOnlyShows();
    }
    browser.open("queues/default/default");
    assertOnlyShows();
    assertThat(browser.texts("nav a")).contains("Queues").doesNotContain("Cluster");
    browser.open("schedules/default/marked/edit");
    browser.see("You may look, but not edit");
  }

  @Test
  void aSearchIsALinkAndItsMatchesCanBePausedTogether() {
    belfry.createAll(
        IntStream.range(100, 160)
            .mapToObj(i -> echo("tax-" + i).label("odd", String.valueOf(i % 2)).build())
            .toList());
    belfry.create(echo("untouched").build());
    openAs("editor", "");
    browser.press("/");
    assertFocusOn("Search by name");
    browser.press("AX-1");
    browser.awaitPage();
    assertThat(browser.texts("td .name")).hasSize(50).allMatch(name -> name.contains("tax-1"));
    assertThat(browser.page()).isEqualTo("schedules?q=AX-1");
    browser.click("Next");
    browser.see("tax-159");
    browser.click("Select this page");
    browser.click("Select every match");
    browser.click("Pause");
    browser.click("Pause them all");
    browser.see("Paused 60 schedules");
    assertThat(belfry.get("tax-159").getPaused()).isTrue();
    assertThat(belfry.get("untouched").getPaused()).isFalse();

    browser.load("schedules?q=tax-15&labels=odd%3D1&state=paused");
    browser.awaitPage();
    assertThat(browser.texts("td .name")).hasSize(5).startsWith("default/tax-151");
    browser.press("j", "j", "x");
    browser.click("Resume");
    browser.see("Resumed 1 schedule");
    assertThat(belfry.get("tax-153").getPaused()).isFalse();
  }

  @Test
  void aCalendarIsPaintedAndThePreviewMarksItAndClockChanges() {
    openAs("editor", "calendars/new");
    browser.type("Name", "nights");
    browser.type("Hours as text", "Sun 08:30-09:15");
    browser.awaitPage();
    new Actions(browser.driver)
        .dragAndDrop(browser.find("Mon 01:00"), browser.find("Wed 03:00"))
        .sendKeys(Keys.ARROW_LEFT, Keys.SPACE)
        .perform();
    browser.type("Denied dates", "03-15 Ides");
    browser.click("Create calendar");
    browser.see("Created default/nights");
    assertThat(belfry.calendars().get("nights").getHoursList())
        .containsExactly("Mon 00:00-04:00", "Tue-Wed 01:00-04:00", "Sun 08:30-09:15");

    browser.open("schedules/new");
    browser.click("Cron");
    browser.type("Cron expression", "30 2 * 3 *");
    browser.type("Time zone", "Europe/Zurich");
    browser.choose("Calendar", "nights");
    browser.see("March", "clocks go forward from 02:00 to 03:00");
    browser.awaitPage();
    assertThat(browser.texts(".day.denied[title*=Ides]")).containsExactly("15");

    browser.click("Cancel");
    browser.soon("the question", () -> browser.driver.switchTo().alert().dismiss());
    assertThat(browser.find("Cron expression").getDomProperty("value")).isEqualTo("30 2 * 3 *");
    browser.click("Cancel");
    browser.soon("the question", () -> browser.driver.switchTo().alert().accept());
    browser.awaitPage();
    assertThat(browser.page()).isEqualTo("schedules");
  }

  @Test
  void anUpdateWaitsForASelectionAndLeavesTypingAlone() {
    belfry.create(echo("lively").build());
    openAs("viewer", "schedules?q=live");
    browser.driver.executeScript("getSelection().selectAllChildren(document.querySelector('td'))");
    belfry.update(echo("lively").label("news", "yes").build(), "labels");
    browser.see("Updates wait for you");
    assertThat(browser.texts("td .chip")).isEmpty();

    browser.press("/", Keys.END, Keys.ARROW_LEFT);
    browser.see("news=yes");
    assertFocusOn("Search by name");
    assertThat(browser.find("Search by name").getDomProperty("selectionStart")).isEqualTo("3");
  }

  @Test
  void anAdminSeesTheClusterAndLimitsAQueue() {
    openAs("admin", "cluster");
    browser.see("Leader", "Shard 3");
    browser.press("g", "q");
    browser.see("Partitions", "default/default");
    browser.open("queues/default/bulk");
    browser.click("Set limits…");
    browser.type("Attempts a second", "2.5");
    browser.click("Save");
    browser.see("2.5 a second");
    assertThat(belfry.queues().get("bulk").getRate()).isEqualTo(2.5);
  }

  @Test
  void aWrongTokenIsRefusedAndALinkOutlivesSigningIn() {
    signOut();
    browser.go("calendars");
    browser.signIn("not-a-token");
    browser.soon("the refusal", () -> assertThat(browser.texts("[role=alert]")).hasSize(1));
    assertThat(browser.takeComplaints()).singleElement().asString().contains("401");
    signIn("viewer");
    assertThat(browser.texts("h1")).containsExactly("Calendars");
  }

  @Test
  void anEditOutlivesItsToken() {
    belfry.create(echo("patient").build());
    openAs("editor", "schedules/default/patient/edit");
    browser.type("Payload", "typed before");
    browser.driver.executeScript("sessionStorage.setItem('belfry-token', 'withdrawn')");
    browser.click("Save changes");
    browser.see("no longer accepted");
    assertThat(browser.takeComplaints()).allMatch(complaint -> complaint.contains("401"));
    signIn("editor");
    browser.click("Save changes");
    browser.see("Saved default/patient");
    assertThat(belfry.get("patient").getPayload().toStringUtf8()).isEqualTo("typed before");
  }

  @ParameterizedTest
  @CsvSource({
    "2027-03-28T01:59, Europe/Zurich",
    "2027-03-28T02:30, Europe/Zurich",
    "2027-10-31T02:30, Europe/Zurich",
    "2027-10-31T03:00, Europe/Zurich",
    "2027-04-04T01:45, Australia/Lord_Howe",
    "2027-11-07T01:30, America/St_Johns",
    "2027-01-01T00:00, GMT+8"
  })
  void aTypedTimeIsReadAsJavaReadsIt(LocalDateTime local, ZoneId zone) {
    var script =
        """
        const [local, zone, done] = arguments;
        import("/core/time.js").then((time) => done(time.fromWallClock(local, zone)));
        """;
    var read = (String) browser.driver.executeAsyncScript(script, local.toString(), zone.getId());
    assertThat(Instant.parse(read)).isEqualTo(local.atZone(zone).toInstant());
  }

  @Test
  void thePolicyRefusesMarkupAndTheTestsNotice() {
    openAs("viewer", "");
    browser.driver.executeScript("setTimeout(() => (document.body.innerHTML = '<b>x</b>'))");
    browser.soon(
        "a complaint",
        () -> assertThat(browser.takeComplaints()).anyMatch(c -> c.contains("TrustedHTML")));
    assertThat(browser.texts("h1")).containsExactly("Overview");
    browser.takeComplaints();
  }

  private static void assertFocusOn(String label) {
    var field = browser.find(label);
    browser.soon(
        label, () -> assertThat(browser.driver.switchTo().activeElement()).isEqualTo(field));
  }

  /** The page has no control that changes anything, and no element of {@link #MARKUP}. */
  private static void assertOnlyShows() {
    assertThat(browser.texts("main :is(img, b:not(.day b), textarea, [type=checkbox])")).isEmpty();
    assertThat(browser.texts("main :is(button, .button):not(.day)"))
        .isSubsetOf("", "Ask why", "Schedules that use it");
  }

  private static void openAs(String role, String page) {
    if (signedIn.equals(role)) {
      browser.open(page);
    } else {
      signOut();
      browser.go(page);
      signIn(role);
    }
  }

  private static void signIn(String role) {
    browser.signIn(tokenOf(role));
    browser.awaitPage();
    signedIn = role;
  }

  private static void signOut() {
    if (!signedIn.isEmpty()) {
      browser.click("Sign out");
      browser.see("Stay signed in");
      signedIn = "";
    }
  }

  private static ScheduleBuilder echo(String name) {
    return Belfry.schedule(name).when("every 30d").handler("echo");
  }

  private static Calendar calendar(String name, String denied) {
    return Calendar.newBuilder().setName(name).addDeny(denied).build();
  }

  /** Without what every update changes. */
  private static Schedule definition(Schedule schedule) {
    return schedule.toBuilder().clearStatus().clearEtag().clearRevision().clearUpdateTime().build();
  }
}
