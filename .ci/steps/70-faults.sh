# The checker's own tests, one of each kind of fault, and the shop's failover.
source .ci/lib.sh

maven -Pverification -pl lock-verification -am verify -Dtest='dev.ticketlock.verification.**.*Test'
export SKIP_BUILD=1
scripts/faults
scripts/faults shop --kills 3
