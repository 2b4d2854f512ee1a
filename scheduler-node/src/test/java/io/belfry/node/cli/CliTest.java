package io.belfry.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.belfry.node.cli.output.Terminal;
import io.belfry.node.testing.FreePorts;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All that the command line does with no server. */
class CliTest {
  private static final String NOBODY = FreePorts.HOST + ":" + FreePorts.one();

  private static Outcome belfry(String... arguments) {
    return Outcome.of(NOBODY, arguments);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          craete,x | unknown command "craete"; did you mean "create"?
          create,x,--hanlder,h | unknown option "--hanlder"; did you mean "--handler"?
          --server,a:1,list | options go after the command
          dev,--listen,0.0.0.0 | --listen: dev checks nobody's identity
          dev,--advertise-kafka,localhost | --advertise-kafka: expected HOST:PORT
          dev,--advertise-kafka,0.0.0.0:9092 | --advertise-kafka: expected HOST:PORT
          worker,--log-format,xml | --log-format: expected one of text, json
          get | missing required parameter: 'NAME'
          create,x,--when,every,5s | unexpected argument "5s"
          create,x,--handler,h,--when, | --when: a value is required
          create,x,--handler,h,--count,3 | --count: goes with --when
          create,x,--handler,h,--overlap,queue | --overlap: expected one of skip, allow, buffer-one
          create,x,--handler,h,--max-attempts,0 | --max-attempts: expected a whole number from 1
          create,x,--handler,h,--timeout,10ms | --timeout: must be at least 1 s
          create,x,--handler,h,--at-most-once,--max-attempts,3 | --max-attempts: contradicts --at-most-once
          create,x,--handler,h,--missed,skip,--catch-up-window,1h | --catch-up-window: contradicts --missed:
          create,x,--topic,t,--overlap,allow | --overlap: contradicts --topic
          create,x,--handler,h,--on-failure,x | --on-failure: would make a cycle
          create,x,--handler,h,--on-failure,other/timing.zone | "other/timing.zone" is not in the namespace
          cancel,x, | ID: expected 8 to 32 hex digits
          redrive,x,9f3c | ID: expected 8 to 32 hex digits
          backfill,x | --from: a value is required
          backfill,x,--from,last week | --from: expected a time
          backfill,x,--from,1h ago,--to,2h ago | --to: is before --from
          backfill,x,--from,1h ago,--rate,0 | --rate: expected a whole number from 1 to 10000
          queue,set,q | nothing to change
          queue,set,q,--rate,NaN | --rate: expected a rate such as
          queue,set,q,--rate,1/w | --rate: expected 0, or a rate from 1/d
          queue,set,Mail,--rate,1 | NAME: "Mail" is not a valid queue
          history,--state,broken | --state: expected one of
          history, | NAME: is empty
          list,--actor,José | --actor: "José" is not 1 to 128 printable ASCII
          list,--request-timeout,0 | --request-timeout: must be more than zero
          create,x,--when,@daily | --handler: give either a topic or a handler
          create,x,--when,@daily,--topic,t,--handler,h | --topic: give either
          create,x,--when,@daily,--topic,t,--queue,q | --queue: goes with a handler
          create,x,--when,@daily,--topic,__consumer_offsets | --topic: "__consumer_offsets" cannot
          create,a b,--when,@daily,--topic,t | NAME: "a b" is not a valid name
          create,x,--when,61 * * * *,--topic,t | --when:
          create,x,--when,1s after completion,--topic,t | needs a handler
          create,x,--when,@daily,--topic,t,--zone,America/los_angles | America/Los_Angeles
          create,x,--when,@daily,--topic,t,--gap,maybe | --gap: expected one of shift, skip
          create,x,--when,@daily,--topic,t,--count,0 | --count: expected a whole number from 1
          create,x,--when,@daily,--topic,t,--jitter,5 | --jitter: expected a duration
          create,x,--when,@daily,--topic,t,--start,01/02/2027 | --start: expected a time
          create,x,--when,@daily,--topic,t,--end,2027-02-30 | --end: expected a date and time that
          create,x,--when,@daily,--topic,t,--label,team | --label: expected KEY=VALUE
          create,x,--when,@daily,--topic,t,--payload-file,absent | --payload-file: absent: no such
          create,x,--when,@daily,--topic,t,--payload,caf\uFFFD | is not text in this locale's
          update,x | nothing to change
          pause | give either names or --label
          pause,a,--label,b=c | give either names or --label
          list,--output,xml | --output: expected one of text, json
          list,--server,http://a | --server: "http://a" is not HOST:PORT
          next | give an expression
          apply | --file: a value is required
          """)
  void badInputGetsOneLineThatNamesTheCause(String arguments, String message) {
    belfry(Splitter.on(',').splitToList(arguments).toArray(String[]::new)).failedWith(2, message);
  }

  @Test
  void aServerThatIsNotThereGetsOneLine() {
    belfry("list").failedWith(5, "no Belfry node answers at " + NOBODY, "belfry dev");
  }

  @Test
  void helpHasExamplesAndExitCodes() {
    assertThat(belfry("--help").text()).contains("Examples:", "5  no answer from the server");
    assertThat(belfry("help", "create").text())
        .isEqualTo(belfry("create", "-h").text())
        .contains("--on-denied", "Examples:");
  }

  @Test
  void nextShowsLocalTimeAndUtcAndMarksAClockChange() {
    String out =
        belfry(
                "next",
                "30 2 * * *",
                "--zone",
                "europe/zurich",
                "--after",
                "2027-03-27",
                "--limit",
                "2")
            .text();

    assertThat(out)
        .contains("Europe/Zurich", "Sat 2027-03-27T02:30:00+01:00  2027-03-27T01:30:00Z\n")
        .containsPattern("Sun 2027-03-28T03:00:00\\+02:00  2027-03-28T01:00:00Z  .*clock change");
  }

  @Test
  void nextTellsOfAFiringAtCreation() {
    assertThat(belfry("next", "@yearly", "--immediately", "--after", "2027-03-01").text())
        .contains("2027-03-01T00:00:00Z", "2028-01-01T00:00:00Z");

    var overdue = belfry("next", "at(2020-01-01 00:00)");
    assertThat(overdue.text()).contains("No coming times");
    assertThat(overdue.err()).contains("fires at once");
  }

  @Test
  void jsonLinesGetOneAnswerEachWhateverIsWrong() {
    String questions =
        """
        {"expr":"@daily","after":"2027-01-01T00:00:00Z","limit":2,"zone":null,"id":[1]}
        {"expr":"30 2 * * *","after":"2027-03-27T12:00:00Z","zone":"Europe/Zurich","gap":"skip","limit":1}
        {"expr":"every 1h","after":"2027-01-01T00:00:00Z","count":1}
        {"expr":"@daily"}
        [
        """;
    var out = new ByteArrayOutputStream();

    NextLines.answer(new ByteArrayInputStream(questions.getBytes(UTF_8)), new Terminal(out, out));

    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            {"next":["2027-01-02T00:00:00Z","2027-01-03T00:00:00Z"]}
            {"next":["2027-03-29T00:30:00Z"]}
            {"next":["2027-01-01T01:00:00Z"]}
            {"error":"after: a value is required"}
            {"error":"the line is not a JSON object"}
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "Broken pipe, OK, ''",
    "No space left, FAILED, 'belfry: cannot write the output: No space left'"
  })
  void aClosedPipeIsQuietButAFullDiskIsNot(String cause, ExitCode code, String message) {
    var out =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException(cause);
          }
        };
    var err = new ByteArrayOutputStream();

    assertThat(new Cli(Map.of(), new Terminal(out, err)).run("next", "@daily")).isEqualTo(code);
    assertThat(err.toString(UTF_8).strip()).isEqualTo(message);
  }
}
