package org.example;

import static org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory.*;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;

public class SplitName extends GenericUDF {
    private transient StringObjectInspector name;

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
        if (arguments.length != 1 || !(arguments[0] instanceof StringObjectInspector)) {
            throw new UDFArgumentException("split_name takes one string");
        }
        name = (StringObjectInspector)arguments[0];
        return ObjectInspectorFactory.getStandardStructObjectInspector(
            List.of("first", "others", "length"),
            List.of(
                javaStringObjectInspector,
                ObjectInspectorFactory.getStandardListObjectInspector(javaStringObjectInspector),
                javaIntObjectInspector));
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
        String whole = name.getPrimitiveJavaObject(arguments[0].get());
        if (whole == null) {
            return null;
        }
        List<String> words = Arrays.asList(whole.split(" "));
        return new Object[] {words.get(0), words.subList(1, words.size()), whole.length()};
    }

    @Override
    public String getDisplayString(String[] children) {
        return getStandardDisplayString("split_name", children);
    }
}
