package hivelite;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;

final class TableFunction extends Function {
    private final GenericUDTF function;
    private boolean isClosed;

    TableFunction(GenericUDTF function, Arguments arguments) throws Exception {
        super(arguments);
        this.function = function;
        List<String> names = new ArrayList<>();
        for (int i = 0; i < arguments.inspectors.length; i++) {
            names.add("_col" + i);
        }
        arguments.configure(function, GenericUDTF.class, function::configure);
        returns(function.initialize(ObjectInspectorFactory.getStandardStructObjectInspector(
            names, List.of(arguments.inspectors))));
    }

    @Override
    void answer(byte kind, ByteBuffer request, Channel reply) throws HiveException {
        function.setCollector(row -> {
            reply.pause();
            reply.putByte(1);
            writer.writeNullable(row, reply);
        });
        if (kind == 'f') {
            isClosed = true;
            function.close();
            reply.putByte(0);
            return;
        }
        for (int count = request.getInt(); count > 0; count--) {
            reply.pause();
            function.process(arguments.readRow(request));
            reply.putByte(0);
        }
    }

    /** After a LIMIT or an error, nobody wants its last rows. */
    @Override
    void close() throws HiveException {
        if (!isClosed) {
            function.setCollector(row -> {});
            function.close();
        }
    }
}
