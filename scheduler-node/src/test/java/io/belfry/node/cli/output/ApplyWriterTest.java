package io.belfry.node.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.belfry.node.cli.input.ApplyFile;
import io.belfry.node.cli.input.ApplyFileTest;
import io.belfry.node.cli.input.QueueKeys;
import io.belfry.v1.Queue;
import io.belfry.v1.Schedule;
import io.belfry.v1.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

class ApplyWriterTest {
  private static final List<String> PIECES =
      List.of(
          "a", "no", "null", "~", "04:17", "1e3", " ", ": ", " #", ":", ",", "'", "\"", "\\", "\n",
          "\r", "\t", "-", "?", "*", "&", "!", "[", "}", "<<", "%", "é", "🔔", "\u001b", "\u0085",
          "\u00a0", "\u2028", "\u202e", "\ufeff", "\uffff");

  private final Random random = new Random(8);

  @TempDir Path folder;

  private ApplyFile read(String yaml) throws IOException {
    Path file = Files.writeString(folder.resolve("f.yaml"), yaml);
    return ApplyFile.read(List.of(file), () -> "UTC", warning -> {});
  }

  private ApplyFile written(Consumer<ApplyWriter> content) throws IOException {
    var lines = new ArrayList<String>();
    content.accept(new ApplyWriter(lines::add));
    assertThat(lines).allMatch(line -> Terminal.safe(line).equals(line));
    return read(String.join("\n", lines));
  }

  private String text() {
    return random
        .ints(random.nextInt(5), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  @Test
  void everyKeyComesBack() throws IOException {
    ApplyFile given = read(ApplyFileTest.EVERY_KEY);
    var queues = given.queues().stream().map(QueueKeys.Change::queue).toList();

    ApplyFile back =
        written(
            writer -> {
              writer.comment("two\nlines");
              writer.calendars(given.calendars());
              writer.queues(queues);
              writer.schedules(given.schedules());
            });

    assertThat(back.schedules()).isEqualTo(given.schedules());
    assertThat(back.calendars()).isEqualTo(given.calendars());
    assertThat(back.queues()).isEqualTo(given.queues());
  }

  @Test
  void anyTextAndAnyBytesComeBack() throws IOException {
    var schedules = new ArrayList<Schedule>();
    for (int i = 0; i < 2000; i++) {
      byte[] bytes = new byte[i == 0 ? 255 << 10 : random.nextInt(9)];
      random.nextBytes(bytes);
      schedules.add(
          Schedule.newBuilder()
              .setName("default/" + i)
              .setTiming(Timing.newBuilder().setExpression("never"))
              .setTopic("t")
              .setPayload(i % 4 == 0 ? ByteString.copyFrom(bytes) : ByteString.copyFromUtf8(text()))
              .putHeaders("<<", text())
              .putLabels("on", text())
              .build());
    }

    assertThat(written(writer -> writer.schedules(schedules)).schedules()).isEqualTo(schedules);
  }

  @Test
  void aParserThatGuessesTypesReadsTheSameText() {
    for (int i = 0; i < 2000; i++) {
      String text = text();
      Object read =
          new Yaml().load("a: %s\nb: [%s]".formatted(YamlText.of(text), YamlText.inBrackets(text)));

      assertThat(read).isEqualTo(Map.of("a", text, "b", List.of(text)));
    }
  }

  @Test
  void anyRateComesBack() throws IOException {
    var queues =
        IntStream.range(1, 500)
            .mapToObj(
                i ->
                    Queue.newBuilder()
                        .setName("default/" + i)
                        .setRate(i % 2 == 0 ? i / 3600.0 : Math.pow(10, random.nextDouble(-5, 6)))
                        .build())
            .toList();

    assertThat(written(writer -> writer.queues(queues)).queues())
        .map(QueueKeys.Change::queue)
        .isEqualTo(queues);
  }
}
