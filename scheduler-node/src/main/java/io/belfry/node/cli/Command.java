package io.belfry.node.cli;

import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A command: its help, what it accepts and what it does. */
final class Command {
  /** What a command does. It fails by throwing, or by {@link Invocation#endWith}. */
  interface Action {
    void run(Invocation invocation) throws InterruptedException;
  }

  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this);
  private final List<Key> options = new ArrayList<>();
  private final List<Key> settings = new ArrayList<>();
  private final List<Command> subcommands = new ArrayList<>();
  private @Nullable Action action;
  private boolean writesYaml;

  /** The first line of the description is the summary. */
  Command(String name, String... description) {
    spec.name(name).interpolateVariables(false);
    spec.usageMessage()
        .description(description)
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .width(100)
        .longOptionsMaxWidth(30)
        .optionListHeading("%nOptions:%n")
        .parameterListHeading("%n")
        .commandListHeading("%nCommands:%n");
  }

  /** Adds a positional argument. Its arity is {@code 1}, {@code 0..1} or {@code 0..*}. */
  Command argument(String label, String arity, String help) {
    int index = spec.positionalParameters().size();
    boolean many = arity.endsWith("*");
    spec.addPositional(
        PositionalParamSpec.builder()
            .index(many ? index + "..*" : String.valueOf(index))
            .arity(arity)
            .required(!arity.startsWith("0"))
            .type(many ? String[].class : String.class)
            .paramLabel(label)
            .description(help)
            .build());
    return this;
  }

  Command options(Key... keys) {
    return options(List.of(keys));
  }

  Command options(List<Key> keys) {
    options.addAll(keys);
    return this;
  }

  /** Adds options that may also come from a variable or the settings file. */
  Command settings(Key... keys) {
    return settings(List.of(keys));
  }

  Command settings(List<Key> keys) {
    settings.addAll(keys);
    return options(keys);
  }

  /** Adds a setting that has no option: a section of the settings file. */
  Command section(Key key) {
    settings.add(key);
    return this;
  }

  List<Key> settings() {
    return settings;
  }

  Command examples(String... lines) {
    spec.usageMessage()
        .footerHeading("%nExamples:%n")
        .footer(Stream.of(lines).map(line -> "  " + line).toArray(String[]::new));
    return this;
  }

  /** Lets {@code --output yaml} ask for a file that {@code apply} takes. */
  Command withYaml() {
    writesYaml = true;
    return this;
  }

  boolean writesYaml() {
    return writesYaml;
  }

  Command does(Action action) {
    this.action = action;
    return this;
  }

  Command subcommands(List<Command> commands) {
    subcommands.addAll(commands);
    return this;
  }

  String name() {
    return spec.name();
  }

  /** Null for a command that only groups others. */
  @Nullable Action action() {
    return action;
  }

  List<Key> keys() {
    return settings.isEmpty()
        ? options
        : Stream.concat(options.stream(), Stream.of(Settings.CONFIG)).toList();
  }

  Stream<Key> settingsOfAll() {
    return Stream.concat(settings.stream(), subcommands.stream().flatMap(Command::settingsOfAll));
  }

  List<Command> subcommands() {
    return subcommands;
  }

  /** Finishes picocli's model, whose user objects are the commands. Call it once. */
  CommandLine toParser() {
    return new CommandLine(toSpec()).setExpandAtFiles(false);
  }

  private CommandSpec toSpec() {
    keys().forEach(key -> spec.addOption(toOption(key)));
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    subcommands.forEach(command -> spec.addSubcommand(command.spec.name(), command.toSpec()));
    return spec;
  }

  private static OptionSpec toOption(Key key) {
    var letters = key.names().stream().filter(name -> name.length() == 1).map(name -> "-" + name);
    var option =
        OptionSpec.builder(
                Stream.concat(letters, Stream.of("--" + key.name())).toArray(String[]::new))
            .description(key.help());
    return switch (key.shape()) {
      case SWITCH -> option.type(boolean.class).build();
      case TEXT -> option.type(String.class).paramLabel(key.label()).build();
      case LIST, PAIRS -> option.type(String[].class).arity("1").paramLabel(key.label()).build();
    };
  }
}
