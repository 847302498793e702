package dev.ticketlock.standalone.raft;

import org.apache.ratis.conf.Parameters;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;

/** Hands Ratis its transport. Ratis makes this class by name. */
final class RaftTransportType implements RpcType {
    private static final String NAME = RaftTransportType.class.getName();

    static Parameters parametersFor(RaftTransport transport) {
        Parameters parameters = new Parameters();
        parameters.put(NAME, transport, RaftTransport.class);
        return parameters;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public RpcFactory newFactory(Parameters parameters) {
        return parameters.getNonNull(NAME, RaftTransport.class);
    }
}
