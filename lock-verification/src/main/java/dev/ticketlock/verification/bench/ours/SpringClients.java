package dev.ticketlock.verification.bench.ours;

import dev.ticketlock.spring.LockTemplate;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.Server;
import reactor.core.publisher.Mono;

/** The Spring layer. Each client is an application context of its own. */
public final class SpringClients {
    private SpringClients() {}

    public static Client template(Server server) {
        LockTemplate template = bean(server, LockTemplate.class);
        return Client.ofBlocking((key, section) -> template.run(key, ticket -> section.run()));
    }

    public static Client annotation(Server server) {
        return Client.ofBlocking(bean(server, LockedService.class)::plain);
    }

    public static Client transactional(Server server) {
        return Client.ofBlocking(bean(server, LockedService.class)::transactional);
    }

    public static Client fenced(Server server) {
        return Client.ofBlocking(bean(server, LockedService.class)::fenced);
    }

    public static Client threeKeys(Server server) {
        LockedService service = bean(server, LockedService.class);
        return Client.ofBlocking((key, section) -> service.threeKeys(key, key + "b", key + "c", section));
    }

    public static Client reactor(Server server) {
        LockedService service = bean(server, LockedService.class);
        return Client.ofAsync((key, cycle) -> service.reactive(key, Mono.create(sink -> cycle.granted(sink::success)))
                .subscribe(null, cycle::finished, () -> cycle.finished(null)));
    }

    private static <T> T bean(Server server, Class<T> type) {
        return Application.builder()
                .run("--ticketlock.addresses=" + String.join(",", server.addresses()))
                .getBean(type);
    }
}
