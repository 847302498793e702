package dev.ticketlock.standalone.ticketing;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.protocol.Protocol;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.Command.Acquire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The bodies of the four requests. */
final class TicketingRequests {
    private static final int MAX_KEYS_PER_LIST = 16;
    private static final int MAX_LIST_BYTES = 1 + MAX_KEYS_PER_LIST * (1 + Protocol.MAX_KEY_BYTES);
    private static final int ACQUIRE_NUMBER_BYTES = 10;
    private static final int RELEASE_NUMBER_BYTES = 16;

    private static final int BAD_KEY = 1;
    private static final int BAD_LEASE = 2;
    private static final int BAD_KEY_LIST = 5;
    private static final int BAD_TOKEN = 7;

    private TicketingRequests() {}

    /** A whole frame with a field out of range. */
    static final class BadField extends Exception {
        private static final long serialVersionUID = 1;

        final int code;

        BadField(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    /** Whether the op is a request, and its body can have this length. */
    static boolean isFrame(byte op, int length) {
        if (op != 'A' && op != 'S' && op != 'R' && op != 'G') {
            return false;
        }
        int keyBytes = length - (isAcquire(op) ? ACQUIRE_NUMBER_BYTES : RELEASE_NUMBER_BYTES);
        return keyBytes >= 0 && keyBytes <= (hasList(op) ? MAX_LIST_BYTES : Protocol.MAX_KEY_BYTES);
    }

    /** Reads what follows the id. A request that came with a key list always has a set, which decides its reply's op. */
    static Command.Request read(byte op, long connection, long id, ByteBuffer body) throws BadField {
        if (isAcquire(op)) {
            int waitSeconds = Byte.toUnsignedInt(body.get());
            int leaseSeconds = Byte.toUnsignedInt(body.get());
            List<LockKey> set = hasList(op) ? Acquire.setOf(readList(body)) : List.of();
            LockKey key = hasList(op) ? set.get(0) : readKey(body, body.remaining());
            if (!Protocol.isValidLease(leaseSeconds)) {
                throw new BadField(BAD_LEASE);
            }
            return new Acquire(connection, id, waitSeconds, leaseSeconds, key, set);
        }
        long token = body.getLong();
        List<LockKey> set = hasList(op) ? readList(body) : List.of();
        LockKey key = hasList(op) ? set.get(0) : readKey(body, body.remaining());
        if (token == 0) {
            throw new BadField(BAD_TOKEN);
        }
        return new Command.Release(connection, id, token, key, set);
    }

    private static boolean isAcquire(byte op) {
        return op == 'A' || op == 'S';
    }

    private static boolean hasList(byte op) {
        return op == 'S' || op == 'G';
    }

    private static List<LockKey> readList(ByteBuffer body) throws BadField {
        int count = readCount(body);
        if (count == 0 || count > MAX_KEYS_PER_LIST) {
            throw new BadField(BAD_KEY_LIST);
        }
        List<LockKey> keys = new ArrayList<>(count);
        while (keys.size() < count) {
            keys.add(readKey(body, readCount(body)));
        }
        if (body.hasRemaining()) {
            throw new BadField(BAD_KEY_LIST);
        }
        return keys;
    }

    /** A count of keys or of bytes: at least that many bytes must follow it. */
    private static int readCount(ByteBuffer body) throws BadField {
        int count = body.hasRemaining() ? Byte.toUnsignedInt(body.get()) : Integer.MAX_VALUE;
        if (count > body.remaining()) {
            throw new BadField(BAD_KEY_LIST);
        }
        return count;
    }

    private static LockKey readKey(ByteBuffer body, int length) throws BadField {
        LockKey key = LockKey.read(body, body.position(), length);
        if (key == null) {
            throw new BadField(BAD_KEY);
        }
        body.position(body.position() + length);
        return key;
    }
}
