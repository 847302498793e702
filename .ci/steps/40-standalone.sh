# The packaged jar: twenty crashes under load, and the commands and probes in deploy/.
source .ci/lib.sh

maven -pl lock-server-standalone -am test -DexcludedGroups= -Dtest='CrashTest,DeploymentTest' \
  -Dticketlock.jar="$PWD/lock-server-standalone/target/ticketlock.jar"
