package hivelite;

import java.lang.reflect.Constructor;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.WindowFunctionDescription;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/** A class that CREATE FUNCTION has named, and which of Hive's kinds of function it is. */
@SuppressWarnings("deprecation") // Hive deprecates the kinds that most jars hold.
record Definition(String name, Class<?> type) {
    /** In the order of HlJavaKind. */
    private enum Kind { SCALAR, AGGREGATE, TABLE }

    /** The flags of hivelite_udf.h. */
    private static final int DETERMINISTIC = 1;
    private static final int CALLING_THREAD = 4;

    private boolean is(Class<?> base) { return base.isAssignableFrom(type); }

    private Kind kind() {
        if (is(UDF.class) || is(GenericUDF.class)) {
            return Kind.SCALAR;
        }
        if (is(UDAF.class) || is(GenericUDAFResolver.class)) {
            var window = type.getAnnotation(WindowFunctionDescription.class);
            if (window != null && window.pivotResult()) {
                throw new UnsupportedOperationException(
                    type.getName() +
                    " is a ranking function (pivotResult), which hivelite cannot run in Java");
            }
            return Kind.AGGREGATE;
        }
        if (is(GenericUDTF.class)) {
            return Kind.TABLE;
        }
        throw new IllegalArgumentException(
            type.getName() +
            " is not a UDF, GenericUDF, UDAF, GenericUDAFResolver or GenericUDTF");
    }

    private int flags() {
        UDFType declared = type.getAnnotation(UDFType.class);
        if (declared != null && declared.stateful()) {
            return CALLING_THREAD;
        }
        return declared == null || declared.deterministic() ? DETERMINISTIC : 0;
    }

    void describe(Channel reply) {
        Description description = type.getAnnotation(Description.class);
        reply.putByte(kind().ordinal());
        reply.putByte(flags());
        String summary = description == null ? ""
                                             : description.value() + "\f" + description.extended();
        reply.putText(summary.replace("_FUNC_", name));
    }

    Function open(Arguments arguments) throws Exception {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object made = constructor.newInstance();
        return switch (kind()) {
            case SCALAR ->
                new ScalarFunction(made instanceof UDF plain ? new PlainUdf(plain)
                                                             : (GenericUDF)made,
                                   arguments, flags() == DETERMINISTIC);
            case AGGREGATE ->
                new AggregateFunction(made instanceof UDAF plain ? new GenericUDAFBridge(plain)
                                                                 : (GenericUDAFResolver)made,
                                      arguments);
            case TABLE -> new TableFunction((GenericUDTF)made, arguments);
        };
    }
}
