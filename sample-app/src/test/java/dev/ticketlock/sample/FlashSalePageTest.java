package dev.ticketlock.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Needs the paths of Chromium and its driver in the system properties {@code chromium} and {@code chromedriver}. */
@Tag("ci")
class FlashSalePageTest extends RunningShop {
    private static ChromeDriver browser;

    @BeforeAll
    static void startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(System.getProperty("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .addArguments("--window-size=1000,880", "--hide-scrollbars");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        File driver = new File(System.getProperty("chromedriver"));
        browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
    }

    @AfterAll
    static void stopBrowser() {
        browser.quit();
    }

    @BeforeEach
    void openPage() {
        browser.get(shop.url("/"));
        awaitText("product", "A-17");
    }

    @Test
    void withTheLockExactlyTheStockIsSold() throws IOException {
        sell("start-locked", "Sold 100 of 100 with the lock. The stock and the orders agree.");

        assertThat(List.of("stock", "orders", "oversold", "turned-away", "failed"))
                .map(FlashSalePageTest::text)
                .containsExactly("0", "100", "0", "200", "0");
        assertThat(all("#items .sold")).hasSize(100);
        assertThat(text("latest-orders").lines().map(row -> Long.parseLong(row.split(" ")[1])))
                .hasSize(8)
                .doesNotHaveDuplicates()
                .isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(text("wait-summary")).matches("median [1-9]\\d* ms, longest \\d+ ms");
        assertThat(browser.manage().logs().get(LogType.BROWSER)).isEmpty();
        Files.write(Path.of("target/with-lock.png"), browser.getScreenshotAs(OutputType.BYTES));
    }

    @Test
    void withoutTheLockTheShopOversells() throws IOException {
        sell("start-unlocked", "of 100 without the lock. Updates of the stock that were lost");

        int oversold = Integer.parseInt(text("oversold"));
        assertThat(oversold).isPositive().isEqualTo(Integer.parseInt(text("orders")) - 100);
        assertThat(all("#items .oversold")).hasSize(oversold);
        assertThat(text("latest-orders")).contains("none");
        Files.write(Path.of("target/without-lock.png"), browser.getScreenshotAs(OutputType.BYTES));
    }

    @Test
    void textStaysTextAndALargeStockDrawsABoundedGrid() {
        String name = text("product").replace(" (A-17)", "");
        String markup = "<b>Ticket</b> & \"more\"";
        try {
            jdbc.sql("update product set name = ?").param(markup).update();
            shop.send("PUT", PRODUCT + "/stock", "{\"stock\": 1000000000}").join();

            awaitText("product", markup);
            awaitText("stock", "1000000000");
            assertThat(all("#items .item")).hasSize(1000);
        } finally {
            jdbc.sql("update product set name = ?").param(name).update();
        }
    }

    @Test
    void aRefusalIsShown() {
        browser.executeScript("const buyers = document.forms.plan.buyers; buyers.max = ''; buyers.value = 1001;");
        browser.findElement(By.id("start-locked")).click();

        awaitText("problem", "buyers must be less than or equal to 1000");
        assertThat(browser.manage().logs().get(LogType.BROWSER))
                .singleElement()
                .asString()
                .contains("400");
    }

    private static void sell(String button, String verdict) {
        browser.findElement(By.id(button)).click();
        awaitText("verdict", verdict);
    }

    private static void awaitText(String id, String expected) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(text(id)).contains(expected));
    }

    private static String text(String id) {
        return browser.findElement(By.id(id)).getText();
    }

    private static List<WebElement> all(String selector) {
        return browser.findElements(By.cssSelector(selector));
    }
}
