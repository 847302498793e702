package dev.ticketlock.standalone.raft;

import java.io.DataInput;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** A request or an answer between members: a kind, a length and a body. */
record PeerMessage(Kind kind, ByteString body) {
    private static final int MAX_BODY_BYTES = 2 * RaftTuning.MAX_TRANSFER_BYTES;

    enum Kind {
        REQUEST_VOTE('V'),
        APPEND_ENTRIES('A'),
        INSTALL_SNAPSHOT('S'),
        START_ELECTION('E'),
        PING('P'),
        LIST_MEMBERS('L'),
        ADD_MEMBER('+'),
        REMOVE_MEMBER('-'),
        TRANSFER_LEADERSHIP('T'),
        ANSWER('='),
        REFUSAL('!');

        private final char code;

        Kind(char code) {
            this.code = code;
        }

        private static Kind of(int code) throws IOException {
            for (Kind kind : values()) {
                if (kind.code == code) {
                    return kind;
                }
            }
            throw new IOException("it sent a message of the unknown kind " + code);
        }
    }

    static PeerMessage ofText(Kind kind, String text) {
        return new PeerMessage(kind, ByteString.copyFromUtf8(text));
    }

    String text() {
        return body.toStringUtf8();
    }

    void writeTo(DataOutputStream out) throws IOException {
        out.writeByte(kind.code);
        out.writeInt(body.size());
        body.writeTo(out);
    }

    static PeerMessage readFrom(DataInput in) throws IOException {
        Kind kind = Kind.of(in.readUnsignedByte());
        int length = in.readInt();
        if (length < 0 || length > MAX_BODY_BYTES) {
            throw new IOException("it sent a message of " + length + " bytes, and the limit is " + MAX_BODY_BYTES);
        }
        byte[] body = new byte[length];
        in.readFully(body);
        return new PeerMessage(kind, UnsafeByteOperations.unsafeWrap(body));
    }
}
