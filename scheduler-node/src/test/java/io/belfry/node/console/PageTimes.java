package io.belfry.node.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Times the console's pages against a running node that has schedules. No build runs it by itself;
 * docs/console.md has the command.
 */
class PageTimes {
  private static final int ROUNDS = 5;

  /** Answers with the page's clock in the first frame that has all the page's answers. */
  private static final String AWAIT_DRAWN =
      """
      const done = arguments[arguments.length - 1];
      const look = () =>
        document.querySelector("main[data-ready]")
          ? setTimeout(() => done(performance.now() - start))
          : requestAnimationFrame(look);
      requestAnimationFrame(look);
      """;

  private static final String SINCE_NAVIGATION = "const start = 0;" + AWAIT_DRAWN;

  private static final String SINCE_CLICK =
      """
      const start = performance.now();
      await new Promise((opened) => {
        addEventListener("hashchange", opened, { once: true });
        location.hash = "#/" + arguments[0];
      });
      """
          + AWAIT_DRAWN;

  @Test
  void printTimes() throws IOException {
    Browser.need();
    try (var browser = new Browser(URI.create(System.getProperty("console.url")))) {
      browser.load("");
      String token = System.getenv("BELFRY_TOKEN");
      if (token != null) {
        browser.signIn(token);
        browser.awaitPage();
      }
      browser.open("schedules");
      List<String> names = browser.texts("td .name");
      assertThat(names).as("the node's schedules").isNotEmpty();
      String name = names.get(names.size() - 1);

      System.out.printf("Medians of %d, in ms%n%8s %8s  page%n", ROUNDS, "link", "click");
      for (String page : pages(name)) {
        var linked = new double[ROUNDS];
        var clicked = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
          browser.load(page);
          linked[round] = time(browser, SINCE_NAVIGATION, page);
          time(browser, SINCE_CLICK, "nowhere");
          clicked[round] = time(browser, SINCE_CLICK, page);
        }
        System.out.printf("%8.0f %8.0f  #/%s%n", median(linked), median(clicked), page);
      }
      assertThat(browser.takeComplaints()).as("errors, which would be timed too").isEmpty();
    }
  }

  private static List<String> pages(String name) {
    return List.of(
        "",
        "schedules",
        "schedules?q=" + name.substring(name.indexOf('/') + 1),
        "schedules?q=matches-nothing",
        "schedules?labels=matches%3Dnothing",
        "schedules?state=held",
        "schedules/" + name,
        "schedules/" + name + "/edit",
        "calendars",
        "queues",
        "dead-letters",
        "cluster");
  }

  private static double time(Browser browser, String script, String page) {
    return ((Number) browser.driver.executeAsyncScript(script, page)).doubleValue();
  }

  private static double median(double[] times) {
    Arrays.sort(times);
    return times[times.length / 2];
  }
}
