package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.raft.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.ticketlock.protocol.Address;
import dev.ticketlock.testing.TestCertificates;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class PeerTlsTest extends ClusterTest {
    private final TestCertificates authority = new TestCertificates();

    private void equip(TestMember member, TestCertificates.Identity identity) {
        Path files = directory.resolve(member.name + "-tls");
        member.options.addAll(List.of(
                "--peer-tls-cert=" + identity.writeCertificatePem(Path.of(files + ".crt")),
                "--peer-tls-key=" + identity.writeKeyPem(Path.of(files + ".key")),
                "--peer-tls-ca=" + authority.writeAuthorityPem(Path.of(files + ".ca"))));
    }

    private static Greeting greet(TestMember member, SSLContext context) throws IOException {
        Greeting visitor =
                new Greeting(MemberId.fresh("visitor"), new Address("127.0.0.1", 1), 0, "", Founders.UNKNOWN);
        try (PeerSockets sockets = new PeerSockets(context == null ? null : () -> context, () -> visitor);
                PeerLink link = sockets.dial(new Address("127.0.0.1", member.peerPort))) {
            return link.remote();
        }
    }

    @Test
    void membersReplicateOverMutualTlsAndAdmitNobodyElse() throws IOException {
        cluster.members.forEach(member -> equip(member, authority.issue()));
        long token = cluster.start().take("key");
        TestMember leader = cluster.leader();

        assertThat(greet(leader, authority.issue().context()).id().name()).isEqualTo(leader.name);
        assertThatIOException().isThrownBy(() -> greet(leader, null));
        assertThatIOException().isThrownBy(() -> greet(leader, authority.trustingContext()));
        SSLContext foreign = new TestCertificates().issue().contextTrusting(authority);
        assertThatIOException().isThrownBy(() -> greet(leader, foreign));

        leader.close();
        cluster.release(token, "key");
    }

    @Test
    void aCertificateForAnotherHostIsRefusedUntilItIsRenewedOnDisk() {
        TestMember misnamed = cluster.members.get(2);
        for (TestMember member : cluster.members) {
            equip(member, member == misnamed ? authority.issue("elsewhere.test") : authority.issue());
        }
        TestMember first = cluster.members.get(0).start("--first-start");
        misnamed.start("--first-start");
        await().until(() -> first.mode().readiness().reason().contains("No subject alternative names matching"));

        equip(misnamed, authority.issue());

        assertThat(cluster.start().running()).hasSize(3);
    }
}
