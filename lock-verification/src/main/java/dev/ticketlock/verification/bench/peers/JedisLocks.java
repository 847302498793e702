package dev.ticketlock.verification.bench.peers;

import dev.ticketlock.verification.bench.load.AsyncLock;
import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.params.SetParams;

/** The bare Redis lock through Jedis: a connection for each thread, so no pool, and pipelines for callbacks. */
public final class JedisLocks implements Client {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final SetParams IF_FREE = SetParams.setParams().nx().px(BareRedis.LEASE_MILLIS);

    private final Server server;
    private final String releaseSha;
    private final List<AsyncLock> pipelines = new ArrayList<>();
    private int callers;

    public JedisLocks(Server server) {
        this.server = server;
        try (Jedis jedis = connect()) {
            releaseSha = jedis.scriptLoad(BareRedis.RELEASE_SCRIPT);
        }
        for (int i = 0; i < Pipelined.CONNECTIONS; i++) {
            Jedis jedis = connect();
            pipelines.add(Pipelined.over(steps -> send(jedis, steps)));
        }
    }

    @Override
    public BlockingLock blocking() {
        Jedis jedis = connect();
        return (key, section) -> {
            String owner = Long.toString(BareRedis.newOwner());
            BareRedis.cycle(
                    key,
                    () -> isSuccess(jedis.set(key, owner, IF_FREE)),
                    section,
                    () -> isSuccess(jedis.evalsha(releaseSha, 1, key, owner)));
        };
    }

    @Override
    public AsyncLock async() {
        return pipelines.get(callers++ % pipelines.size());
    }

    private boolean[] send(Jedis jedis, List<Pipelined.Step> steps) {
        try (Pipeline pipeline = jedis.pipelined()) {
            for (Pipelined.Step step : steps) {
                String owner = Long.toString(step.owner());
                if (step.isRelease()) {
                    pipeline.evalsha(releaseSha, 1, step.key(), owner);
                } else {
                    pipeline.set(step.key(), owner, IF_FREE);
                }
            }
            List<Object> answers = pipeline.syncAndReturnAll();
            boolean[] succeeded = new boolean[steps.size()];
            for (int i = 0; i < succeeded.length; i++) {
                succeeded[i] = isSuccess(answers.get(i));
            }
            return succeeded;
        }
    }

    private static boolean isSuccess(Object answer) {
        return "OK".equals(answer) || Long.valueOf(1).equals(answer);
    }

    private Jedis connect() {
        return new Jedis(server.address().host(), server.address().port(), TIMEOUT_MILLIS);
    }
}
