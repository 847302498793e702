# The README's test command.
source .ci/lib.sh

command -v mvn >/dev/null || need_packages openjdk-17-jdk-headless maven
maven verify
