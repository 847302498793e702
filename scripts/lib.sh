# Shared by the scripts that run a program of lock-verification.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Builds lock-verification, the server and any other modules named, unless SKIP_BUILD is set.
build_verification() {
  [[ -z ${SKIP_BUILD:-} ]] || return 0
  echo "Building (set SKIP_BUILD=1 to use the last build)" >&2
  local IFS=, modules=(lock-verification lock-server-standalone "$@")
  (cd "$root" && mvn --batch-mode --quiet -Pverification -Dquick -DskipTests -pl "${modules[*]}" -am package) >&2
}

# Replaces the shell with a JVM. The arguments are JVM options, a main class and its arguments.
exec_verification() {
  local target=$root/lock-verification/target
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$target/lock-verification.jar:$target/lib/*" \
    -Dticketlock.jar="$root/lock-server-standalone/target/ticketlock.jar" "$@"
}
