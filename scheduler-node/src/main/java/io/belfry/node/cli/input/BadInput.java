package io.belfry.node.cli.input;

import java.util.List;

/** What the user typed or saved is wrong. Each problem is one line that says where and why. */
public final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient List<String> problems;

  public BadInput(String problem) {
    this(List.of(problem));
  }

  public BadInput(List<String> problems) {
    super(String.join("\n", problems));
    this.problems = List.copyOf(problems);
  }

  public List<String> problems() {
    return problems;
  }
}
