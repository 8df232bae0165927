package org.example;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.*;

import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;

/** Gives 1 to n for each row, and the count of rows when it is closed. */
public class CountTo extends GenericUDTF {
    private transient PrimitiveObjectInspector limit;
    private long rows;

    @Override
    public StructObjectInspector initialize(ObjectInspector[] arguments) {
        limit = (PrimitiveObjectInspector)arguments[0];
        return ObjectInspectorFactory.getStandardStructObjectInspector(
            List.of("step", "label"), List.of(javaLongObjectInspector, javaStringObjectInspector));
    }

    @Override
    public void process(Object[] row) throws HiveException {
        rows++;
        long last = row[0] == null ? 0 : PrimitiveObjectInspectorUtils.getLong(row[0], limit);
        for (long step = 1; step <= last; step++) {
            forward(new Object[] {step, "of " + last});
        }
    }

    @Override
    public void close() throws HiveException {
        forward(new Object[] {rows, "rows"});
    }
}
