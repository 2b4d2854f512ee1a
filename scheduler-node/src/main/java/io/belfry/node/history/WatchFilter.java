package io.belfry.node.history;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.v1.WatchRequest;
import io.belfry.wire.InvalidFieldException;
import io.belfry.wire.Names;

/**
 * The schedules that a watch is about.
 *
 * @param name without its namespace; empty for all
 */
record WatchFilter(String namespace, String name, String prefix) {
  static WatchFilter of(WatchRequest request) {
    String namespace = Names.namespaceFilter("namespace", request.getNamespace());
    String name = request.getName();
    if (name.contains("/")) {
      String own = Names.namespaceOf(Names.full("name", name));
      if (!request.getNamespace().isEmpty() && !Names.matches(name, namespace, "")) {
        throw new InvalidFieldException(
            "name", quote(name) + " is not in the namespace " + quote(namespace));
      }
      return new WatchFilter(own, name.substring(own.length() + 1), request.getPrefix());
    }
    return new WatchFilter(
        namespace, name.isEmpty() ? name : Names.simple("name", name), request.getPrefix());
  }

  boolean matches(String fullName) {
    return Names.matches(fullName, namespace, prefix)
        && (name.isEmpty() || fullName.substring(fullName.indexOf('/') + 1).equals(name));
  }
}
