package hivelite;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUtils.ConversionHelper;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory.ObjectInspectorOptions;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * A UDF as a GenericUDF, on Hive's resolver and conversions. Hive's own GenericUDFBridge would
 * first register all of Hive's built-ins, which takes longer than starting the JVM.
 */
@SuppressWarnings("deprecation")
final class PlainUdf extends GenericUDF {
    private final UDF function;
    private Method method;
    private ConversionHelper conversions;
    private Object[] values;

    PlainUdf(UDF function) { this.function = function; }

    @Override
    public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
        List<TypeInfo> types = new ArrayList<>();
        for (ObjectInspector argument : arguments) {
            types.add(TypeInfoUtils.getTypeInfoFromObjectInspector(argument));
        }
        method = function.getResolver().getEvalMethod(types);
        method.setAccessible(true);
        conversions = new ConversionHelper(method, arguments);
        values = new Object[arguments.length];
        return ObjectInspectorFactory.getReflectionObjectInspector(method.getGenericReturnType(),
                                                                   ObjectInspectorOptions.JAVA);
    }

    @Override
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
        for (int i = 0; i < values.length; i++) {
            values[i] = arguments[i].get();
        }
        try {
            return method.invoke(function, conversions.convertIfNecessary(values));
        } catch (ReflectiveOperationException | IllegalArgumentException failure) {
            throw new HiveException("Unable to execute method " + method, failure);
        }
    }

    @Override
    public String getDisplayString(String[] children) {
        return getStandardDisplayString(function.getClass().getName(), children);
    }
}
