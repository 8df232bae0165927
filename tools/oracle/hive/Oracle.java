import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.io.SessionStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessor;
import org.apache.hadoop.hive.ql.processors.CommandProcessorFactory;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.serde2.FetchFormatter;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.lazy.LazyUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;

/** One Hive session. Each line read is a statement, and each line written its answer, in JSON. */
public final class Oracle {
    public static void main(String[] arguments) throws Exception {
        PrintStream answers = System.out;
        System.setOut(System.err);
        SessionState session = SessionState.start(new HiveConf(SessionState.class));
        session.err = session.info = new SessionStream(System.err);

        ObjectMapper json = new ObjectMapper();
        BufferedReader statements = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = statements.readLine()) != null;) {
            answers.println(
                json.writeValueAsString(answer(session, json.readValue(line, String.class))));
        }
        Runtime.getRuntime().halt(0); // Tez's threads would keep the process alive.
    }

    private static Map<String, Object> answer(SessionState session, String sql) {
        String[] words = sql.strip().split("\\s+");
        if (sql.strip().equalsIgnoreCase("RESET")) {
            // Hive's own RESET keeps a setting that has no default, such as hive.mapred.mode.
            session.getOverriddenConfigurations().keySet().forEach(session.getConf()::unset);
        }
        try (CommandProcessor processor = CommandProcessorFactory.get(words, session.getConf())) {
            return processor instanceof IDriver driver
                ? query(driver, sql)
                : command(session, processor, sql.strip().substring(words[0].length()).strip());
        } catch (Throwable error) {
            error.printStackTrace();
            return Map.of("error", ExceptionUtils.getRootCauseMessage(error));
        }
    }

    private static Map<String, Object> query(IDriver driver, String sql) throws Exception {
        driver.run(sql);
        if (driver.getFetchTask() == null) {
            return Map.of();
        }
        List<?> columns = driver.getSchema()
                              .getFieldSchemas()
                              .stream()
                              .map(field -> List.of(field.getName(), field.getType()))
                              .toList();
        List<Object> rows = new ArrayList<>();
        for (List<Object> some = new ArrayList<>(); driver.getResults(some); some.clear()) {
            rows.addAll(some);
        }
        return Map.of("columns", columns, "rows", rows);
    }

    /** SET, ADD, DFS and the like, which print their results. */
    private static Map<String, Object> command(SessionState session, CommandProcessor processor,
                                               String rest) throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        session.out = new SessionStream(printed);
        processor.run(rest);
        List<?> rows = printed.toString(UTF_8).lines().map(List::of).toList();
        return rows.isEmpty()
            ? Map.of()
            : Map.of("columns", List.of(List.of("result", "string")), "rows", rows);
    }

    /** Prints values as Hive's command line does, but keeps them apart and NULL distinct. */
    public static final class Cells implements FetchFormatter<List<String>> {
        @Override
        public void initialize(Configuration configuration, Properties properties) {}

        @Override
        public void close() {}

        @Override
        public List<String> convert(Object row, ObjectInspector inspector) throws IOException {
            StructObjectInspector struct = (StructObjectInspector)inspector;
            List<String> cells = new ArrayList<>();
            for (StructField field : struct.getAllStructFieldRefs()) {
                Object value = struct.getStructFieldData(row, field);
                cells.add(value == null ? null : print(value, field.getFieldObjectInspector()));
            }
            return cells;
        }

        private static String print(Object value, ObjectInspector inspector) throws IOException {
            if (inspector instanceof PrimitiveObjectInspector primitive &&
                !(inspector instanceof BinaryObjectInspector)) {
                ByteArrayOutputStream text = new ByteArrayOutputStream();
                LazyUtils.writePrimitiveUTF8(text, value, primitive, false, (byte)0, null);
                return text.toString(UTF_8);
            }
            return SerDeUtils.getJSONString(value, inspector);
        }
    }
}
