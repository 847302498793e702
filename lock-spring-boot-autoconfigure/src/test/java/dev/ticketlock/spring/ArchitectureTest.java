package dev.ticketlock.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter().importPath("target/classes");
    private static final String[] CORE = {
        "dev.ticketlock.spring", "dev.ticketlock.spring.internal", "dev.ticketlock.spring.internal.advice"
    };

    @Test
    void theLockLogicDoesNotKnowItsWiring() {
        noClasses()
                .that()
                .resideInAPackage("dev.ticketlock.spring..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.ticketlock.autoconfigure..")
                .check(MODULE);
    }

    @Test
    void theScopeDoesNotKnowTheAnnotation() {
        noClasses()
                .that()
                .resideInAPackage("dev.ticketlock.spring.internal")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.ticketlock.spring.internal.advice")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(DistributedLock.class)
                .check(MODULE);
    }

    @Test
    void theCoreNeedsNoOptionalDependency() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .and()
                .haveNameNotMatching(".*[.](Abandoned|Leftover)Work")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework.jdbc..",
                        "org.springframework.orm..",
                        "org.springframework.r2dbc..",
                        "jakarta..",
                        "org.hibernate..",
                        "reactor..",
                        "org.reactivestreams..",
                        "org.aspectj..",
                        "io.micrometer..")
                .check(MODULE);
    }

    @Test
    void theServerCanBeExcluded() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.ticketlock.spring.test")
                .and()
                .doNotHaveSimpleName("EmbeddedLockServer")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.ticketlock.server..", "io.netty..")
                .check(MODULE);
    }

    @Test
    void thePublicApiIsWhatTheManualShows() {
        classes()
                .that()
                .resideInAPackage("dev.ticketlock.spring")
                .and()
                .areTopLevelClasses()
                .and()
                .arePublic()
                .should()
                .haveNameMatching(".*\\.(DistributedLock|LockTemplate|LockOptions|CurrentLock)")
                .check(MODULE);
    }
}
