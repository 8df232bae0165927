package hivelite;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;

/**
 * Runs an aggregate in the modes that Hive would, since many work in no others: as one mapper and
 * one reducer, or for a window in a single step.
 */
@SuppressWarnings("deprecation")
final class AggregateFunction extends Function {
    private final Map<Long, GenericUDAFEvaluator.AggregationBuffer> groups = new HashMap<>();
    private final GenericUDAFEvaluator mapper;
    /** Null for a window. */
    private final GenericUDAFEvaluator reducer;
    private final ObjectInspector partial;

    AggregateFunction(GenericUDAFResolver resolver, Arguments arguments) throws Exception {
        super(arguments);
        mapper = evaluator(resolver);
        partial =
            mapper.init(arguments.isWindowed ? Mode.COMPLETE : Mode.PARTIAL1, arguments.inspectors);
        reducer = arguments.isWindowed ? null : evaluator(resolver);
        returns(reducer == null
                    ? partial
                    : reducer.init(
                          Mode.FINAL,
                          new ObjectInspector[] {ObjectInspectorUtils.getStandardObjectInspector(
                              partial, ObjectInspectorCopyOption.WRITABLE)}));
    }

    private GenericUDAFEvaluator evaluator(GenericUDAFResolver resolver) throws Exception {
        var call = new SimpleGenericUDAFParameterInfo(arguments.inspectors, arguments.isWindowed,
                                                      false, false);
        GenericUDAFEvaluator evaluator = resolver instanceof GenericUDAFResolver2 newer
                                             ? newer.getEvaluator(call)
                                             : resolver.getEvaluator(call.getParameters());
        arguments.configure(evaluator, GenericUDAFEvaluator.class, evaluator::configure);
        return evaluator;
    }

    private GenericUDAFEvaluator.AggregationBuffer readGroup(ByteBuffer request)
        throws HiveException {
        Long address = request.getLong();
        if (request.get() == 0) {
            groups.put(address, mapper.getNewAggregationBuffer());
        }
        return groups.get(address);
    }

    private Object terminate(GenericUDAFEvaluator.AggregationBuffer group) throws HiveException {
        Object value = mapper.evaluate(group);
        if (reducer == null) {
            return value;
        }
        var merged = reducer.getNewAggregationBuffer();
        reducer.aggregate(merged, new Object[] {ObjectInspectorUtils.copyToStandardObject(
                                      value, partial, ObjectInspectorCopyOption.WRITABLE)});
        return reducer.evaluate(merged);
    }

    @Override
    void answer(byte kind, ByteBuffer request, Channel reply) throws HiveException {
        for (int count = request.getInt(); count > 0; count--) {
            reply.pause();
            if (kind == 'i') {
                mapper.aggregate(readGroup(request), arguments.readRow(request));
            } else {
                writer.writeNullable(terminate(readGroup(request)), reply);
            }
        }
    }

    @Override
    void close() throws IOException {
        mapper.close();
        if (reducer != null) {
            reducer.close();
        }
    }
}
