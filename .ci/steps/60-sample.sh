# The sample's page in Chromium; two shops on PostgreSQL and the standalone server; the dashboard against Prometheus.
source .ci/lib.sh

need_packages chromium chromium-driver fonts-dejavu-core prometheus
start_postgres -c fsync=off
work=$(mktemp -d)
on_exit rm -rf "$work"

# These are chosen long before some are bound, so they come from one block that is clear of PostgreSQL's.
server=$((POSTGRES_PORT + 1)) admin=$((server + 1)) first=$((server + 2)) second=$((server + 3))
prometheus=$((server + 4)) cluster=$((server + 5))
start_process "$work/server.log" "${quick_java[@]}" -jar lock-server-standalone/target/ticketlock.jar serve \
  --listen "127.0.0.1:$server" --admin-listen "127.0.0.1:$admin" --data-dir "$work/server"

# Only the dashboard needs the cluster. It takes three ports in a row for each purpose.
start_process "$work/cluster.log" "${quick_java[@]}" -jar lock-server-standalone/target/ticketlock.jar dev-cluster \
  --port "$cluster" --admin-port $((cluster + 3)) --peer-port $((cluster + 6)) --data-dir "$work/cluster"

for port in "$first" "$second"; do
  start_process "$work/shop-$port.log" env SERVER_PORT="$port" "${quick_java[@]}" -jar sample-app/target/sample-app.jar \
    --spring.profiles.active=postgres --ticketlock.addresses="127.0.0.1:$server" \
    --spring.datasource.url="jdbc:postgresql://127.0.0.1:$POSTGRES_PORT/ticketlock" \
    --spring.datasource.password=ticketlock
done

cat >"$work/prometheus.yml" <<YAML
global: {scrape_interval: 2s}
scrape_configs:
  - {job_name: shop, metrics_path: /actuator/prometheus, static_configs: [targets: ["127.0.0.1:$first", "127.0.0.1:$second"]]}
  - {job_name: server, static_configs: [targets: ["127.0.0.1:$admin"]]}
  - {job_name: cluster, static_configs: [targets: ["127.0.0.1:$((cluster + 3))"]]}
YAML
start_process "$work/prometheus.log" prometheus --config.file="$work/prometheus.yml" \
  --storage.tsdb.path="$work/prometheus" --web.listen-address="127.0.0.1:$prometheus"

maven --quiet -pl sample-app -am test -DexcludedGroups= -Dtest=FlashSalePageTest,DeploymentTest \
  -Dchromium="$(command -v chromium)" -Dchromedriver="$(command -v chromedriver)" \
  -Dshop.first.port="$first" -Dshop.second.port="$second" -Dprometheus.port="$prometheus" ||
  { tail -n 40 "$work"/*.log; exit 1; }
