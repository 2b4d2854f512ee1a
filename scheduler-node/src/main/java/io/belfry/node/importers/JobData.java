package io.belfry.node.importers;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The data map of a Quartz job or trigger. Deserialising one could run any code, so a serialised
 * map is only told from an empty one.
 *
 * @param entries what Quartz stored as text, which it does with {@code useProperties}
 * @param unread whether it holds something else
 */
record JobData(Map<String, String> entries, boolean unread) {
  static final JobData EMPTY = new JobData(Map.of(), false);

  private static final JobData UNREAD = new JobData(Map.of(), true);

  /**
   * How a serialised, empty JobDataMap ends: a block of 8 bytes with its HashMap's capacity and its
   * size of 0, the end of that map, and the null of its wrapper.
   */
  private static final byte[] BLOCK_OF_EIGHT = {0x77, 8};

  private static final byte[] NO_ENTRIES = {0, 0, 0, 0, 0x78, 0};
  private static final int EMPTY_ENDING = BLOCK_OF_EIGHT.length + Integer.BYTES + NO_ENTRIES.length;

  static JobData of(byte @Nullable [] blob) {
    if (blob == null || blob.length == 0) {
      return EMPTY;
    }
    // Properties.store begins with a comment.
    if (blob[0] != '#') {
      boolean empty =
          holds(blob, blob.length - EMPTY_ENDING, BLOCK_OF_EIGHT)
              && holds(blob, blob.length - NO_ENTRIES.length, NO_ENTRIES);
      return empty ? EMPTY : UNREAD;
    }
    try {
      var properties = new Properties();
      properties.load(new ByteArrayInputStream(blob));
      return new JobData(ImmutableSortedMap.copyOf(Maps.fromProperties(properties)), false);
    } catch (IOException | IllegalArgumentException e) {
      return UNREAD;
    }
  }

  private static boolean holds(byte[] blob, int at, byte[] part) {
    return at >= 0 && Arrays.equals(blob, at, at + part.length, part, 0, part.length);
  }
}
