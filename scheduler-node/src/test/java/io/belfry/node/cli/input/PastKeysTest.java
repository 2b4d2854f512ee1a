package io.belfry.node.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastKeysTest {
  /** 08:00 in Tokyo, where it is the 5th. */
  private static final Instant NOW = Instant.parse("2027-01-04T23:00:00Z");

  private static PastKeys given(Key key, String text) {
    var values = new Values(Place.COMMAND_LINE).put(key, Place.COMMAND_LINE, List.of(text));
    return new PastKeys(values, () -> ZoneId.of("Asia/Tokyo"), NOW);
  }

  @ParameterizedTest
  @CsvSource({
    "now, 2027-01-04T23:00:00Z, the server's now",
    "1h30m ago, 2027-01-04T21:30:00Z, 2027-01-04T21:30:00Z",
    "7:30, 2027-01-04T22:30:00Z, 2027-01-04T22:30:00Z",
    "22:00, 2027-01-04T13:00:00Z, 2027-01-04T13:00:00Z",
    "today 22:00, 2027-01-05T13:00:00Z, 2027-01-05T13:00:00Z",
    "Yesterday, 2027-01-03T15:00:00Z, 2027-01-04T14:59:59.999Z",
    "yesterday 07:30, 2027-01-03T22:30:00Z, 2027-01-03T22:30:00Z",
    "2027-01-05, 2027-01-04T15:00:00Z, the server's now",
    "2027-01-02T03:04:05.678Z, 2027-01-02T03:04:05.678Z, 2027-01-02T03:04:05.678Z"
  })
  void aTimeIsReadInTheSchedulesZone(String text, String asStart, String asEnd) {
    assertThat(given(PastKeys.AT, text).start(PastKeys.AT).map(Timestamps::toString))
        .hasValue(asStart);
    assertThat(given(PastKeys.TO, text).end().map(Timestamps::toString).orElse("the server's now"))
        .isEqualTo(asEnd);
  }
}
