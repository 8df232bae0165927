package hivelite;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.io.BinaryComparable;

/** From any object that Hive can inspect to the values of values.h. */
final class Writers {
    interface Writer {
        void write(Object value, Channel out);

        default void writeNullable(Object value, Channel out) {
            out.putByte(value == null ? 0 : 1);
            if (value != null) {
                write(value, out);
            }
        }
    }

    private Writers() {}

    /** As Hive's own, but with field names quoted, since a function may choose any. */
    static String typeName(ObjectInspector type) {
        StringJoiner children = new StringJoiner(",", "<", ">");
        if (type instanceof ListObjectInspector list) {
            return "array" + children.add(typeName(list.getListElementObjectInspector()));
        }
        if (type instanceof MapObjectInspector map) {
            children.add(typeName(map.getMapKeyObjectInspector()));
            return "map" + children.add(typeName(map.getMapValueObjectInspector()));
        }
        if (type instanceof StructObjectInspector struct) {
            for (StructField field : struct.getAllStructFieldRefs()) {
                children.add("`" + field.getFieldName().replace("`", "``") +
                             "`:" + typeName(field.getFieldObjectInspector()));
            }
            return "struct" + children;
        }
        return type.getTypeName();
    }

    static Writer of(ObjectInspector type) {
        return switch (type.getCategory()) {
            case PRIMITIVE -> primitive((PrimitiveObjectInspector)type);
            case LIST -> list((ListObjectInspector)type);
            case MAP -> map((MapObjectInspector)type);
            case STRUCT -> struct((StructObjectInspector)type);
            case UNION -> union((UnionObjectInspector)type);
        };
    }

    private static Writer primitive(PrimitiveObjectInspector type) {
        return switch (type.getPrimitiveCategory()) {
            case VOID ->
                new Writer() {
                    @Override
                    public void write(Object value, Channel out) {}

                    @Override
                    public void writeNullable(Object value, Channel out) {
                        out.putByte(0);
                    }
                };
            case BOOLEAN ->
                (value, out) -> out.putByte(((BooleanObjectInspector)type).get(value) ? 1 : 0);
            case BYTE, SHORT, INT, LONG ->
                (value, out)
                    -> out.room(Long.BYTES)
                           .putLong(PrimitiveObjectInspectorUtils.getLong(value, type));
            case FLOAT ->
                (value,
                 out) -> out.room(Double.BYTES).putDouble(((FloatObjectInspector)type).get(value));
            case DOUBLE ->
                (value,
                 out) -> out.room(Double.BYTES).putDouble(((DoubleObjectInspector)type).get(value));
            case STRING, BINARY -> bytes(type);
            default ->
                (value, out) -> {
                    // A decimal that does not fit its type inspects as null, and no text casts to
                    // NULL.
                    Object inspected = type.getPrimitiveJavaObject(value);
                    out.putText(inspected == null ? "" : inspected.toString());
                };
        };
    }

    private static Writer bytes(PrimitiveObjectInspector type) {
        if (type instanceof StringObjectInspector string && !type.preferWritable()) {
            return (value, out) -> out.putText(string.getPrimitiveJavaObject(value));
        }
        return (value, out) -> {
            BinaryComparable bytes = (BinaryComparable)type.getPrimitiveWritableObject(value);
            out.putBytes(bytes.getBytes(), bytes.getLength());
        };
    }

    private static Writer list(ListObjectInspector type) {
        Writer element = of(type.getListElementObjectInspector());
        return (value, out) -> {
            List<?> list = type.getList(value);
            out.putCount(list.size());
            for (Object one : list) {
                element.writeNullable(one, out);
            }
        };
    }

    private static Writer map(MapObjectInspector type) {
        Writer keys = of(type.getMapKeyObjectInspector());
        Writer values = of(type.getMapValueObjectInspector());
        return (value, out) -> {
            Map<?, ?> map = type.getMap(value);
            out.putCount(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                keys.writeNullable(entry.getKey(), out);
                values.writeNullable(entry.getValue(), out);
            }
        };
    }

    private static Writer struct(StructObjectInspector type) {
        List<? extends StructField> fields = type.getAllStructFieldRefs();
        List<Writer> writers =
            fields.stream().map(field -> of(field.getFieldObjectInspector())).toList();
        return (value, out) -> {
            for (int i = 0; i < fields.size(); i++) {
                writers.get(i).writeNullable(type.getStructFieldData(value, fields.get(i)), out);
            }
        };
    }

    private static Writer union(UnionObjectInspector type) {
        List<Writer> choices = type.getObjectInspectors().stream().map(Writers::of).toList();
        return (value, out) -> {
            byte tag = type.getTag(value);
            out.putByte(tag);
            choices.get(tag).writeNullable(type.getField(value), out);
        };
    }
}
