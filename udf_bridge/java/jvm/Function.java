package hivelite;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** One instance of a user's function, initialized for its arguments. */
abstract class Function {
    final Arguments arguments;
    ObjectInspector result;
    Writers.Writer writer;

    Function(Arguments arguments) { this.arguments = arguments; }

    final void returns(ObjectInspector inspector) {
        if (inspector == null) {
            throw new IllegalStateException("it was initialized, but gave no ObjectInspector");
        }
        result = inspector;
        writer = Writers.of(inspector);
    }

    abstract void answer(byte kind, ByteBuffer request, Channel reply) throws HiveException;

    abstract void close() throws IOException, HiveException;
}
