package io.belfry.node.security;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import io.belfry.api.Scope;
import io.belfry.node.security.Access.Grant;
import io.belfry.v1.Identity;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A proven identity with its rights, which hold until its proof expires. */
record Principal(String name, long expiryMillis, Map<Role, Scope> scopes) {
  private static final int MAX_NAME = 256;

  /** It is known by the name, and has what is granted to any of the identities. */
  static Principal of(String name, List<String> identities, long expiryMillis, Access access) {
    String shown =
        CharMatcher.inRange(' ', '~').negate().replaceFrom(Ascii.truncate(name, MAX_NAME, ""), '?');
    List<Grant> grants =
        identities.stream().flatMap(who -> access.grants().get(who).stream()).toList();
    return new Principal(
        shown,
        expiryMillis,
        Maps.toMap(EnumSet.allOf(Role.class), role -> scopeOf(shown, role, grants)));
  }

  Scope scope(Role role) {
    return Objects.requireNonNull(scopes.get(role));
  }

  Identity describe() {
    return Identity.newBuilder()
        .setName(name)
        .addAllViewer(namespaces(Role.VIEWER))
        .addAllEditor(namespaces(Role.EDITOR))
        .addAllWorker(namespaces(Role.WORKER))
        .addAllAdmin(namespaces(Role.ADMIN))
        .build();
  }

  boolean hasAnyRole() {
    return scopes.values().stream().anyMatch(scope -> !scope.isEmpty());
  }

  private List<String> namespaces(Role role) {
    Set<String> namespaces = scope(role).namespaces();
    return namespaces == null ? List.of(Access.EVERY) : namespaces.stream().sorted().toList();
  }

  private static Scope scopeOf(String name, Role role, List<Grant> grants) {
    Set<String> namespaces =
        grants.stream()
            .filter(grant -> grant.role().includes(role))
            .flatMap(grant -> grant.namespaces().stream())
            .collect(toSet());
    return namespaces.contains(Access.EVERY)
        ? new Scope(name, role.toString(), null)
        : Scope.of(name, role.toString(), namespaces);
  }
}
