# shellcheck shell=sh
# Sourced by `belfry` in a source tree, with $root set: builds the jar if the sources have changed.

# Prints a checksum for each source that is newer than the given file.
sources_newer_than() (
  cd "$root"
  find pom.xml .mvn proto/pom.xml proto/src/main \
    scheduler-core/pom.xml scheduler-core/src/main \
    scheduler-api/pom.xml scheduler-api/src/main \
    scheduler-client/pom.xml scheduler-client/src/main \
    scheduler-node/pom.xml scheduler-node/src/main \
    -type f ! -name '.*' ! -name '*~' -newer "$1" -exec cksum {} + 2>/dev/null || true
)

is_built() {
  [ -f "$jar" ] && [ -d "$target/lib" ] && [ ! -e "$unfinished" ] || return 1
  newer=$(sources_newer_than "$jar")
  # Sources dated in the future stay newer than any jar, so their content decides.
  [ -z "$newer" ] || [ "$newer" = "$(cat "$future" 2>/dev/null)" ]
}

# The lock is a symbolic link whose target is its holder's process id.
take_lock() {
  { mkdir -p "$target" && [ -w "$target" ]; } 2>/dev/null || fail "cannot build: $target is not writable"
  told=''
  until ln -s $$ "$lock" 2>/dev/null; do
    if ! holder=$(readlink "$lock"); then
      ln -s $$ "$lock" 2>/dev/null && return
      [ -h "$lock" ] || fail "cannot build: cannot create $lock"
    elif kill -0 "$holder" 2>/dev/null; then
      [ -n "$told" ] || echo "belfry: waiting for the build in process $holder" >&2
      told=yes
      sleep 1
    elif [ "$(readlink "$lock")" = "$holder" ]; then
      rm -f "$lock"
    fi
  done
}

# The code generated from a message that is gone would stay, and fail to compile.
drop_stale_generated_code() {
  protos=$(cd "$root" && find proto/src/main -name '*.proto' -exec cksum {} + | sort)
  record=$root/proto/target/launcher.protos
  if [ "$protos" != "$(cat "$record" 2>/dev/null)" ]; then
    rm -rf "$root/proto/target"
    mkdir "$root/proto/target"
    printf '%s\n' "$protos" >"$record"
  fi
}

build() {
  command -v mvn >/dev/null || fail "Maven 3.6.3 or later is needed to build Belfry; install it"
  maven=$(mvn -B -v 2>&1 </dev/null | sed -n 's/.*Apache Maven \([0-9][0-9.]*\).*/\1/p')
  case $maven in
    [0-2].* | 3.[0-5].* | 3.6.[0-2]) fail "Maven 3.6.3 or later is needed, but mvn is $maven" ;;
  esac
  echo "belfry: building; the first time takes a minute or two" >&2
  : >"$unfinished"
  sources_newer_than "$unfinished" >"$future"
  # Removed, not overwritten, so that servers that are running keep the files they have open.
  rm -rf "$jar" "$target/lib"
  drop_stale_generated_code
  (cd "$root" && mvn -B -q -Dquick -Dmaven.test.skip -pl scheduler-node -am package) </dev/null >&2 ||
    fail "the build failed"
  # Dated at the build's start, so that an edit made meanwhile counts as newer.
  touch -r "$unfinished" "$jar"
  rm "$unfinished"
}

target=$root/scheduler-node/target
jar=$target/belfry.jar
lock=$target/launcher.lock
unfinished=$target/launcher.unfinished
future=$target/launcher.future

if ! is_built; then
  take_lock
  trap 'rm -f "$lock"' EXIT
  trap 'exit 130' INT
  trap 'exit 143' HUP TERM
  is_built || build
  rm -f "$lock"
  trap - EXIT INT HUP TERM
fi
