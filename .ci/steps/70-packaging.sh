# Installs from a clean copy, as the README says; repeats the build; and builds applications against what was installed.
source .ci/lib.sh

work=$(mktemp -d)
on_exit rm -rf "$work"
version=$(sed -n 's|^  <version>\(.*\)</version>|\1|p' pom.xml)

# A repository that shares the user's downloads, but keeps what is installed under dev/ to itself.
mkdir -p "$work/repository/dev"
find ~/.m2/repository -mindepth 1 -maxdepth 1 ! -name dev -exec ln -s {} "$work/repository" \;
isolated_maven() {
  MAVEN_OPTS="${quick_java[*]:1}" maven -Dmaven.repo.local="$work/repository" "$@" &>"$work/maven.log" ||
    { tail -n 150 "$work/maven.log"; return 1; }
}

for copy in first second; do
  mkdir "$work/$copy"
  tar --create --exclude=target --exclude=.git . | tar --extract -C "$work/$copy"
done
(cd "$work/first" && isolated_maven install -DskipTests -Prelease,verification)

echo "--- installed: the libraries, with their sources and Javadoc, and nothing else"
installed=$work/repository/dev/ticketlock
libraries=(lock-client-core lock-server-core lock-server-standalone lock-spring-boot-autoconfigure)
diff <(ls "$installed") <(printf '%s\n' "${libraries[@]}" lock-spring-boot-starter ticketlock-parent)
for library in "${libraries[@]}"; do
  ls "$installed/$library/$version/$library-$version"{,-sources,-javadoc}.jar >/dev/null
done
for jar in "$installed"/*/*/*-"$version".jar; do
  jar --describe-module --file "$jar" | grep '^dev\.ticketlock\.[a-z]*@.* automatic'
done

echo "--- a build in another directory and time zone gives the same jars"
# Not the sample's: Spring Boot's plugin writes times that depend on the zone.
(cd "$work/second" &&
  TZ=Asia/Seoul isolated_maven package -pl '!sample-app' -DskipTests -Prelease -Dquick -Dspotless.skip -Dcheckstyle.skip)
(cd "$work/second" && sha256sum ./*/target/*.jar) | (cd "$work/first" && sha256sum --check --quiet)

server=127.0.0.1:$(free_port)
start_process "$work/server.log" "${quick_java[@]}" -jar "$work/first/lock-server-standalone/target/ticketlock.jar" \
  serve --listen "$server" --admin-listen 127.0.0.1:0 --data-dir "$work/server"
java_homes=([17]=$(dirname "$(dirname "$(realpath "$(command -v javac)")")") [25]=$(java25_home))

consumer() {
  local project=$1 boot=$2 java=$3 directory
  shift 3
  echo "--- $project consumer: Spring Boot $boot, Java $java $*"
  directory=$(mktemp -d -p "$work")
  cp -r ".ci/consumers/$project/." "$directory"
  sed -i "s/@spring-boot.version@/$boot/; s/@ticketlock.version@/$version/" "$directory/pom.xml"
  JAVA_HOME=${java_homes[$java]} isolated_maven -f "$directory" test -DfailIfNoTests -DargLine="${quick_java[*]:1}" \
    -Djava.version="$java" -Dexpected.java="$java" -Dexpected.boot="$boot" "$@"
}

# Between them, these hold every pair of Boot, Java, Actuator and server. An address also excludes the embedded server.
consumer jdbc 3.5.16 17 -Dactuator
consumer jdbc 3.5.16 25 -Dticketlock.addresses="$server"
consumer jdbc 4.2.0 17
consumer jdbc 4.2.0 17 -Dactuator -Dticketlock.addresses="$server"
consumer jdbc 4.2.0 25 -Dactuator
# The modules' own tests run on Boot 4.
consumer jpa 3.5.16 17
