# The Rust crate `ticketing` judges the second wire. Its tests expect the ports 5225 to 5227.
source .ci/lib.sh

need_packages curl
work=$(mktemp -d)
on_exit rm -rf "$work"
if ! command -v cargo >/dev/null; then
  # Debian's Rust is too old for the crate.
  micromamba create -y -q -p "$work/rust" -c conda-forge rust
  PATH=$work/rust/bin:$PATH
fi
export CARGO_PROFILE=dev NO_COLOR=1
scripts/ticketing-crate --build nc_example_simple_test nc_bank_test nc_bench_test nc_cluster_test nc_cluster_chaos_test

ticketlock=("${quick_java[@]}" -jar "$PWD/lock-server-standalone/target/ticketlock.jar")

# Starts a command whose output await_line knows by this name.
start() {
  start_process "$work/$1.log" "${@:2}"
}

await_line() {
  timeout 120 bash -c 'until grep -qE "$0" "$1"; do sleep 0.1; done' "$2" "$work/$1.log" ||
    { cat "$work/$1.log"; return 1; }
}

start single "${ticketlock[@]}" serve --data-dir "$work/single" --listen 127.0.0.1:0 --admin-listen 127.0.0.1:0 \
  --ticketing-listen 127.0.0.1:5225
single=$!
await_line single 'Listening for clients'
scripts/ticketing-crate nc_example_simple_test --include-ignored
scripts/ticketing-crate nc_bank_test --include-ignored
# These two share a client that ends with the first one's runtime, so each needs a process of its own.
scripts/ticketing-crate nc_bench_test steady_state_bench
scripts/ticketing-crate nc_bench_test burst_40k_tasks --ignored
kill "$single"
wait "$single" || true

export TICKETLOCK_AUTH_TOKENS=a-token-for-the-rust-tests
export TICKETING_CLIENT_TOKEN=$TICKETLOCK_AUTH_TOKENS
start cluster "${ticketlock[@]}" dev-cluster --data-dir "$work/cluster" --port 5325 --ticketing-port 5225
await_line cluster '^identity '
TICKETING_IDENTITY_FINGERPRINT=$(sed -n 's/^identity //p' "$work/cluster.log")
export TICKETING_IDENTITY_FINGERPRINT
scripts/ticketing-crate nc_cluster_test --include-ignored

declare -A pid admin
while read -r name _ number _ _ _ address _; do
  pid[$name]=$number admin[$name]=$address
done < <(grep -E '^n[0-9] pid ' "$work/cluster.log")

TICKETING_CHAOS_SECS=24 start chaos scripts/ticketing-crate nc_cluster_chaos_test --include-ignored
chaos=$!
for second in 2 8; do
  await_line chaos "\[ *${second}s\]"
  leader=$(for name in "${!admin[@]}"; do
    curl -s "http://${admin[$name]}/health/ready" | grep -qi 'leading' && echo "$name" || true
  done)
  echo "Killing and restarting the leader, $leader"
  kill -0 "$chaos"
  kill -9 "${pid[$leader]}"
  sleep 1
  restart=$(grep -A1 "^$leader pid " "$work/cluster.log" | sed -n 's/^ *restart: TICKETLOCK_AUTH_TOKENS=\.\.\. //p')
  start "$leader" bash -c "exec $restart"
  pid[$leader]=$!
  await_line "$leader" 'Listening for clients'
done
wait "$chaos" || { cat "$work/chaos.log"; exit 1; }
cat "$work/chaos.log"
# The test asks only for some progress. Locks must also flow at the end, when grants lost with a leader have expired.
grep -qE '\[ *2[2-4]s\] lock/s +[1-9]' "$work/chaos.log"
