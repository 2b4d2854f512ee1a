package io.belfry.node.cli.input;

import java.io.IOException;
import java.io.Reader;

/** Lets the YAML parser read JSON that is indented with tabs. No JSON string holds a raw one. */
final class TabsAsSpaces extends Reader {
  private final Reader json;

  TabsAsSpaces(Reader json) {
    this.json = json;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = json.read(buffer, offset, length);
    for (int i = offset; i < offset + count; i++) {
      if (buffer[i] == '\t') {
        buffer[i] = ' ';
      }
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
