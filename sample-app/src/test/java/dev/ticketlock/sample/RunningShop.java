package dev.ticketlock.sample;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.sample.Http.Answer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.context.ActiveProfiles;

/** The shop as the README starts it. Its tests share one instance. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
@ActiveProfiles("dev")
abstract class RunningShop {
    static final String PRODUCT = "/api/products/A-17";

    @Autowired
    JdbcClient jdbc;

    Http shop;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        shop = new Http(port);
    }

    /** Spreads 300 simultaneous purchases over the instances, which must have 100 items to sell. */
    static void assertRushSellsExactlyTheStock(Http... instances) {
        assertThat(instances[0].get(PRODUCT).number("stock")).isEqualTo(100);

        List<Answer> answers = Http.atOnce(300, buyer -> instances[buyer % instances.length].post(PRODUCT + "/orders"));

        assertThat(answers.stream().collect(groupingBy(Answer::status, counting())))
                .isEqualTo(Map.of(201, 100L, 409, 200L));
        assertThat(answers.stream()
                        .filter(answer -> answer.status() == 201)
                        .sorted(Comparator.comparing(order -> order.number("id")))
                        .map(order -> order.number("token")))
                .doesNotHaveDuplicates()
                .isSorted();
        for (Http instance : instances) {
            Answer product = instance.get(PRODUCT);
            assertThat(product.number("stock")).isZero();
            assertThat(product.number("orders")).isEqualTo(100);
        }
    }
}
