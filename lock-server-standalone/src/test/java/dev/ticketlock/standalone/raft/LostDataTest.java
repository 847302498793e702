package dev.ticketlock.standalone.raft;

import static dev.ticketlock.standalone.raft.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.standalone.config.OperatorException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.ratis.util.FileUtils;
import org.junit.jupiter.api.Test;

class LostDataTest extends ClusterTest {
    private interface Damage {
        void to(TestMember member) throws IOException;
    }

    @Test
    void aWipedMemberIsRefusedWhateverItsOptions() throws Exception {
        long token = cluster.start().take("key");
        TestMember wiped = cluster.followers().get(0);
        wiped.wipe();

        assertThatThrownBy(wiped::start).isInstanceOf(OperatorException.class).hasMessageContaining("is empty");
        for (String option : List.of("--first-start", "--first-start", "--join")) {
            assertThat(wiped.start(option).awaitFatal()).contains("is empty", "member remove " + wiped.name);
            wiped.close();
        }
        cluster.release(token, "key");
    }

    @Test
    void aWipedMajorityDoesNotFoundASecondClusterWhileTheLastMemberIsDown() throws Exception {
        cluster.start().close();
        List<TestMember> wiped = cluster.members.subList(0, 2);
        TestMember survivor = cluster.members.get(2);
        for (TestMember member : wiped) {
            member.wipe();
            member.start("--first-start");
        }

        for (TestMember member : wiped) {
            await().until(() -> member.mode().readiness().reason().matches(".*members: n3=[^;]*"));
            assertThat(member.mode().status()).containsEntry("role", "founding").containsEntry("identity", "");
        }
        survivor.start("--first-start");
        for (TestMember member : wiped) {
            assertThat(member.awaitFatal()).contains("n3 already belongs to a cluster");
        }
    }

    @Test
    void foundersThatNameDifferentMembersAreRefused() throws Exception {
        TestMember first = cluster.members.get(0).start("--first-start");
        TestMember second = cluster.members.get(1);
        String third = cluster.members.get(2).asPeer().replace("n3=", "other=");
        second.start("--first-start", "--peers=" + first.asPeer() + "," + second.asPeer() + "," + third);

        assertThat(second.awaitFatal()).contains("founders must name the same members");
    }

    @Test
    void everyKindOfDamageStopsTheStart() throws IOException {
        cluster.start().churn(200);
        TestMember member = cluster.followers().get(0);
        await().until(() -> member.number("snapshotIndex") > 50);
        // Entries after the last snapshot, which only the log has.
        await().until(() -> {
            cluster.release(cluster.take("key"), "key");
            cluster.assertReplicasAgree();
            return member.number("appliedIndex") > member.number("snapshotIndex") + 1;
        });
        cluster.close();
        Path intact = directory.resolve("intact");
        copy(member.directory, intact);

        for (Map.Entry<String, Damage> damage : damages().entrySet()) {
            damage.getValue().to(member);
            assertThatThrownBy(() -> member.start("--first-start"), damage.getKey())
                    .as(damage.getKey())
                    .isInstanceOf(OperatorException.class)
                    .hasMessageContaining("is damaged")
                    .hasMessageContaining("member remove " + member.name);
            member.wipe();
            copy(intact, member.directory);
        }
        assertThatThrownBy(() -> member.start("--node-id=" + (member.name.equals("n1") ? "n2" : "n1")))
                .hasMessageContaining("belongs to member " + member.name);
        cluster.start().assertReplicasAgree();
    }

    private static Map<String, Damage> damages() {
        Map<String, Damage> all = new LinkedHashMap<>();
        all.put("no member file", member -> deleteAll(member, MemberDirectory.MEMBER_FILE));
        all.put("altered member file", member -> alterAll(member, MemberDirectory.MEMBER_FILE));
        all.put(
                "no Raft directory",
                member -> FileUtils.deleteFully(member.directory.resolve(MemberDirectory.RAFT_DIRECTORY)));
        all.put("no votes", member -> Files.delete(votes(member)));
        all.put("older votes", member -> Files.writeString(votes(member), "term=0\nvotedFor=\n"));
        all.put("no list of members", member -> deleteAll(member, "raft-meta.conf"));
        all.put("no log", member -> deleteAll(member, "log_"));
        all.put("altered log", member -> alterAll(member, "log_"));
        all.put("truncated log", member -> {
            Path open = member.files("log_inprogress").get(0);
            Files.write(open, Arrays.copyOf(Files.readAllBytes(open), 20));
        });
        all.put("no snapshots", member -> deleteAll(member, "snapshot"));
        all.put("altered snapshots", member -> alterAll(member, "snapshot"));
        return all;
    }

    private static Path votes(TestMember member) throws IOException {
        return member.files("current").get(0).resolve("raft-meta");
    }

    private static void deleteAll(TestMember member, String prefix) throws IOException {
        for (Path file : member.files(prefix)) {
            Files.delete(file);
        }
    }

    private static void alterAll(TestMember member, String prefix) throws IOException {
        for (Path file : member.files(prefix)) {
            if (!file.toString().endsWith(".md5")) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[20] ^= 1;
                Files.write(file, bytes);
            }
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> all = Files.walk(from)) {
            for (Path path : all.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
