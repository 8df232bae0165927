package org.example;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Functions that show how they are being run. */
public class Probes {
    public static String greet(String name, int times) { return ("hello " + name).repeat(times); }

    public static class Identity extends GenericUDF {
        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            return arguments[0];
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            return arguments[0].get();
        }

        @Override
        public String getDisplayString(String[] children) {
            return "identity";
        }
    }

    @UDFType(deterministic = false, stateful = true)
    public static class Sequence extends UDF {
        private long last;

        public long evaluate() { return ++last; }
    }

    /** Right only if no other thread shares its class. */
    public static class Unguarded extends UDF {
        private static final StringBuilder SHARED = new StringBuilder();

        public String evaluate(String text) {
            SHARED.setLength(0);
            SHARED.append(text);
            Thread.yield();
            return SHARED.toString();
        }
    }

    /** Reads the setting probe.path, and writes that file when it is closed. */
    public static class Configured extends GenericUDF {
        private String path;

        @Override
        public void configure(MapredContext context) {
            path = context.getJobConf().get("probe.path");
        }

        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            return javaStringObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) {
            return path;
        }

        @Override
        public void close() throws IOException {
            Files.writeString(Path.of(path), "closed");
        }

        @Override
        public String getDisplayString(String[] children) {
            return "configured";
        }
    }

    @UDFType(deterministic = false)
    public static class Act extends UDF {
        public long evaluate(String action, String path) throws IOException {
            switch (action) {
            case "throw" -> throw new IllegalStateException("asked", new IOException("root"));
            case "exit" -> System.exit(3);
            case "print" -> System.out.println("printed by Java");
            case "sleep" -> {
                Files.writeString(Path.of(path), "asleep");
                try {
                    Thread.sleep(600_000);
                } catch (InterruptedException woken) {
                    Files.writeString(Path.of(path), "interrupted");
                }
            }
            default -> {
            }
            }
            return ProcessHandle.current().pid();
        }
    }
}
