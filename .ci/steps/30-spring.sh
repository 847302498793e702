# Ahead-of-time processing, and the Spring layer on the oldest supported Boot.
source .ci/lib.sh

maven --projects lock-spring-boot-autoconfigure --also-make test -DexcludedGroups= -Dtest=AheadOfTimeTest
maven --file .ci/boot3/pom.xml surefire:test
