package dev.ticketlock.standalone.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.server.RawClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Three founders, and any members that join later. */
final class TestCluster implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final String FREQUENT_SNAPSHOTS = "--snapshot-bytes=16384";

    final List<TestMember> members = new ArrayList<>();
    private final Path directory;

    TestCluster(Path directory, String... options) {
        this.directory = directory;
        for (String name : List.of("n1", "n2", "n3")) {
            members.add(new TestMember(name, directory.resolve(name)));
        }
        String peers = members.stream().map(TestMember::asPeer).collect(Collectors.joining(","));
        for (TestMember member : members) {
            member.options.add("--peers=" + peers);
            member.options.addAll(List.of(options));
        }
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE);
    }

    /** Starts the members that are down, with the first-start option that operators never remove. */
    TestCluster start() {
        members.stream().filter(member -> !member.isRunning()).forEach(member -> member.start("--first-start"));
        awaitReady();
        return this;
    }

    void awaitReady() {
        await().until(() ->
                running().stream().allMatch(member -> member.mode().readiness().ready()));
    }

    /** A node that knows only itself and one member. It is not started. */
    TestMember newcomer(String name, TestMember contact) {
        TestMember newcomer = new TestMember(name, directory.resolve(name + "-" + members.size()));
        newcomer.options.addAll(List.of("--join", "--peers=" + newcomer.asPeer() + "," + contact.asPeer()));
        members.add(newcomer);
        return newcomer;
    }

    List<TestMember> running() {
        return members.stream().filter(TestMember::isRunning).toList();
    }

    TestMember leader() {
        return await().until(() -> members.stream().filter(TestMember::serves).findAny(), Optional::isPresent)
                .orElseThrow();
    }

    List<TestMember> followers() {
        TestMember leader = leader();
        return running().stream().filter(member -> member != leader).toList();
    }

    long take(String key) throws IOException {
        try (RawClient client = leader().connect()) {
            return client.take(1, key);
        }
    }

    /** Checks that the token still holds the key, by releasing it. */
    void release(long token, String key) throws IOException {
        try (RawClient client = leader().connect()) {
            assertThat(client.findsTaken(key)).isTrue();
            client.release(token, key);
        }
    }

    /** Writes about this much to the log, in large entries, and leaves nothing held. */
    void churn(int kilobytes) throws IOException {
        String[] keys = new String[32];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = "%0127d".formatted(i);
        }
        try (RawClient client = leader().connect()) {
            for (int owner = 1; owner <= kilobytes / 4; owner++) {
                client.release(client.take(owner, keys), keys[0]);
            }
        }
    }

    /** Waits until each member has been seen at one and the same index, where their tables must be equal. */
    void assertReplicasAgree() {
        long from = leader().number("appliedIndex");
        Map<Long, Map<String, Object>> digestsByIndex = new HashMap<>();
        await().until(() -> {
            for (TestMember member : running()) {
                Map<String, Object> seen = member.act(ClusterActions.DIGEST, "");
                digestsByIndex
                        .computeIfAbsent((Long) seen.get("appliedIndex"), index -> new HashMap<>())
                        .put(member.name, seen.get("digest"));
            }
            return digestsByIndex.entrySet().stream()
                    .anyMatch(at -> at.getKey() >= from
                            && at.getValue().size() == running().size());
        });
        digestsByIndex
                .values()
                .forEach(digests -> assertThat(Set.copyOf(digests.values())).hasSize(1));
    }

    @Override
    public void close() {
        members.forEach(TestMember::close);
    }
}
