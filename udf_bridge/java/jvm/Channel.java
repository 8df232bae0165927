package hivelite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.ReentrantLock;

/** Requests in, and replies out, in the frames of protocol.h. */
final class Channel implements Closeable {
    private static final byte LAST = 0;
    private static final byte MORE = 1;
    private static final byte FAILURE = 2;
    private static final int HEADER_SIZE = Integer.BYTES + 1;
    private static final int FRAME_SIZE = 128 << 10;
    private static final int FIRST_CAPACITY = 4 << 10;

    private final SocketChannel socket;
    private final ReentrantLock sending = new ReentrantLock();
    private ByteBuffer request = allocate(FIRST_CAPACITY);
    private ByteBuffer reply = allocate(FIRST_CAPACITY).position(HEADER_SIZE);

    Channel(SocketChannel socket) { this.socket = socket; }

    private static ByteBuffer allocate(long size) {
        return ByteBuffer.allocate((int)Math.min(size, Integer.MAX_VALUE - 8))
            .order(ByteOrder.nativeOrder());
    }

    static String takeText(ByteBuffer bytes) {
        byte[] text = new byte[bytes.getInt()];
        bytes.get(text);
        return new String(text, UTF_8);
    }

    /** The next request, or null if the engine has hung up. */
    ByteBuffer receive() throws IOException {
        if (!fill(Integer.BYTES) || !fill(request.getInt())) {
            return null;
        }
        return request;
    }

    private boolean fill(int size) throws IOException {
        request = size <= request.capacity() ? request : allocate(2L * size);
        request.clear().limit(size);
        while (request.hasRemaining()) {
            if (socket.read(request) < 0) {
                return false;
            }
        }
        request.flip();
        return true;
    }

    /** The reply, with room for that many more bytes. */
    ByteBuffer room(int size) {
        if (size > reply.remaining()) {
            reply = allocate(2 * ((long)reply.position() + size)).put(reply.flip());
        }
        return reply;
    }

    void putByte(int value) { room(1).put((byte)value); }

    void putCount(int count) { room(Integer.BYTES).putInt(count); }

    void putBytes(byte[] bytes, int length) {
        room(Integer.BYTES + length).putInt(length).put(bytes, 0, length);
    }

    void putText(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        putBytes(bytes, bytes.length);
    }

    /** Call it before each value of a long reply. It throws once the engine has hung up. */
    void pause() {
        if (reply.position() >= FRAME_SIZE || !socket.isOpen()) {
            send(MORE);
        }
    }

    void finish() { send(LAST); }

    /** Replaces what has not been sent. */
    void fail(String message) {
        byte[] bytes = message.getBytes(UTF_8);
        reply.position(HEADER_SIZE);
        room(bytes.length).put(bytes);
        send(FAILURE);
    }

    private void send(byte status) {
        reply.putInt(0, reply.position() - Integer.BYTES).put(Integer.BYTES, status).flip();
        Thread.interrupted(); // A function may leave this set, which would close the socket.
        sending.lock();
        try {
            while (reply.hasRemaining()) {
                socket.write(reply);
            }
        } catch (IOException hungUp) {
            throw new UncheckedIOException(hungUp);
        } finally {
            sending.unlock();
            reply.clear().position(HEADER_SIZE);
        }
    }

    /** For another thread: sends an empty frame, to learn whether the engine is still there. */
    boolean isHeard() {
        if (!sending.tryLock()) {
            return true;
        }
        try {
            socket.write(allocate(Integer.BYTES));
            return true;
        } catch (IOException hungUp) {
            close();
            return false;
        } finally {
            sending.unlock();
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Nothing is left to send.
        }
    }
}
