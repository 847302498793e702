package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ticketlock.client.InvalidLockKeyException;
import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.test.AutoConfigureTicketLock;
import dev.ticketlock.spring.test.TestLocks;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig({KeysTest.Keyed.class, KeysTest.Tenants.class})
@AutoConfigureTicketLock
class KeysTest {
    @Autowired
    Keyed keyed;

    @Autowired
    LockTemplate template;

    @Autowired
    TestLocks locks;

    public record Order(Long id, List<Line> lines) {}

    public record Line(String sku) {}

    private record Wrapper(Object part) {}

    @Component("tenants")
    public static class Tenants {
        private final AtomicInteger calls = new AtomicInteger();

        public String next() {
            return "tenant" + calls.incrementAndGet();
        }
    }

    static class Keyed {
        @DistributedLock("report")
        List<String> nameOnly() {
            return held();
        }

        @DistributedLock(key = "#id")
        List<String> keyOnly(Object id) {
            return held();
        }

        @DistributedLock(name = "stock", key = "#id", maxWait = "0s")
        List<String> named(Object id) {
            return held();
        }

        @DistributedLock(key = "'order:' + #id")
        List<String> joined(Object id) {
            return held();
        }

        @DistributedLock(key = "'order:' + (#id ?: 'none')")
        List<String> withFallback(Object id) {
            return held();
        }

        @DistributedLock(key = "'%s/%s'.formatted(#p0, #a1)")
        List<String> formatted(Object first, Object second) {
            return held();
        }

        @DistributedLock(key = "{'from:' + #from, true ? 'to:' + #to : ''}")
        List<String> joinedInsideAList(Object from, Object to) {
            return held();
        }

        @DistributedLock(name = "account", key = "{#from, #to}")
        List<String> pair(Object from, Object to) {
            return held();
        }

        @DistributedLock(key = "'order:' + #order.id")
        List<String> property(Order order) {
            return held();
        }

        @DistributedLock(name = "stock", key = "#order.lines.![sku]")
        List<String> projection(Order order) {
            return held();
        }

        @DistributedLock(key = "#root.methodName + ':' + args[0] + ':' + targetClass.simpleName")
        List<String> root(int id) {
            return held();
        }

        @DistributedLock(key = "'x'.concat(args[0])")
        List<String> rootInAnArgument(String id) {
            return held();
        }

        @DistributedLock(key = "@tenants.next()")
        List<String> fromBean() {
            return held();
        }

        private static List<String> held() {
            return CurrentLock.ticket().keys();
        }
    }

    @Test
    void joinsNameAndKeyWithNothingHidden() {
        assertThat(keyed.nameOnly()).containsExactly("report");
        assertThat(keyed.keyOnly("A-17")).containsExactly("A-17");
        assertThat(keyed.named(42L)).containsExactly("stock:42");
        assertThat(keyed.joined(DayOfWeek.MONDAY)).containsExactly("order:MONDAY");
        assertThat(keyed.joined(LocalDate.of(2030, 1, 2))).containsExactly("order:2030-01-02");
        assertThat(keyed.joined(Optional.of(7))).containsExactly("order:7");
        assertThat(keyed.withFallback(null)).containsExactly("order:none");
        assertThat(keyed.formatted("a", 1)).containsExactly("a/1");
        assertThat(keyed.property(new Order(5L, List.of()))).containsExactly("order:5");
        assertThat(keyed.keyOnly(new Wrapper("ann@1f"))).containsExactly("Wrapper[part=ann@1f]");
        assertThat(keyed.rootInAnArgument("y")).containsExactly("xy");
        assertThat(keyed.root(3)).containsExactly("root:3:Keyed");
        assertThat(template.execute("A-17", LockOptions.named("stock"), Ticket::keys))
                .containsExactly("stock:A-17");
    }

    @Test
    void theTemplateAndTheAnnotationExcludeEachOther() {
        template.run(
                "stock:shared",
                ticket -> assertThat(CompletableFuture.supplyAsync(() -> keyed.named("shared")))
                        .failsWithin(Duration.ofSeconds(20))
                        .withThrowableThat()
                        .withCauseInstanceOf(LockTimeoutException.class));
    }

    @Test
    void severalKeysAreOneTicket() {
        assertThat(keyed.pair(2, 1)).containsExactly("account:1", "account:2");
        assertThat(keyed.pair(1, 1)).containsExactly("account:1");
        assertThat(keyed.named(new long[] {2, 1})).containsExactly("stock:1", "stock:2");
        assertThat(keyed.projection(new Order(1L, List.of(new Line("B"), new Line("A")))))
                .containsExactly("stock:A", "stock:B");
        assertThat(keyed.keyOnly(IntStream.range(0, 256).toArray())).hasSize(256);
        assertThat(locks.isHeld("255")).isFalse();
    }

