package dev.ticketlock.verification.process;

/** How the processes of a {@link Cluster} reach each other. By default they connect directly. */
public interface Wiring {
    Wiring DIRECT = new Wiring() {};

    /** The address at which others reach a loopback port of this node. */
    default String publish(String nodeId, int port) {
        return Ports.address(port);
    }

    /** The JVM for a process that connects to published addresses. */
    default Jvm connect(String processId, Jvm jvm) {
        return jvm;
    }
}
