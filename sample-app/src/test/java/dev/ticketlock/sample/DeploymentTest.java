package dev.ticketlock.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.sample.Http.Answer;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Two shops on PostgreSQL, the standalone server, a cluster and Prometheus, as .ci/steps/60-sample.sh starts them. */
@Tag("ci")
class DeploymentTest {
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((\\w+), (\\w+)\\)");

    private static final Http FIRST = at("shop.first");
    private static final Http SECOND = at("shop.second");
    private static final Http PROMETHEUS = at("prometheus");

    private static Http at(String name) {
        return new Http(Integer.parseInt(System.getProperty(name + ".port")));
    }

    @BeforeAll
    static void awaitTheShops() {
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> FIRST.get("/actuator/health").status() == 200
                        && SECOND.get("/actuator/health").status() == 200);
        assertThat(FIRST.get("/actuator/health").text("/components/db/details/database"))
                .isEqualTo("PostgreSQL");
    }

    @Test
    void twoInstancesSellExactlyTheStock() {
        RunningShop.assertRushSellsExactlyTheStock(FIRST, SECOND);
    }

    @Test
    void twoInstancesShareACampaign() {
        List<Answer> shares = Http.atOnce(2, caller -> (caller == 0 ? FIRST : SECOND).post("/api/campaigns/autumn"));

        assertThat(shares.stream().mapToLong(share -> share.number("credited")).sum())
                .isEqualTo(2000);
    }

    @Test
    void everyQueryOfTheDashboardFindsData() {
        JsonNode dashboard = JsonMapper.shared().readTree(Path.of("../deploy/grafana/ticketlock.json"));
        List<JsonNode> targets = dashboard.findParents("expr");
        List<Matcher> variables = dashboard.findValuesAsString("query").stream()
                .map(LABEL_VALUES::matcher)
                .filter(Matcher::matches)
                .toList();
        FIRST.post("/api/products/B-1/orders").join();

        assertThatThrownBy(() -> assertFinds("sum(ticketlock_no_such_meter)", List.of()))
                .isInstanceOf(AssertionError.class);
        assertThat(targets).isNotEmpty();
        assertThat(variables).isNotEmpty();
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
            assertThat(variables).allSatisfy(variable -> assertFinds(variable.group(1), List.of(variable.group(2))));
            assertThat(targets).allSatisfy(target -> {
                List<String> legendLabels = Pattern.compile("\\{\\{(\\w+)}}")
                        .matcher(target.required("legendFormat").asString())
                        .results()
                        .map(label -> label.group(1))
                        .toList();
                assertFinds(target.required("expr").asString(), legendLabels);
            });
        });
    }

    private static void assertFinds(String query, List<String> labels) {
        String filledIn = query.replace("$__rate_interval", "1m").replaceAll("\\$(job|name|server)", ".*");
        Answer answer = PROMETHEUS.get("/api/v1/query?query=" + URLEncoder.encode(filledIn, UTF_8));
        JsonNode series = answer.json().at("/data/result/0/metric");

        assertThat(series.isObject()).as("%s gave %s", filledIn, answer.json()).isTrue();
        assertThat(labels).as(filledIn).allMatch(series::has);
    }
}
