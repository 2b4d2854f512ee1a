package io.belfry.node.cli.input;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.belfry.v1.EventKind;
import io.belfry.v1.ListEventsRequest;
import io.belfry.v1.RunState;
import java.util.List;
import java.util.function.Consumer;

/** {@code --state}, which selects runs by their state and other events by their kind. */
public final class StateKey {
  private static final ImmutableMap<String, Consumer<ListEventsRequest.Builder>> WORDS = words();

  public static final Key STATE =
      Key.list(
          "state",
          "STATE",
          "Only events in these states, separated by commas: "
              + String.join(", ", WORDS.keySet())
              + ".");

  private StateKey() {}

  public static void select(Values values, ListEventsRequest.Builder filter) {
    values
        .each(STATE, StateKey::parse)
        .forEach(words -> words.forEach(word -> word.accept(filter)));
  }

  private static List<Consumer<ListEventsRequest.Builder>> parse(String text) {
    return Splitter.on(',').splitToStream(text).map(word -> Scalars.choice(word, WORDS)).toList();
  }

  private static ImmutableMap<String, Consumer<ListEventsRequest.Builder>> words() {
    var words = ImmutableMap.<String, Consumer<ListEventsRequest.Builder>>builder();
    for (RunState state : RunState.values()) {
      if (state != RunState.RUN_STATE_UNSPECIFIED && state != RunState.UNRECOGNIZED) {
        words.put(Scalars.word(state), filter -> filter.addStates(state));
      }
    }
    return words
        .put("skipped", filter -> filter.addKinds(EventKind.EVENT_KIND_SKIP))
        .put("overdue", filter -> filter.addKinds(EventKind.EVENT_KIND_OVERDUE))
        .put("changed", filter -> filter.addKinds(EventKind.EVENT_KIND_CHANGE))
        .buildOrThrow();
  }
}
