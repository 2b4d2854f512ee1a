package io.belfry.node.cli;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.node.cli.input.BadInput;
import java.util.List;
import picocli.AutoComplete;

/** {@code belfry completion}. One script serves both shells. */
final class CompletionCommand {
  private static final List<String> SHELLS = List.of("bash", "zsh");

  private CompletionCommand() {}

  static Command command() {
    return new Command("completion", "Print a script that completes commands and options.")
        .argument("SHELL", "1", "bash or zsh.")
        .examples("source <(belfry completion bash)", "source <(belfry completion zsh)")
        .does(
            in -> {
              if (!SHELLS.contains(in.name())) {
                throw new BadInput("SHELL: " + quote(in.name()) + " is not bash or zsh");
              }
              in.terminal().lines(AutoComplete.bash("belfry", Commands.all().toParser()));
            });
  }
}
