package hivelite;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;

/** From the values of values.h to Hive's standard writable objects. */
final class Readers {
    interface Reader {
        Object read(ByteBuffer in);

        default Object readNullable(ByteBuffer in) { return in.get() == 0 ? null : read(in); }
    }

    private Readers() {}

    /** A primitive's reader returns the same object each time. */
    static Reader of(ObjectInspector type) {
        return switch (type.getCategory()) {
            case PRIMITIVE -> primitive((PrimitiveObjectInspector)type);
            case LIST -> list((ListObjectInspector)type);
            case MAP -> map((MapObjectInspector)type);
            case STRUCT -> struct((StructObjectInspector)type);
            case UNION -> union((UnionObjectInspector)type);
        };
    }

    private static Reader child(ObjectInspector type) {
        Reader reader = of(type);
        return type instanceof PrimitiveObjectInspector reused ? in
            -> reused.copyObject(reader.read(in))
                                                               : reader;
    }

    private static Reader primitive(PrimitiveObjectInspector type) {
        if (type instanceof SettableBooleanObjectInspector setter) {
            Object value = setter.create(false);
            return in -> setter.set(value, in.get() != 0);
        }
        if (type instanceof SettableByteObjectInspector setter) {
            Object value = setter.create((byte)0);
            return in -> setter.set(value, (byte)in.getLong());
        }
        if (type instanceof SettableShortObjectInspector setter) {
            Object value = setter.create((short)0);
            return in -> setter.set(value, (short)in.getLong());
        }
        if (type instanceof SettableIntObjectInspector setter) {
            Object value = setter.create(0);
            return in -> setter.set(value, (int)in.getLong());
        }
        if (type instanceof SettableLongObjectInspector setter) {
            Object value = setter.create(0);
            return in -> setter.set(value, in.getLong());
        }
        if (type instanceof SettableFloatObjectInspector setter) {
            Object value = setter.create(0);
            return in -> setter.set(value, (float)in.getDouble());
        }
        if (type instanceof SettableDoubleObjectInspector setter) {
            Object value = setter.create(0);
            return in -> setter.set(value, in.getDouble());
        }
        if (type instanceof BinaryObjectInspector) {
            return in -> {
                byte[] bytes = new byte[in.getInt()];
                in.get(bytes);
                return new BytesWritable(bytes);
            };
        }
        if (type instanceof VoidObjectInspector) {
            return in -> null;
        }
        Text text = new Text();
        Reader string = in -> {
            int length = in.getInt();
            text.set(in.array(), in.position(), length);
            in.position(in.position() + length);
            return text;
        };
        if (type instanceof StringObjectInspector) {
            return string;
        }
        var parser = ObjectInspectorConverters.getConverter(
            PrimitiveObjectInspectorFactory.writableStringObjectInspector, type);
        return in -> parser.convert(string.read(in));
    }

    private static Reader list(ListObjectInspector type) {
        Reader element = child(type.getListElementObjectInspector());
        return in -> {
            int length = in.getInt();
            List<Object> list = new ArrayList<>(length);
            for (int i = 0; i < length; i++) {
                list.add(element.readNullable(in));
            }
            return list;
        };
    }

    private static Reader map(MapObjectInspector type) {
        Reader key = child(type.getMapKeyObjectInspector());
        Reader value = child(type.getMapValueObjectInspector());
        return in -> {
            Map<Object, Object> map = new LinkedHashMap<>();
            for (int count = in.getInt(); count > 0; count--) {
                map.put(key.readNullable(in), value.readNullable(in));
            }
            return map;
        };
    }

    private static Reader struct(StructObjectInspector type) {
        List<Reader> fields = new ArrayList<>();
        for (StructField field : type.getAllStructFieldRefs()) {
            fields.add(child(field.getFieldObjectInspector()));
        }
        return in -> {
            List<Object> struct = new ArrayList<>(fields.size());
            for (Reader field : fields) {
                struct.add(field.readNullable(in));
            }
            return struct;
        };
    }

    private static Reader union(UnionObjectInspector type) {
        List<Reader> choices = type.getObjectInspectors().stream().map(Readers::child).toList();
        return in -> {
            byte tag = in.get();
            return new StandardUnionObjectInspector.StandardUnion(
                tag, choices.get(tag).readNullable(in));
        };
    }
}
