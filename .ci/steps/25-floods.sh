# Floods a server that has 256 MB of heap.
source .ci/lib.sh

maven -pl lock-server-core -am test -DexcludedGroups= -Dtest=FloodTest
