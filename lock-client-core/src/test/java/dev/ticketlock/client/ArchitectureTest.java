package dev.ticketlock.client;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.ticketlock");

    private static final String[] PROTOCOL_AND_JDK = {"dev.ticketlock.protocol", "java..", "javax..", "org.jspecify.."};

    @Test
    void theProtocolNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage("dev.ticketlock.protocol")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(PROTOCOL_AND_JDK)
                .check(MODULE);
    }

    @Test
    void theClientAddsOnlyLoggingAndTlsAndSoNoSpringOrNetty() {
        classes()
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(PROTOCOL_AND_JDK)
                        .or(resideInAnyPackage("dev.ticketlock.client", "org.slf4j", "tlschannel")))
                .check(MODULE);
    }

    @Test
    void tlsStaysInOneClass() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(TlsTransport.class)
                .should()
                .dependOnClassesThat(resideInAnyPackage("tlschannel").or(equivalentTo(SSLEngine.class)))
                .check(MODULE);
    }

    @Test
    void noMethodHoldsAMonitorThatWouldPinAVirtualThread() {
        noMethods().should().haveModifier(JavaModifier.SYNCHRONIZED).check(MODULE);
    }
}
