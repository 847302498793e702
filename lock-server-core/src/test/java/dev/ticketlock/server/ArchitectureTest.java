package dev.ticketlock.server;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.ticketlock.server.table.LockTable;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SERVER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.ticketlock.server");

    @Test
    void theTableHasNoSocketThreadClockOrChance() {
        classes()
                .that()
                .resideInAPackage("..table")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("..table", "dev.ticketlock.protocol", "java..", "org.jspecify..")
                .check(SERVER);
        noClasses()
                .that()
                .resideInAPackage("..table")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, Instant.class, Random.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.channels..", "java.nio.file..")
                .check(SERVER);
    }

    @Test
    void onlyTheFrontKnowsNetty() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..front")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.netty..")
                .check(SERVER);
    }

    @Test
    void theFrontReachesTheTableOnlyThroughTheLog() {
        noClasses()
                .that()
                .resideInAPackage("..front")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(LockTable.class)
                .check(SERVER);
        noClasses()
                .that()
                .resideInAPackage("..log")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..front")
                .check(SERVER);
    }

    @Test
    void theServerKnowsNeitherTheClientNorSpringNorRaft() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.ticketlock.client..", "org.springframework..", "org.apache.ratis..")
                .check(SERVER);
    }
}
