package hivelite;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.LoggerFactory;

/** The JVM that runs Java UDFs. Its standard input is a listening socket, made by its parent. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        ServerSocketChannel listener = (ServerSocketChannel)System.inheritedChannel();
        SocketChannel lifeline = listener.accept();
        new Thread(() -> holdOn(lifeline), "hivelite-lifeline").start();
        startLoggingQuietly();
        ExecutorService threads = Executors.newCachedThreadPool();
        while (true) {
            threads.execute(new Conversation(new Channel(listener.accept())));
        }
    }

    /** Echoes what the parent sends, to show that it is alive, and ends when the parent does. */
    private static void holdOn(SocketChannel lifeline) {
        ByteBuffer echo = ByteBuffer.allocate(1);
        try {
            while (lifeline.read(echo.clear()) > 0) {
                lifeline.write(echo.flip());
            }
        } catch (IOException gone) {
            // That is the parent's end too.
        }
        System.exit(0);
    }

    /** SLF4J complains if it has no binding, or several. */
    private static void startLoggingQuietly() {
        PrintStream errors = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        LoggerFactory.getILoggerFactory();
        System.setErr(errors);
    }
}
