package hivelite;

import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFHex;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Loads the classes that functions commonly need, so that the JVM can archive them. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws HiveException {
        ObjectInspector text = PrimitiveObjectInspectorFactory.writableStringObjectInspector;
        Readers.of(text);
        Writers.of(new PlainUdf(new UDFHex()).initialize(new ObjectInspector[] {text}));
        FunctionRegistry.getFunctionNames(); // An old-style UDAF is called through it.
    }
}
