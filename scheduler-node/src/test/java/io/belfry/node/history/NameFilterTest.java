package io.belfry.node.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.wire.InvalidFieldException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameFilterTest {
  @ParameterizedTest
  @CsvSource({
    "'',  '',    '', default/a default/ab default/b",
    "ops, '',    '', ops/a",
    "-,   '',    a,  default/a default/ab ops/a",
    "'',  a,     '', default/a",
    "'',  ops/a, '', ops/a",
    "ops, a,     '', ops/a",
    "-,   a,     '', default/a ops/a",
    "-,   ops/a, '', ops/a"
  })
  void selects(String namespace, String name, String prefix, String expected) {
    var filter = NameFilter.of(namespace, name, prefix);
    assertThat(Stream.of("default/a", "default/ab", "default/b", "ops/a").filter(filter::matches))
        .containsExactly(expected.split(" ", -1));
  }

  @ParameterizedTest
  @CsvSource({"Ops, '', namespace", "'', a b, name", "'', ops/, name", "ops, default/a, name"})
  void refuses(String namespace, String name, String field) {
    assertThatThrownBy(() -> NameFilter.of(namespace, name, ""))
        .isInstanceOf(InvalidFieldException.class)
        .hasMessageStartingWith(field + ": ");
  }
}
