package dev.ticketlock.server;

import static dev.ticketlock.server.Frame.acquire;
import static dev.ticketlock.server.Frame.probe;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeadlinesTest extends ServerFixture {
    @BeforeEach
    void startServer() {
        start(builder -> builder);
    }

    /** A silent connection whose close shows that the server has checked all deadlines at a time 5 s from now. */
    private RawClient canary() throws IOException {
        RawClient canary = connectOnly();
        canary.readLine();
        return canary;
    }

    /** The echo shows that the server has read the start of the frame too, as both left in one write. */
    private static void sendAfterProbe(RawClient client, Object... start) throws IOException {
        assertThat(client.ask(probe(0), Frame.bytes(start)).op()).isEqualTo('P');
    }

    @Test
    void theHandshakeHasFiveSecondsAndAnIdleConnectionHasForEver() throws IOException {
        RawClient idle = open();
        RawClient silent = canary();
        pass(1);
        RawClient slow = canary();
        pass(4999);

        assertThat(silent.isClosedByServer()).isTrue();
        assertThat(slow.ask("\n").op()).isEqualTo('O');
        idle.expectNothing();
    }

    @Test
    void aDripDoesNotExtendTheTimeForAFrameOrASet() throws IOException {
        RawClient frame = open();
        RawClient set = open();
        RawClient other = open();
        sendAfterProbe(frame, 'R');
        sendAfterProbe(set, "Ka\n");
        pass(4999);
        frame.send(1L);
        set.send("Kb\n");
        other.expectNothing();
        other.expectNothing();
        pass(1);

        frame.expectErrorAndClose("bad_request");
        set.expectErrorAndClose("bad_request");
        assertThat(server.usage().acquiresInProgress()).isZero();
    }

    @Test
    void eachFrameHasItsOwnFiveSeconds() throws IOException {
        RawClient client = open();
        RawClient canary = canary();
        sendAfterProbe(client, 'P');
        pass(1);
        assertThat(client.ask(1L, "\n", 'P').op()).isEqualTo('P');
        pass(4999);

        assertThat(canary.isClosedByServer()).isTrue();
        assertThat(client.ask(2L, "\n")).isEqualTo(Frame.of('P', 2, ""));
    }

    @Test
    void aClientThatIgnoresItsErrorIsCutOffAfterASecond() throws IOException {
        RawClient client = open();
        client.send("?");
        client.expectErrorAndClose("bad_request");
        client.send("still accepted");
        pass(1000);

        eventually(() -> {
            try {
                client.send("more");
                return false;
            } catch (IOException reset) {
                return true;
            }
        });
    }

    @Test
    void aTimeoutComesATenthOfASecondEarlyAndALeaseEndsOnTime() throws IOException {
        RawClient client = open();
        client.ask(acquire(0, 3, 1, "key"));
        client.send(acquire(2, 3, 2, "key"));
        client.queue(3, "key");

        pass(1899);
        client.expectNothing();
        pass(1);
        assertThat(client.read()).isEqualTo(Frame.of('T', 2, "key"));
        pass(1099);
        client.expectNothing();
        pass(1);
        client.expectGrant(3, "key");
    }
}
