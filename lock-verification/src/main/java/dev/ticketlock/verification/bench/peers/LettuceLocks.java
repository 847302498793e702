package dev.ticketlock.verification.bench.peers;

import dev.ticketlock.verification.bench.load.AsyncLock;
import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.api.sync.RedisCommands;

/** The bare Redis lock through Lettuce, on the one shared connection that it recommends. */
public final class LettuceLocks implements Client {
    private static final SetArgs IF_FREE = SetArgs.Builder.nx().px(BareRedis.LEASE_MILLIS);

    private final RedisCommands<String, String> sync;
    private final RedisAsyncCommands<String, String> async;
    private final String releaseSha;

    public LettuceLocks(Server server) {
        StatefulRedisConnection<String, String> connection =
                RedisClient.create("redis://" + server.address()).connect();
        sync = connection.sync();
        async = connection.async();
        releaseSha = sync.scriptLoad(BareRedis.RELEASE_SCRIPT);
    }

    @Override
    public BlockingLock blocking() {
        return (key, section) -> {
            String owner = Long.toString(BareRedis.newOwner());
            BareRedis.cycle(
                    key,
                    () -> sync.set(key, owner, IF_FREE) != null,
                    section,
                    () -> sync.<Boolean>evalsha(releaseSha, ScriptOutputType.BOOLEAN, new String[] {key}, owner));
        };
    }

    @Override
    public AsyncLock async() {
        return (key, cycle) -> acquire(key, Long.toString(BareRedis.newOwner()), cycle);
    }

    private void acquire(String key, String owner, AsyncLock.Cycle cycle) {
        async.set(key, owner, IF_FREE).whenComplete((answer, failure) -> {
            if (failure != null) {
                cycle.finished(failure);
            } else if (answer == null) {
                BareRedis.AT_NEXT_POLL.execute(() -> acquire(key, owner, cycle));
            } else {
                cycle.granted(() -> release(key, owner, cycle));
            }
        });
    }

    private void release(String key, String owner, AsyncLock.Cycle cycle) {
        async.<Boolean>evalsha(releaseSha, ScriptOutputType.BOOLEAN, new String[] {key}, owner)
                .whenComplete((wasHeld, failure) ->
                        cycle.finished(failure != null || wasHeld ? failure : BareRedis.notHeld(key)));
    }
}
