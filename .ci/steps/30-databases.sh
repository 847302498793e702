# The database tests, which `mvn verify` has run on H2, on real PostgreSQL and MariaDB.
source .ci/lib.sh

test_on() {
  maven -pl lock-spring-boot-autoconfigure -am test -Dtest='dev/ticketlock/spring/database/*Test' \
    -Dtest.database="$1" -Dtest.database.port="$2" -Dsurefire.reportNameSuffix="$1"
  # A pattern that matches nothing would pass.
  test -s "lock-spring-boot-autoconfigure/target/surefire-reports/dev.ticketlock.spring.database.FenceTest-$1.txt"
}

start_postgres -c fsync=off
start_mariadb --innodb-flush-log-at-trx-commit=0
test_on postgresql "$POSTGRES_PORT"
test_on mariadb "$MARIADB_PORT"
