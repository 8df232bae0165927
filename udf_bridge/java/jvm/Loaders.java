package hivelite;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/**
 * Class loaders for users' jars. A Hive task has its JVM to itself, so many UDFs keep unguarded
 * state in static fields. Here two engine threads never share a loader at the same time.
 */
final class Loaders {
    private static final int MAX_IDLE = 8 + Runtime.getRuntime().availableProcessors();
    /** The one that was last released comes first, since its code is the most compiled. */
    private static final LinkedList<Lease> LEASES = new LinkedList<>();

    private Loaders() {}

    static final class Lease {
        final URLClassLoader loader;
        private final List<Object> version;
        private int thread;
        private int users;

        private Lease(List<Object> version, URL[] urls) {
            this.version = version;
            loader = new URLClassLoader(urls, Main.class.getClassLoader());
        }
    }

    static synchronized Lease lease(List<String> jars, int thread) throws MalformedURLException {
        List<Object> version = new ArrayList<>();
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            File jar = new File(jars.get(i));
            urls[i] = jar.toURI().toURL();
            version.addAll(List.of(jar, jar.length(), jar.lastModified()));
        }
        Lease chosen = null;
        for (Lease lease : LEASES) {
            boolean fits = lease.users == 0 ? chosen == null : lease.thread == thread;
            chosen = fits && lease.version.equals(version) ? lease : chosen;
        }
        if (chosen == null) {
            chosen = new Lease(version, urls);
            LEASES.add(chosen);
        }
        chosen.thread = thread;
        chosen.users++;
        return chosen;
    }

    static synchronized void release(Lease released) {
        released.users--;
        LEASES.remove(released);
        LEASES.addFirst(released);
        int idle = 0;
        for (var leases = LEASES.iterator(); leases.hasNext();) {
            Lease lease = leases.next();
            if (lease.users == 0 && ++idle > MAX_IDLE) {
                leases.remove();
                close(lease.loader);
            }
        }
    }

    private static void close(URLClassLoader loader) {
        try {
            loader.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
