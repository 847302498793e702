package dev.ticketlock.standalone;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.ticketlock.standalone";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void ratisStaysInsideTheRaftPackage() {
        onlyUsedFrom("org.apache.ratis..", ROOT + ".raft..");
    }

    @Test
    void nothingUsesSpring() {
        onlyUsedFrom("org.springframework..");
    }

    @Test
    void onlyTheRootPackageKnowsTheModes() {
        onlyUsedFrom(ROOT + ".raft..", ROOT, ROOT + ".raft..");
        onlyUsedFrom(ROOT + ".single..", ROOT, ROOT + ".single..");
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    private static void onlyUsedFrom(String used, String... users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(used)
                .check(CLASSES);
    }
}
