package io.belfry.node.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.node.testing.Eventually;
import io.belfry.node.testing.FreePorts;
import io.belfry.node.testing.Processes;
import io.belfry.node.testing.Programs;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * The Chromium on the PATH, used as a person would: by the words on the page. Each step waits until
 * it can be done. The browser can reach only the console's own host.
 */
final class Browser implements AutoCloseable {
  /** The viewer's zone, which is none of the tests' schedules'. */
  static final String ZONE = "America/New_York";

  final RemoteWebDriver driver;

  private final Processes processes = new Processes();
  private final URI console;

  Browser(URI console) throws IOException {
    this.console = console;
    int port = FreePorts.one();
    processes
        .program("env", "TZ=" + ZONE, "chromedriver", "--port=" + port)
        .awaitOutput(Pattern.compile("started successfully"));
    var capabilities =
        new ImmutableCapabilities(
            "goog:chromeOptions", Map.of("args", arguments(console.getHost())),
            "goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    var address = URI.create("http://" + FreePorts.HOST + ":" + port).toURL();
    driver = new RemoteWebDriver(address, capabilities, /* enableTracing= */ false);
  }

  /** Skips the test if there is no browser, unless this is CI. */
  static void need() {
    Programs.need("chromedriver");
  }

  private static List<String> arguments(String host) {
    var arguments =
        new ArrayList<>(
            List.of(
                "--headless",
                "--window-size=1440,1000",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-first-run",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + host));
    if ("root".equals(System.getProperty("user.name"))) {
      arguments.add("--no-sandbox");
    }
    return arguments;
  }

  /** Follows a link from elsewhere to a page, such as {@code schedules?q=tax}. */
  void load(String page) {
    driver.get("about:blank");
    driver.get(console + "/#/" + page);
  }

  /** Goes to a page within the loaded console, as a click would. */
  void go(String page) {
    var script =
        """
        const [hash, done] = arguments;
        if (location.hash === hash) return done();
        addEventListener("hashchange", () => setTimeout(done), { once: true });
        location.hash = hash;
        """;
    driver.executeAsyncScript(script, "#/" + page);
  }

  /** As {@link #go}, and waits until the page has all its answers. */
  void open(String page) {
    go(page);
    awaitPage();
  }

  void awaitPage() {
    soon("the page is ready", () -> driver.findElement(By.cssSelector("main[data-ready]")));
  }

  /** The part of the address after {@code #/}. */
  String page() {
    return URI.create(driver.getCurrentUrl()).getRawFragment().substring(1);
  }

  void signIn(String token) {
    type("Token", token);
    click("Sign in");
  }

  /** Clicks the button, link, choice or folded section with these words, a dialog's first. */
  void click(String words) {
    with(control(words), WebElement::click);
  }

  /** Pastes over what a field holds. Key by key, a stall would get half a value previewed. */
  void type(String label, String text) {
    var script =
        """
        const [input, text] = arguments;
        input.select();
        document.execCommand("insertText", false, text);
        """;
    with(
        field(label),
        input -> {
          input.click();
          driver.executeScript(script, input, text);
        });
  }

  void choose(String label, String option) {
    with(field(label), list -> list.findElement(By.xpath("option" + saying(option))).click());
  }

  /** Presses keys wherever the focus is. */
  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  WebElement find(String label) {
    soon(label, () -> driver.findElement(field(label)));
    return driver.findElement(field(label));
  }

  /** Waits until the page shows all of these. */
  void see(String... texts) {
    soon("the page's text", () -> assertThat(texts("body").get(0)).contains(texts));
  }

  /** The visible text of each element that matches, now. */
  List<String> texts(String selector) {
    var script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)";
    return ((List<?>) driver.executeScript(script, selector))
        .stream().map(text -> String.valueOf(text).strip()).toList();
  }

  /** Errors and warnings since the last call: of scripts, of requests, and of the policy. */
  List<String> takeComplaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Repeats a step until it passes. */
  void soon(String what, ThrowingRunnable step) {
    Eventually.await(what)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(30))
        .untilAsserted(
            () -> {
              try {
                step.run();
              } catch (WebDriverException e) {
                throw new AssertionError(e.getRawMessage(), e);
              }
            });
  }

  private void with(By element, Consumer<WebElement> action) {
    soon(
        element.toString(),
        () -> {
          WebElement found = driver.findElement(element);
          // The driver would scroll it only to the edge, where a sticky bar covers it.
          driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", found);
          action.accept(found);
        });
  }

  private static By control(String words) {
    String kinds = "*[self::button or self::a or self::label or self::h2[parent::summary]]";
    String reachable = "[ancestor::dialog or not(//dialog[@open])]";
    return By.xpath(
        "//%s%s[normalize-space()=\"%s\" or @aria-label=\"%3$s\"] | //input[@aria-label=\"%3$s\"]"
            .formatted(kinds, reachable, words));
  }

  private static By field(String label) {
    return By.xpath(
        "//*[@id=//label%s/@for or @aria-label=\"%s\"][not(self::section)]"
            .formatted(saying(label), label));
  }

  private static String saying(String words) {
    return "[normalize-space()=\"" + words + "\"]";
  }

  @Override
  public void close() {
    try (processes) {
      driver.quit();
    }
  }
}
