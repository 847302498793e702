package dev.ticketlock.standalone.raft;

import org.apache.ratis.server.RaftServer;

/** The parts of a member that exist only once it knows its cluster and Ratis runs. */
record RaftMember(
        RaftNode node,
        RaftTransport transport,
        TableStateMachine machine,
        ClusterView view,
        Membership membership,
        PeerService service) {

    static RaftMember start(
            ClusterSettings settings,
            MemberDirectory directory,
            PeerSockets sockets,
            TableStateMachine machine,
            RaftCommandLog commandLog) {
        RaftTransport transport = new RaftTransport(settings, directory, sockets);
        RaftServer.Division division = RaftStartup.start(settings, directory, machine, transport);
        RaftNode node = new RaftNode(division);
        // Before any vote or entry can be stored, so that from now on their absence is noticed.
        directory.record(node.stored());
        transport.enable();
        ClusterView view = new ClusterView(division, machine, transport);
        Membership membership = new Membership(node, view, commandLog, transport, sockets, directory.founders());
        return new RaftMember(
                node, transport, machine, view, membership, new PeerService(division, membership, directory));
    }
}
