# Shared by the steps, which run from the project's root.

# Installs those of the named Debian packages that are missing.
need_packages() {
  local missing=() package
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  if ((${#missing[@]})); then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  fi
}

maven() {
  mvn --batch-mode --no-transfer-progress "$@"
}

# Runs a command when the step ends, however it ends. The last one added runs first.
on_exit() {
  exit_commands="$(printf '%q ' "$@") || true; ${exit_commands:-}"
  trap 'eval "$exit_commands"' EXIT
}

# Prints a loopback port on which nothing listens, below the range that outgoing connections use.
free_port() {
  local port
  while port=$((20000 + RANDOM % 12000)); (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do :; done
  echo "$port"
}

# Starts PostgreSQL on loopback until the step ends, and sets POSTGRES_PORT. Database, user and password are all
# "ticketlock". Arguments go to the server, as in: start_postgres -c fsync=off
start_postgres() {
  need_packages postgresql
  local bin directory
  bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  directory=$(mktemp -d)
  on_exit rm -rf "$directory"
  echo ticketlock >"$directory/password"
  chown -R postgres "$directory"
  POSTGRES_PORT=$(free_port)
  local as_postgres=(env -C "$directory" runuser -u postgres --)
  "${as_postgres[@]}" "$bin/initdb" -D data -U ticketlock --pwfile password -A scram-sha-256 -E UTF8 --no-locale \
    --no-sync >/dev/null
  on_exit "${as_postgres[@]}" "$bin/pg_ctl" -D data --silent -m immediate stop
  "${as_postgres[@]}" "$bin/pg_ctl" -D data -l log --silent -o "-h 127.0.0.1 -p $POSTGRES_PORT -k '' $*" start ||
    { cat "$directory/log"; return 1; }
  PGPASSWORD=ticketlock "$bin/createdb" -h 127.0.0.1 -p "$POSTGRES_PORT" -U ticketlock ticketlock
}

# The same for MariaDB. Sets MARIADB_PORT.
start_mariadb() {
  need_packages mariadb-server
  local directory
  directory=$(mktemp -d)
  on_exit rm -rf "$directory"
  chown mysql "$directory"
  MARIADB_PORT=$(free_port)
  local settings=(--no-defaults --user=mysql --datadir="$directory/data" --innodb-log-file-size=16M)
  mariadb-install-db "${settings[@]}" --skip-test-db >/dev/null
  mariadbd "${settings[@]}" --bind-address=127.0.0.1 --port="$MARIADB_PORT" --socket="$directory/socket" \
    --skip-name-resolve --character-set-server=utf8mb4 "$@" &>"$directory/log" &
  on_exit wait $!
  on_exit kill $!
  timeout 60 bash -c 'until mariadb-admin --no-defaults -S "$0" ping &>/dev/null; do sleep 0.2; done' \
    "$directory/socket" || { cat "$directory/log"; return 1; }
  mariadb --no-defaults -S "$directory/socket" -e "CREATE DATABASE ticketlock;
    GRANT ALL ON *.* TO ticketlock@'127.0.0.1' IDENTIFIED BY 'ticketlock'"
}

# Runs a command in the background until the step ends, with its output in a file: start_process LOG COMMAND...
start_process() {
  "${@:2}" &>"$1" &
  on_exit wait $!
  on_exit kill $!
}

# For short-lived JVMs, where the optimising compiler costs more than it gains.
quick_java=(java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC)

# Prints the home of a JDK 25, and installs conda-forge's if the machine has none.
java25_home() {
  local home prefix=$HOME/.cache/ticketlock/jdk-25
  for home in /usr/lib/jvm/temurin-25* "$prefix/lib/jvm"; do
    [[ -x $home/bin/javac ]] && echo "$home" && return
  done
  micromamba create -q -y -p "$prefix" -c conda-forge 'openjdk=25' >&2 && echo "$prefix/lib/jvm"
}
