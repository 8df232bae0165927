package hivelite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Answers the requests of protocol.h for one of the engine's threads. */
final class Conversation implements Runnable {
    private static final long WATCH_MILLISECONDS = 200;
    private static final ScheduledThreadPoolExecutor WATCHER = new ScheduledThreadPoolExecutor(2);

    private final Channel channel;
    private Loaders.Lease lease;
    private Function function;
    /** Set while a request is being answered. */
    private Thread worker;

    Conversation(Channel channel) { this.channel = channel; }

    @Override
    public void run() {
        Future<?> watch = WATCHER.scheduleWithFixedDelay(this::interruptIfAbandoned,
                                                         WATCH_MILLISECONDS, WATCH_MILLISECONDS,
                                                         TimeUnit.MILLISECONDS);
        try (channel) {
            for (ByteBuffer request; (request = channel.receive()) != null;) {
                answerOrFail(request);
            }
        } catch (IOException | UncheckedIOException hungUp) {
            // The statement was cancelled, or needs no more rows.
        } finally {
            watch.cancel(false);
            end();
        }
    }

    private synchronized void interruptIfAbandoned() {
        if (worker != null && !channel.isHeard()) {
            worker.interrupt();
        }
    }

    private synchronized void setWorker(Thread thread) { worker = thread; }

    private void answerOrFail(ByteBuffer request) {
        Throwable failure = null;
        byte kind = request.get();
        setWorker(kind == 'c' ? null : Thread.currentThread()); // Any frame would end that wait.
        try {
            answer(kind, request);
        } catch (Throwable thrown) { // A missing class or a stack overflow is the user's too.
            failure = thrown;
        }
        setWorker(null);
        if (failure == null) {
            channel.finish();
        } else {
            channel.fail(Failures.describe(failure));
        }
    }

    private void answer(byte kind, ByteBuffer request) throws Exception {
        switch (kind) {
        case 'd' -> load(request).describe(channel);
        case 'o' -> {
            function = load(request).open(new Arguments(request));
            channel.putText(Writers.typeName(function.result));
        }
        case 'x' -> {
            function = null;
            end();
        }
        case 'c' -> end();
        default -> function.answer(kind, request, channel);
        }
    }

    private Definition load(ByteBuffer request) throws Exception {
        String name = Channel.takeText(request);
        String className = Channel.takeText(request);
        List<String> jars = new ArrayList<>();
        for (int count = request.getInt(); count > 0; count--) {
            jars.add(Channel.takeText(request));
        }
        lease = Loaders.lease(jars, request.getInt());
        Thread.currentThread().setContextClassLoader(lease.loader);
        return new Definition(name, Class.forName(className, true, lease.loader));
    }

    private void end() {
        try {
            if (function != null) {
                function.close();
            }
        } catch (Exception | LinkageError failure) {
            System.err.println("hivelite: close() threw " + Failures.describe(failure));
        } finally {
            function = null;
            Thread.currentThread().setContextClassLoader(Main.class.getClassLoader());
            if (lease != null) {
                Loaders.release(lease);
                lease = null;
            }
        }
    }
}
