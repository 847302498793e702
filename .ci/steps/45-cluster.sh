# The packaged jar as a cluster: dev-cluster, a kill, a hand-over, and the replacement of a wiped member.
source .ci/lib.sh

maven -pl lock-server-standalone -am test -DexcludedGroups= -Dtest='DevClusterTest' \
  -Dticketlock.jar="$PWD/lock-server-standalone/target/ticketlock.jar"
