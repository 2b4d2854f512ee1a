package io.belfry.node.cli.input;

/** Where a value came from, so that an error can point there. */
public interface Place {
  Place COMMAND_LINE = key -> key.equals(ScheduleKeys.NAME) ? "NAME" : "--" + key.name();
  Place ENVIRONMENT = Key::variable;

  /** The key as it is spelt here, with the file and line if there is one. */
  String of(Key key);

  /** The key as it is spelt here, with no file or line. */
  default String spell(Key key) {
    return of(key);
  }

  /** A line of a file, from 1. */
  record Line(String file, int number) implements Place {
    @Override
    public String of(Key key) {
      return this + ": " + key.name();
    }

    @Override
    public String spell(Key key) {
      return key.name();
    }

    public BadInput bad(String reason) {
      return new BadInput(this + ": " + reason);
    }

    @Override
    public String toString() {
      return file + ":" + number;
    }
  }
}
