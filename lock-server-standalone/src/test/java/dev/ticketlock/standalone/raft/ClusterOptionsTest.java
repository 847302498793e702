package dev.ticketlock.standalone.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.NodeContext;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterOptionsTest {
    private static final String MEMBER = "--node-id=a --peers=a=127.0.0.1:1,b=127.0.0.1:2,c=127.0.0.1:3 ";

    @TempDir
    private Path directory;

    private NodeContext context(String listenHost, boolean insecure) {
        return new NodeContext(
                directory, new Address(listenHost, 5225), 0, insecure, new SimpleMeterRegistry(), reason -> {});
    }

    private static ClusterOptions parse(String line) {
        return TestMember.parse(List.of(line.strip().split(" +")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --node-id=d                              | must include this node, d
            --node-id=a@b                            | is not a member id
            --peers=127.0.0.1:1                      | write ID=HOST:PORT
            --peers=a=http://host                    | is not an address
            --peers=a=127.0.0.1:0                    | needs a port
            --peers=a=127.0.0.1:1,A=127.0.0.1:2      | repeats the id or the address
            --peers=a=127.0.0.1:1,b=127.0.0.1:1      | repeats the id or the address
            --peers=a=127.0.0.1:1 --join             | must also name a running member
            --peers=a=127.0.0.1:1 --first-start      | founded by 3 or 5 members
            --first-start --join                     | not both
            --peer-listen=0.0.0.0:1                  | has no mutual TLS
            --peer-tls-cert=cert.pem                 | needs all of
            --advertise=host:0                       | port 0
            --advertise=0.0.0.0:5225                 | cannot be sent to 0.0.0.0
            --ticketing-slot=5                       | from 0 to 4
            --snapshot-bytes=1                       | --snapshot-bytes
            --election-timeout-ms=99                 | from 100 to 10000
            --snapshot-bytes=16384                   | Give --first-start
            """)
    void aBadOptionStopsTheStartAndIsNamed(String options, String message) {
        assertThatThrownBy(() -> parse(MEMBER + options).open(context("127.0.0.1", false)))
                .isInstanceOf(OperatorException.class)
                .hasMessageContaining(message);
    }

    @Test
    void halfOfAClusterSetUpNeverRunsAsASingleNode() {
        assertThat(TestMember.parse(List.of()).isMember()).isFalse();
        for (String option : List.of("--node-id=a", "--peers=a=localhost", "--first-start", "--join")) {
            assertThat(parse(option).isMember()).isTrue();
            assertThatThrownBy(() -> parse(option).open(context("127.0.0.1", false)))
                    .hasMessageContaining("needs both");
        }
    }

    @Test
    void readsPeersAsPeopleTypeThemAndAdvertisesItsOwnHostForAWildcard() {
        ClusterSettings settings = TestMember.parse(
                        List.of("--node-id= Lock-0 ", "--peer-listen=0.0.0.0", "--peers=LOCK-0 = a.test, b=[::1]:7,\n"))
                .settings(context("0.0.0.0", true));

        assertThat(settings.peers())
                .isEqualTo(Map.of("lock-0", new Address("a.test", 5235), "b", new Address("::1", 7)));
        assertThat(settings.peerListen().getPort()).isEqualTo(5235);
        assertThat(settings.clientAddress()).hasToString("a.test:5225");
    }
}
