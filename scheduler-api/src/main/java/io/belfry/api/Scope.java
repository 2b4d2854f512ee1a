package io.belfry.api;

import static io.belfry.wire.InvalidFieldException.quote;

import io.belfry.wire.Names;
import io.grpc.Status;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces that a request may touch: those in which its caller has the role that its method
 * needs. Each check throws PERMISSION_DENIED, whether or not the thing exists.
 *
 * @param who the proven identity, or empty if none is asked for
 * @param namespaces null for all
 */
public record Scope(String who, String role, @Nullable Set<String> namespaces) {
  /** Of a node without an access file, and of a node's own work. */
  public static final Scope EVERYTHING = new Scope("", "", null);

  public static Scope of(String who, String role, Collection<String> namespaces) {
    return new Scope(who, role, Set.copyOf(namespaces));
  }

  public boolean isEverything() {
    return namespaces == null;
  }

  public boolean isEmpty() {
    return namespaces != null && namespaces.isEmpty();
  }

  public boolean includes(String fullName) {
    return namespaces == null || namespaces.contains(Names.namespaceOf(fullName));
  }

  /** Returns the full name. */
  public String checkName(String fullName) {
    if (namespaces != null) {
      checkNamespace(Names.namespaceOf(fullName));
    }
    return fullName;
  }

  public void checkNamespace(String namespace) {
    if (namespaces != null && !namespaces.contains(namespace)) {
      throw Status.PERMISSION_DENIED
          .withDescription(
              "%s does not have the role %s in the namespace %s"
                  .formatted(who, role, quote(namespace)))
          .asRuntimeException();
    }
  }

  /** Returns the filter. "All namespaces" passes, since it means the caller's own. */
  public String checkFilter(String namespaceFilter) {
    if (!namespaceFilter.equals(Names.ALL_NAMESPACES)) {
      checkNamespace(namespaceFilter);
    }
    return namespaceFilter;
  }

  /** The filters that stand for this one: "all namespaces" becomes the caller's own, in order. */
  public List<String> narrow(String namespaceFilter) {
    if (namespaces != null && namespaceFilter.equals(Names.ALL_NAMESPACES)) {
      // As the full names in them sort.
      return namespaces.stream().sorted(Comparator.comparing(name -> name + "/")).toList();
    }
    return List.of(checkFilter(namespaceFilter));
  }
}
