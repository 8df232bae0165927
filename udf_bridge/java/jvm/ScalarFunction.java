package hivelite;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;

final class ScalarFunction extends Function {
    private record Argument(Object[] row, int index) implements DeferredObject {
        @Override
        public void prepare(int version) {}

        @Override
        public Object get() {
            return row[index];
        }
    }

    private final GenericUDF function;
    private final DeferredObject[] deferred;
    /** Hive never evaluates a function that has declared its value. */
    private final ConstantObjectInspector constant;

    ScalarFunction(GenericUDF function, Arguments arguments, boolean isDeterministic)
        throws Exception {
        super(arguments);
        this.function = function;
        deferred = new DeferredObject[arguments.values.length];
        for (int i = 0; i < deferred.length; i++) {
            deferred[i] = new Argument(arguments.values, i);
        }
        arguments.configure(function, GenericUDF.class, function::configure);
        returns(function.initialize(arguments.inspectors));
        constant = isDeterministic && result instanceof ConstantObjectInspector known ? known
                                                                                      : null;
    }

    @Override
    void answer(byte kind, ByteBuffer request, Channel reply) throws HiveException {
        for (int count = request.getInt(); count > 0; count--) {
            reply.pause();
            arguments.readRow(request);
            writer.writeNullable(constant == null ? function.evaluate(deferred)
                                                  : constant.getWritableConstantValue(),
                                 reply);
        }
    }

    @Override
    void close() throws IOException {
        function.close();
    }
}
