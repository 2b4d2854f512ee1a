package io.belfry.node.worker;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import io.belfry.client.worker.RunContext;
import io.belfry.wire.InvalidFieldException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A command's environment. */
public final class Variables {
  /** No setting starts so, and a command can therefore run {@code belfry} undisturbed. */
  public static final String PREFIX = "BELFRY_RUN_";

  private static final String TRACE_PARENT = "TRACEPARENT";
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** What programs need in order to work at all. Any other variable may be a secret. */
  private static final Set<String> INHERITED =
      Set.of("PATH", "HOME", "USER", "LOGNAME", "LANG", "TZ", "TMPDIR", "JAVA_HOME", "SYSTEMROOT");

  private Variables() {}

  /** Those of the worker's variables that every command gets. */
  public static Map<String, String> inherited(Map<String, String> worker) {
    return Maps.filterKeys(
        worker,
        name -> INHERITED.contains(name.toUpperCase(Locale.ROOT)) || name.startsWith("LC_"));
  }

  /** Returns the name if the configuration may set it. */
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new InvalidFieldException("", quote(name) + " is not the name of a variable");
    }
    if (name.startsWith(PREFIX) || name.equals(TRACE_PARENT)) {
      throw new InvalidFieldException("", name + " is reserved for the firing");
    }
    return name;
  }

  static Map<String, String> of(RunContext run) {
    var variables = new HashMap<String, String>();
    variables.put(PREFIX + "ID", run.firingId());
    variables.put(PREFIX + "ATTEMPT", Integer.toString(run.attempt()));
    variables.put(PREFIX + "SCHEDULE", run.schedule());
    variables.put(PREFIX + "HANDLER", run.handler());
    variables.put(PREFIX + "REVISION", Long.toString(run.revision()));
    variables.put(PREFIX + "CAUSE", run.attributes().getOrDefault("cause", "scheduled"));
    variables.put(PREFIX + "DUE_TIME", run.dueTime().toString());
    variables.put(PREFIX + "NOMINAL_TIME", run.nominalTime().toString());
    variables.put(PREFIX + "ZONE", run.zone().getId());
    variables.put(PREFIX + "CONFORMS", Boolean.toString(run.conforms()));
    run.previousTime().ifPresent(time -> variables.put(PREFIX + "PREVIOUS_TIME", time.toString()));
    run.origin().ifPresent(origin -> variables.put(PREFIX + "ORIGIN", origin));
    run.traceParent().ifPresent(parent -> variables.put(TRACE_PARENT, parent));
    // The origin is a caller's own word, and no variable can hold a NUL.
    variables.replaceAll((name, value) -> CharMatcher.javaIsoControl().replaceFrom(value, ' '));
    return variables;
  }
}
