package io.belfry.node.cli.input;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Stops a YAML file's text before the parser holds too much of it, or meets a character for which
 * it could give no line. An item is what is read whole: a key's value, or one mapping of a list.
 */
final class YamlLimits extends FilterReader {
  private static final int MAX_ITEM_MEBIBYTES = 2;
  private static final int MAX_FILE_MEBIBYTES = 1024;
  private static final int MAX_ALIASES_PER_ITEM = 1000;

  private final String name;
  private int line = 1;
  private long characters;
  private long itemStart;
  private int itemLine = 1;
  private int aliases;

  YamlLimits(String name, Reader text) {
    super(text);
    this.name = name;
  }

  void startItem(Place.Line at) {
    itemStart = characters;
    itemLine = at.number();
    aliases = 0;
  }

  void countAlias(Place.Line at) {
    if (++aliases > MAX_ALIASES_PER_ITEM) {
      throw at.bad("one item has at most " + MAX_ALIASES_PER_ITEM + " aliases");
    }
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = super.read(buffer, offset, length);
    for (int i = offset; i < offset + count; i++) {
      char next = buffer[i];
      if (next == '\n') {
        line++;
      } else if (!StreamReader.isPrintable(next) && !Character.isSurrogate(next)) {
        throw new Place.Line(name, line)
            .bad("holds the control character U+%04X; is it a text file?".formatted((int) next));
      }
    }
    characters += Math.max(count, 0);
    if (characters - itemStart > MAX_ITEM_MEBIBYTES << 20) {
      throw new Place.Line(name, itemLine)
          .bad(
              "what starts here is larger than the limit of "
                  + MAX_ITEM_MEBIBYTES
                  + " MiB for one item");
    }
    if (characters > (long) MAX_FILE_MEBIBYTES << 20) {
      throw new BadInput(
          name + ": is larger than the limit of " + MAX_FILE_MEBIBYTES + " MiB; split it");
    }
    return count;
  }
}
