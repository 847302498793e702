package dev.ticketlock.verification.faults;

import dev.ticketlock.verification.faults.network.Cuts;
import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Cluster;
import dev.ticketlock.verification.process.Node;
import dev.ticketlock.verification.process.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/**
 * One step of a schedule, applied to a healthy cluster. Each method injects a fault, undoes it, and says what it did.
 * Where a majority remains, it must grant locks while the fault lasts.
 */
final class Injection {
    private final Testbed testbed;
    private final Cuts cuts;
    private final Duration length;
    private final Random random;
    private final Node leader;
    private final Node follower;

    Injection(Testbed testbed, Schedule.Step step) {
        this.testbed = testbed;
        cuts = testbed.cuts();
        length = step.length();
        random = new Random(step.seed());
        leader = testbed.cluster().awaitLeader();
        follower = pick(allBut(leader));
    }

    String killLeader() {
        return killAndRestart(leader);
    }

    String killFollower() {
        return killAndRestart(follower);
    }

    String killAll() {
        List<Node> nodes = testbed.cluster().nodes();
        nodes.forEach(node -> node.process().sendKill());
        nodes.forEach(node -> node.process().awaitExit());
        restart(nodes);
        return nodes.toString();
    }

    /** Of the two that remain, one lacks committed entries and must lose the election. */
    String killLeaderOfStaleFollower() {
        isolate(follower);
        Waiting.sleep(Duration.ofSeconds(1));
        leader.process().kill();
        allBut(follower).stream().filter(Node::isRunning).forEach(node -> cuts.mend(node.id(), follower.id()));
        testbed.awaitAnyGrant();
        cuts.heal();
        restart(List.of(leader));
        return leader + ", with " + follower + " behind";
    }

    String stopLeader() {
        leader.process().terminate();
        testbed.awaitAnyGrant();
        restart(List.of(leader));
        return leader.id();
    }

    String pauseLeader() {
        leader.process().pause();
        keepUntilOthersGrant();
        leader.process().resume();
        return leader.id();
    }

    /** The pause falls between a read and its write, so the client wakes up to write with a stale token. */
    String pauseClient() {
        String client = pick(Testbed.CLIENTS);
        ChildProcess process = testbed.client(client);
        testbed.store()
                .atNextRead(client, process::pause)
                .orTimeout(Waiting.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        keepUntilOthersGrant();
        process.resume();
        return client;
    }

    /** One client stays with the old leader, and the rest see only the majority. */
    String isolateLeader() {
        String loyal = pick(Testbed.CLIENTS);
        isolate(leader);
        allBut(leader).forEach(node -> cuts.cutBothWays(loyal, node.id()));
        Testbed.CLIENTS.stream()
                .filter(client -> !client.equals(loyal))
                .forEach(client -> cuts.cutBothWays(client, leader.id()));
        keepUntilOthersGrantAndHeal();
        return leader + " with " + loyal;
    }

    String cutOneWay() {
        Node node = leaderOrFollower();
        boolean outwards = random.nextBoolean();
        boolean onlyCalls = random.nextBoolean();
        for (Node other : allBut(node)) {
            String from = outwards ? node.id() : other.id();
            String to = outwards ? other.id() : node.id();
            if (onlyCalls) {
                cuts.cutCalls(from, to);
            } else {
                cuts.cutBytes(from, to);
            }
        }
        keepUntilOthersGrantAndHeal();
        return (onlyCalls ? "calls" : "bytes") + (outwards ? " from " : " to ") + describe(node);
    }

    /** Both ends still reach the third node. */
    String cutOneLink() {
        cuts.cutBothWays(leader.id(), follower.id());
        keepUntilOthersGrantAndHeal();
        return describe(leader) + " and " + describe(follower);
    }

    /** Either its requests arrive late, or it is granted locks without hearing of them. */
    String cutClient() {
        String client = pick(Testbed.CLIENTS);
        boolean outwards = random.nextBoolean();
        for (Node node : testbed.cluster().nodes()) {
            cuts.cutBytes(outwards ? client : node.id(), outwards ? node.id() : client);
        }
        keepUntilOthersGrantAndHeal();
        return (outwards ? "bytes from " : "bytes to ") + client;
    }

    /** A member that died, or one that still runs, makes way for a node with an empty directory. */
    String replaceMember() {
        Node old = leaderOrFollower();
        Cluster cluster = testbed.cluster();
        boolean dead = random.nextBoolean();
        Node successor;
        if (dead) {
            old.process().kill();
            cluster.removeMember(old);
            successor = cluster.addMember();
        } else {
            successor = cluster.addMember();
            cluster.removeMember(old);
        }
        testbed.network().retire(old.id(), old.port(), successor.id(), successor.port());
        return (dead ? "dead " : "live ") + describe(old) + " by " + successor;
    }

    /** A follower is away until the log that it lacks is gone. */
    String snapshotCatchUp() {
        boolean dead = random.nextBoolean();
        long installedBefore = dead ? 0 : figure(follower, "snapshotsInstalled");
        if (dead) {
            follower.process().kill();
        } else {
            isolate(follower);
        }
        for (int snapshot = 0; snapshot < 3; snapshot++) {
            allBut(follower).forEach(node -> awaitRise(node, "snapshotIndex", figure(node, "snapshotIndex")));
        }
        cuts.heal();
        if (dead) {
            restart(List.of(follower));
        }
        awaitRise(follower, "snapshotsInstalled", installedBefore);
        return (dead ? "restarted " : "isolated ") + follower;
    }

    String repeatedElections() {
        return testbed.witness().watch(this::forceElection) + " elections";
    }

    private void forceElection() {
        Node deposed = testbed.cluster().awaitLeader();
        deposed.process().pause();
        Cluster.awaitLeaderAmong(allBut(deposed));
        deposed.process().resume();
        Waiting.until(deposed + " to step down", Waiting.PATIENCE, () -> !deposed.leads());
    }

    private String killAndRestart(Node node) {
        node.process().kill();
        testbed.awaitAnyGrant();
        restart(List.of(node));
        return node.id();
    }

    /** A start counts as part of the fault until the admin port answers. */
    private static void restart(List<Node> nodes) {
        nodes.forEach(Node::start);
        nodes.forEach(Node::awaitListening);
    }

    private void isolate(Node node) {
        allBut(node).forEach(other -> cuts.cutBothWays(node.id(), other.id()));
    }

    private void keepUntilOthersGrant() {
        // A deaf leader may serve for a moment, which says nothing about the rest of the fault.
        Waiting.sleep(length.dividedBy(2));
        long end = System.nanoTime() + length.toNanos() / 2;
        testbed.awaitAnyGrant();
        Waiting.sleep(Duration.ofNanos(end - System.nanoTime()));
    }

    private void keepUntilOthersGrantAndHeal() {
        keepUntilOthersGrant();
        cuts.heal();
    }

    private static void awaitRise(Node node, String field, long above) {
        node.process().await(field + " of " + node + " to pass " + above, () -> figure(node, field) > above);
    }

    private static long figure(Node node, String field) {
        return Waiting.forValue(
                        field + " of " + node,
                        Waiting.PATIENCE,
                        () -> node.status().flatMap(status -> Optional.ofNullable(status.get(field))))
                .getAsLong();
    }

    private Node leaderOrFollower() {
        return random.nextInt(3) == 0 ? follower : leader;
    }

    private String describe(Node node) {
        return (node.equals(leader) ? "leader " : "follower ") + node;
    }

    private List<Node> allBut(Node node) {
        return testbed.cluster().nodes().stream()
                .filter(other -> !other.equals(node))
                .toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
