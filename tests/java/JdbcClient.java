import java.sql.*;
import java.util.ArrayList;
import java.util.List;
import org.apache.hive.jdbc.HiveStatement;

/** Uses a server as a JDBC tool would, and prints what it sees. Takes a URL, a file and a jar. */
public class JdbcClient {
    private static void print(String title, ResultSet rows, String... columns) throws SQLException {
        while (rows.next()) {
            List<Object> values = new ArrayList<>();
            for (String column : columns) {
                values.add(rows.getObject(column));
            }
            System.out.println(title + " " + values);
        }
        rows.close();
    }

    private static void load(Statement statement, String file, String jar) throws SQLException {
        System.out.println(
            "rows? " +
            statement.execute("CREATE TABLE pokes (foo INT, bar VARCHAR(9) COMMENT 'words') "
                              + "COMMENT 'a table' ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"));
        statement.executeUpdate("LOAD DATA LOCAL INPATH '" + file + "' INTO TABLE pokes");
        statement.execute("CREATE FUNCTION low AS 'udf.lower' USING JAR '" + jar + "'");
    }

    private static void query(Connection connection) throws SQLException {
        PreparedStatement query =
            connection.prepareStatement("SELECT foo, low(bar) AS bar FROM pokes WHERE foo > ?");
        query.setInt(1, 1);
        query.setFetchSize(1);
        print("query", query.executeQuery(), "foo", "bar");
        System.out.println("log " + ((HiveStatement)query).getQueryLog().get(0));
        ResultSet rows = connection.createStatement().executeQuery(
            "SELECT cast(1.5 AS DECIMAL(5,2)) d, timestamp '2020-01-02 03:04:05.123456789' t, "
            + "date '2020-01-02' day, array(1, 2) a, true b, cast(0.1 AS FLOAT) f, NULL n");
        System.out.println("decimal " + rows.getMetaData().getPrecision(1) + "," +
                           rows.getMetaData().getScale(1));
        print("types", rows, "d", "t", "day", "a", "b", "f", "n");
    }

    private static void browse(DatabaseMetaData catalog) throws SQLException {
        System.out.println(catalog.getDatabaseProductName() + " " +
                           catalog.getDatabaseMajorVersion());
        print("schema", catalog.getSchemas(), "TABLE_SCHEM");
        print("table", catalog.getTables(null, "def%", "%", new String[] {"TABLE"}), "TABLE_NAME",
              "TABLE_TYPE", "REMARKS");
        print("column", catalog.getColumns(null, "default", "pokes", null), "COLUMN_NAME",
              "DATA_TYPE", "COLUMN_SIZE", "REMARKS");
        print("function", catalog.getFunctions(null, null, "%.low"), "FUNCTION_NAME");
        print("key", catalog.getPrimaryKeys(null, "default", "pokes"), "COLUMN_NAME");
        System.out.println("type info " + catalog.getTypeInfo().next());
    }

    private static void fail(Statement statement, String sql) {
        try {
            statement.executeQuery(sql).next();
        } catch (SQLException failure) {
            System.out.println(failure.getClass().getSimpleName() + " " + failure.getSQLState() +
                               " " + failure.getErrorCode());
        }
    }

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection(arguments[0], "hiveuser", "");
             Statement statement = connection.createStatement()) {
            connection.setClientInfo("ApplicationName", "tests");
            load(statement, arguments[1], arguments[2]);
            query(connection);
            browse(connection.getMetaData());
            fail(statement, "SELECT * FROM missing");
            statement.execute("CREATE TEMPORARY FUNCTION count_to AS 'org.example.CountTo'");
            statement.setQueryTimeout(1);
            fail(statement, "SELECT count(*) FROM (SELECT count_to(1000000000000)) t");
        }
    }
}
