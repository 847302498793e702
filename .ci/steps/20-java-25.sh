# The client's and the server's tests on Java 25, which adds those with virtual threads.
source .ci/lib.sh

java=$(java25_home)/bin/java
maven -pl lock-server-core -am test -Djvm="$java"
grep 'Tests run: 1, Failures: 0, Errors: 0, Skipped: 0' \
  lock-server-core/target/surefire-reports/dev.ticketlock.client.ClientVirtualThreadsTest.txt
