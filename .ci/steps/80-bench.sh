# Shows that the benchmark works and that exclusion holds under it. The times are too short to say anything about speed.
SKIP_BUILD=1 scripts/bench client annotation-fenced reactor cluster-shipped --workloads hot,async,mixed \
  --warm-up 0.1 --settle 0.05 --window 0.1 --jvm-option=-XX:TieredStopAtLevel=1