    @Test
    void evaluatesTheExpressionOncePerCall() {
        assertThat(keyed.fromBean()).containsExactly("tenant1");
        assertThat(keyed.fromBean()).containsExactly("tenant2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"T(java.lang.System).exit(1)", "#{1+1}", "${user.home}", "'a'+'b'"})
    void anArgumentIsNeverEvaluated(String text) {
        assertThat(keyed.joined(text)).containsExactly("order:" + text);
    }

    static Stream<Arguments> badValues() {
        return Stream.of(
                arguments(new Wrapper(List.of(new Object())), "toString"),
                arguments(new Wrapper(Map.of("k", Optional.of(new byte[1]))), "toString"),
                arguments(new Date(0), "time zone"),
                arguments(null, "null"),
                arguments(Optional.empty(), "null"),
                arguments(new Object(), "toString"),
                arguments(new Object() {}, "toString"),
                arguments(new Wrapper(new Object()), "toString"),
                arguments(new Wrapper(new Wrapper(new byte[] {1, 2})), "toString"),
                arguments(Map.of(1, 2), "cannot be part of"),
                arguments(new byte[] {1, 2}, "cannot be part of"),
                arguments("a\nb", "control character"),
                arguments("a\u0085b", "control character"),
                arguments("a ", "white space"),
                arguments("a\ud800", "surrogate"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("badValues")
    void refusesAValueWhereverItEntersTheKey(Object value, String reason) {
        List<Runnable> calls = List.of(
                () -> keyed.keyOnly(value),
                () -> keyed.named(value),
                () -> keyed.joined(value),
                () -> keyed.pair(1, value),
                () -> keyed.formatted(1, value),
                () -> keyed.joinedInsideAList(1, value));
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::run)
                        .isInstanceOf(InvalidLockKeyException.class)
                        .hasMessageContainingAll("KeysTest$Keyed.", reason));
    }

    @Test
    void refusesKeysThatNameNothingOrTooMuch() {
        List<Runnable> calls = List.of(
                () -> keyed.named(""),
                () -> keyed.named("  "),
                () -> keyed.named(" a"),
                () -> keyed.named(List.of()),
                () -> keyed.named(List.of(List.of(1))),
                () -> keyed.named(IntStream.range(0, 257).toArray()),
                () -> keyed.joined(List.of(1, 2)),
                () -> keyed.property(null),
                () -> keyed.property(new Order(null, List.of())),
                () -> template.run((String) null, ticket -> Apps.mustNotRun()),
                () -> template.run(List.of(), ticket -> Apps.mustNotRun()),
                () -> template.run("a", LockOptions.named(" "), ticket -> Apps.mustNotRun()));
        assertThat(calls).allSatisfy(call -> assertThatThrownBy(call::run).isInstanceOf(InvalidLockKeyException.class));
    }

    /** The digests are those of {@code printf %s KEY | sha256sum}. They must never change. */
    @Test
    void hashesWhatTheWireCannotCarry() {
        assertThat(keyed.named("Blue Widget"))
                .containsExactly("stock:Blue_Widget#8d325658da17e835b3f843d8b8269e965b636cb6f1971b15eab120952b635fc1");
        assertThat(keyed.keyOnly("x".repeat(129)))
                .containsExactly("x".repeat(63) + "#0ec9eb33e74510bcdd1f2ea55206e82f21649c5c2becbf2b433eb475b34c01bd");
        assertThat(keyed.keyOnly("a" + "😀".repeat(32)))
                .containsExactly(
                        "a" + "😀".repeat(15) + "#bbf5cff6dd5c937b95cbbe33a6644c245662994df995efe1896f31b14be50393");
    }

    @Test
    void leavesAKeyThatTheWireCanCarry() {
        for (String key : List.of("x".repeat(128), "한".repeat(42), "a\u00a0b", "Blue_Widget", "a@1f")) {
            assertThat(keyed.keyOnly(key)).containsExactly(key);
        }
    }

    @Test
    void thePrefixGoesBeforeEveryKey() {
        Apps.sharing(locks)
                .withBean(Keyed.class)
                .withBean("tenants", Tenants.class)
                .withPropertyValues("ticketlock.key-prefix=shop/")
                .run(context -> {
                    assertThat(context.getBean(Keyed.class).nameOnly()).containsExactly("shop/report");
                    assertThat(context.getBean(Keyed.class).named(1)).containsExactly("shop/stock:1");
                    context.getBean(LockTemplate.class).run("a b", ticket -> {
                        assertThat(ticket.key()).startsWith("shop/a_b#");
                        assertThat(CurrentLock.ticket("a b")).isSameAs(ticket);
                        assertThat(CurrentLock.ticket(ticket.key())).isSameAs(ticket);
                    });
                });
    }
}
