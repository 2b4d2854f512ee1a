package io.belfry.core.shard;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import io.belfry.v1.Schedule;
import io.belfry.wire.InvalidFieldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A schedule's fields by path, such as {@code payload} or {@code timing.zone}. */
public final class FieldPaths {
  private static final String EVERYTHING = "*";
  static final FieldMask ALL = FieldMask.newBuilder().addPaths(EVERYTHING).build();
  private static final Set<String> WITH_PARTS = Set.of("timing", "handler", "policies");
  private static final Set<String> WORKED_OUT = Set.of("timing.anchor_time", "timing.derived");
  private static final FieldMaskUtil.MergeOptions REPLACE =
      new FieldMaskUtil.MergeOptions()
          .setReplaceMessageFields(true)
          .setReplaceRepeatedFields(true)
          .setReplacePrimitiveFields(true);

  private FieldPaths() {}

  public static boolean isEverything(FieldMask mask) {
    return mask.getPathsList().contains(EVERYTHING);
  }

  /** What an update makes of a schedule. An empty mask stands for the change's populated fields. */
  public static Schedule merge(Schedule base, Schedule change, FieldMask mask) {
    if (isEverything(mask)) {
      return change;
    }
    for (String path : mask.getPathsList()) {
      if (!FieldMaskUtil.isValid(Schedule.class, path)) {
        throw new InvalidFieldException("update_mask", "a schedule has no field " + quote(path));
      }
    }
    var paths =
        mask.getPathsCount() > 0
            ? mask
            : FieldMaskUtil.fromStringList(differing(Schedule.getDefaultInstance(), change));
    var merged = base.toBuilder();
    FieldMaskUtil.merge(paths, change, merged, REPLACE);
    return merged.build();
  }

  static List<String> differing(Schedule before, Schedule after) {
    var paths = new ArrayList<String>();
    collect("", before, after, paths);
    return paths;
  }

  private static void collect(String prefix, Message before, Message after, List<String> paths) {
    for (FieldDescriptor field : before.getDescriptorForType().getFields()) {
      String path = prefix + field.getName();
      if (WITH_PARTS.contains(path)) {
        collect(
            path + ".", (Message) before.getField(field), (Message) after.getField(field), paths);
      } else if (!WORKED_OUT.contains(path) && differs(field, before, after)) {
        paths.add(path);
      }
    }
  }

  private static boolean differs(FieldDescriptor field, Message before, Message after) {
    if (field.isMapField()) {
      return !Set.copyOf((List<?>) before.getField(field))
          .equals(Set.copyOf((List<?>) after.getField(field)));
    }
    return !before.getField(field).equals(after.getField(field))
        || (field.hasPresence() && before.hasField(field) != after.hasField(field));
  }
}
