/* The readers of delimited text, CSV, JSON and Avro. An input's first byte picks a table, and the
 * rest is its file, which must give the same rows however it is read. */
#include <stdio.h>
#include <stdlib.h>

#include "session.h"

#define COLUMNS                                                                                 \
    " (a string, b int, c double, d decimal(12, 3), e timestamp, f array<string>, "             \
    "g map<string,array<int>>, h struct<a:date,b:boolean>, i binary, j char(3), k decimal(30, " \
    "2), "                                                                                      \
    "l uniontype<int,string>, m float, n tinyint) "
#define SERDE "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2."

static const char *const definitions[] = {
    COLUMNS,
    COLUMNS "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\\\' COLLECTION ITEMS "
            "TERMINATED BY '|' MAP KEYS TERMINATED BY ':' NULL DEFINED AS ''",
    "(a int, b timestamp, c string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' TBLPROPERTIES ("
    "'skip.header.line.count'='1', 'skip.footer.line.count'='2', 'timestamp.formats'='millis,"
    "yyyy/MM/dd HH:mm', 'serialization.last.column.takes.rest'='true')",
    "(a string, b bigint) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' "
    "TBLPROPERTIES ('serialization.encoding'='GBK')",
    COLUMNS SERDE "MultiDelimitSerDe' WITH SERDEPROPERTIES ('field.delim'=',,')",
    "(a string, b string, c string) " SERDE "OpenCSVSerde'",
    "(a string, b string) " SERDE "OpenCSVSerde' WITH SERDEPROPERTIES ('quoteChar'='|', "
    "'escapeChar'='\"') TBLPROPERTIES ('skip.header.line.count'='1')",
    COLUMNS "STORED AS JSONFILE",
    COLUMNS "ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' WITH SERDEPROPERTIES ("
            "'ignore.malformed.json'='true', 'dots.in.keys'='true', 'mapping.b'='x')",
    "(a string, b int, c date) " SERDE
    "RegexSerDe' WITH SERDEPROPERTIES ('input.regex'='(.*),(.*),(.+)?')",
    COLUMNS "STORED AS AVRO",
};

/* It is split wherever its marker seems to be, so a damaged file may be read in two ways. */
enum { AVRO_TABLE = HL_COUNT_OF(definitions) - 1 };

static const char *const readings[] = {
    "",
    "SET hivelite.simd=false; SET hivelite.batch.rows=3; SET hivelite.morsel.size=16",
};

static HlConnection *connect_to_tables(const char *settings) {
    HlBuffer setup = {.arena = hl_arena_new(NULL)};
    for (size_t i = 0; i < HL_COUNT_OF(definitions); i++) {
        hl_buffer_printf(&setup, "CREATE TABLE t%zu %s;", i, definitions[i]);
    }
    hl_buffer_append_text(&setup, settings);
    HlConnection *connection = fuzz_connect(hl_buffer_text(&setup));
    hl_arena_free(setup.arena);
    return connection;
}

static FuzzOutcome read_table(HlConnection *connection, size_t table, HlString contents) {
    HlArena *arena = hl_arena_new(NULL);
    FILE *file = fopen(
        hl_arena_printf(arena, "%s/t%zu/data", hl_connection_warehouse(connection), table), "w");
    if (!file || fwrite(contents.data, 1, contents.length, file) < contents.length ||
        fclose(file) != 0) {
        abort();
    }
    FuzzOutcome outcome =
        fuzz_run(connection, hl_string(hl_arena_printf(arena, "SELECT * FROM t%zu", table)));
    hl_arena_free(arena);
    return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static HlConnection *connections[HL_COUNT_OF(readings)];
    FuzzOutcome outcomes[HL_COUNT_OF(readings)];
    if (size == 0) {
        return -1;
    }
    size_t table = data[0] % HL_COUNT_OF(definitions);
    for (size_t i = 0; i < HL_COUNT_OF(readings); i++) {
        connections[i] = connections[i] ? connections[i] : connect_to_tables(readings[i]);
        outcomes[i] =
            read_table(connections[i], table, (HlString){(const char *)data + 1, size - 1});
    }
    if (table != AVRO_TABLE &&
        (outcomes[0].has_failed != outcomes[1].has_failed ||
         (!outcomes[0].has_failed && outcomes[0].digest != outcomes[1].digest))) {
        fputs("the two readings differ\n", stderr);
        abort();
    }
    return 0;
}
