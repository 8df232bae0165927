package hivelite;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.mapred.JobConf;

/** What a function is called with: the session's settings, and one row at a time. */
final class Arguments {
    final boolean isWindowed;
    final ObjectInspector[] inspectors;
    /** The current row. As in Hive, the next row reuses its objects. */
    final Object[] values;
    private final Object[] constants;
    /** Null for a constant. */
    private final Readers.Reader[] readers;
    private final Map<String, String> settings = new LinkedHashMap<>();

    Arguments(ByteBuffer request) {
        isWindowed = request.get() != 0;
        while (request.get() != 0) {
            settings.put(Channel.takeText(request), Channel.takeText(request));
        }
        int count = request.getInt();
        inspectors = new ObjectInspector[count];
        values = new Object[count];
        constants = new Object[count];
        readers = new Readers.Reader[count];
        for (int i = 0; i < count; i++) {
            ObjectInspector inspector =
                TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
                    TypeInfoUtils.getTypeInfoFromTypeString(Channel.takeText(request)));
            Readers.Reader reader = Readers.of(inspector);
            if (request.get() == 0) {
                readers[i] = reader;
            } else {
                constants[i] = reader.readNullable(request);
            }
            boolean showsConstant = readers[i] == null &&
                                    ObjectInspectorUtils.supportsConstantObjectInspector(inspector);
            inspectors[i] = showsConstant ? ObjectInspectorUtils.getConstantObjectInspector(
                                                inspector, constants[i])
                                          : inspector;
        }
    }

    Object[] readRow(ByteBuffer request) {
        for (int i = 0; i < values.length; i++) {
            values[i] = readers[i] == null ? constants[i] : readers[i].readNullable(request);
        }
        return values;
    }

    /** A JobConf is slow to make, so only a function that overrides configure() gets one. */
    void configure(Object function, Class<?> base, Consumer<MapredContext> configure)
        throws NoSuchMethodException {
        if (function.getClass().getMethod("configure", MapredContext.class).getDeclaringClass() !=
            base) {
            JobConf job = new JobConf();
            settings.forEach(job::set);
            configure.accept(MapredContext.init(true, job));
        }
    }
}
