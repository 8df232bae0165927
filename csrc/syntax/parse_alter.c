/* ALTER TABLE and ALTER VIEW, and TRUNCATE, ANALYZE and MSCK. Each rule starts after the words that
 * the table `forms` gives for it. */
#include "syntax/parse_definition.h"

static void parse_cascade(HlParser *parser, HlAstAlterTable *alter) {
    alter->cascade = !hl_accept(parser, "RESTRICT") && hl_accept(parser, "CASCADE");
}

static void parse_column_list(HlParser *parser, HlAstAlterTable *alter) {
    alter->columns = hl_parse_columns(parser, NULL);
    parse_cascade(parser, alter);
}

static void parse_change_column(HlParser *parser, HlAstAlterTable *alter) {
    hl_accept(parser, "COLUMN");
    alter->text = hl_parse_name(parser, "a column name");
    HL_APPEND(parser->arena, &alter->columns, hl_parse_column(parser, &alter->constraints));
    alter->is_first = hl_accept(parser, "FIRST");
    alter->after = !alter->is_first && hl_accept(parser, "AFTER")
                       ? hl_parse_name(parser, "a column name")
                       : NULL;
    parse_cascade(parser, alter);
}

static void parse_drop_column(HlParser *parser, HlAstAlterTable *alter) {
    alter->is_conditional = hl_accept(parser, "IF EXISTS");
    alter->text = hl_parse_name(parser, "a column name");
    parse_cascade(parser, alter);
}

static void parse_properties(HlParser *parser, HlAstAlterTable *alter) {
    hl_parse_properties(parser, &alter->properties);
}

static void parse_keys(HlParser *parser, HlAstAlterTable *alter) {
    alter->is_conditional = hl_accept(parser, "IF EXISTS");
    hl_expect(parser, "(");
    do {
        HL_APPEND(parser->arena, &alter->keys, hl_parse_text(parser));
        hl_parse_text_after(parser, "=");
    } while (hl_accept(parser, ","));
    hl_expect(parser, ")");
}

static void parse_text(HlParser *parser, HlAstAlterTable *alter) {
    alter->text = hl_parse_text(parser);
}

static void parse_serde(HlParser *parser, HlAstAlterTable *alter) {
    parse_text(parser, alter);
    if (hl_accept(parser, "WITH SERDEPROPERTIES")) {
        parse_properties(parser, alter);
    }
}

static void parse_file_format(HlParser *parser, HlAstAlterTable *alter) {
    alter->file_format = hl_parse_file_format(parser);
}

static void parse_owner(HlParser *parser, HlAstAlterTable *alter) {
    alter->owner = hl_parse_owner(parser);
}

static void parse_other_table(HlParser *parser, HlAstAlterTable *alter) {
    alter->other = hl_parse_qualified_name(parser, "a table name");
}

static void parse_new_constraint(HlParser *parser, HlAstAlterTable *alter) {
    HL_APPEND(parser->arena, &alter->constraints, hl_parse_table_constraint(parser));
}

static void parse_constraint_name(HlParser *parser, HlAstAlterTable *alter) {
    alter->text = hl_parse_name(parser, "a constraint name");
}

static void parse_partition_column(HlParser *parser, HlAstAlterTable *alter) {
    hl_expect(parser, "(");
    HL_APPEND(parser->arena, &alter->columns, hl_parse_column(parser, NULL));
    hl_expect(parser, ")");
}

/* ---- Partitions ---- */

static void add_partition(HlParser *parser, HlAstAlterTable *alter, HlAstPartitionSpec spec) {
    if (spec.count == 0) {
        hl_parser_expected(parser, "PARTITION");
    }
    HL_APPEND(parser->arena, &alter->partitions, {spec});
}

static void parse_one_partition(HlParser *parser, HlAstAlterTable *alter) {
    add_partition(parser, alter, hl_parse_partition_spec(parser));
}

static void parse_add_partitions(HlParser *parser, HlAstAlterTable *alter) {
    alter->is_conditional = hl_accept(parser, "IF NOT EXISTS");
    do {
        parse_one_partition(parser, alter);
        alter->partitions.items[alter->partitions.count - 1].location =
            alter->is_view ? NULL : hl_parse_text_after(parser, "LOCATION");
    } while (hl_at(parser, "PARTITION"));
}

static void parse_drop_partitions(HlParser *parser, HlAstAlterTable *alter) {
    alter->is_conditional = hl_accept(parser, "IF EXISTS");
    do {
        add_partition(parser, alter, hl_parse_partition_filter(parser));
    } while (hl_accept(parser, ","));
    alter->purge = hl_accept(parser, "PURGE");
}

static void parse_exchange(HlParser *parser, HlAstAlterTable *alter) {
    parse_one_partition(parser, alter);
    hl_expect(parser, "WITH TABLE");
    parse_other_table(parser, alter);
}

static void parse_touch(HlParser *parser, HlAstAlterTable *alter) {
    alter->partition = hl_parse_partition_spec(parser);
}

static void parse_compaction(HlParser *parser, HlAstAlterTable *alter) {
    parse_text(parser, alter);
    if (hl_accept(parser, "CLUSTERED")) {
        hl_parse_bucket_count(parser);
    }
    if (hl_accept(parser, "ORDER BY")) {
        hl_parse_sort_keys(parser);
    }
    hl_accept(parser, "AND WAIT");
    hl_parse_text_after(parser, "POOL");
    if (hl_accept(parser, "WITH OVERWRITE TBLPROPERTIES")) {
        parse_properties(parser, alter);
    }
}

static void parse_column_statistics(HlParser *parser, HlAstAlterTable *alter) {
    hl_accept(parser, "COLUMN");
    HL_APPEND(parser->arena, &alter->keys, hl_parse_name(parser, "a column name"));
    hl_expect(parser, "SET");
    parse_properties(parser, alter);
}

/* ---- The forms ---- */

enum { OF_TABLE = 1, OF_PARTITION = 2, OF_VIEW = 4, OF_FILES = OF_TABLE | OF_PARTITION };

/* Where one form's words start another's, the longer comes first. */
static const struct {
    const char *words;
    unsigned targets;
    HlAlterAction action;
    void (*parse)(HlParser *parser, HlAstAlterTable *alter);
} forms[] = {
    {"ADD COLUMNS", OF_FILES, HL_ALTER_ADD_COLUMNS, parse_column_list},
    {"REPLACE COLUMNS", OF_FILES, HL_ALTER_REPLACE_COLUMNS, parse_column_list},
    {"CHANGE", OF_FILES, HL_ALTER_CHANGE_COLUMN, parse_change_column},
    {"DROP COLUMN", OF_FILES, HL_ALTER_DROP_COLUMN, parse_drop_column},
    {"DROP CONSTRAINT", OF_TABLE, HL_ALTER_DROP_CONSTRAINT, parse_constraint_name},
    {"DROP", OF_TABLE | OF_VIEW, HL_ALTER_DROP_PARTITIONS, parse_drop_partitions},
    {"ADD", OF_TABLE | OF_VIEW, HL_ALTER_ADD_PARTITIONS, parse_add_partitions},
    {"EXCHANGE", OF_TABLE, HL_ALTER_EXCHANGE_PARTITIONS, parse_exchange},
    {"PARTITION COLUMN", OF_TABLE, HL_ALTER_PARTITION_COLUMN, parse_partition_column},
    {"RENAME TO", OF_TABLE | OF_VIEW, HL_ALTER_RENAME, parse_other_table},
    {"RENAME TO", OF_PARTITION, HL_ALTER_RENAME_PARTITION, parse_one_partition},
    {"SET TBLPROPERTIES", OF_TABLE | OF_VIEW, HL_ALTER_SET_PROPERTIES, parse_properties},
    {"UNSET TBLPROPERTIES", OF_TABLE | OF_VIEW, HL_ALTER_UNSET_PROPERTIES, parse_keys},
    {"SET SERDE", OF_FILES, HL_ALTER_SET_SERDE, parse_serde},
    {"SET SERDEPROPERTIES", OF_FILES, HL_ALTER_SET_SERDE, parse_properties},
    {"UNSET SERDEPROPERTIES", OF_FILES, HL_ALTER_UNSET_SERDE_PROPERTIES, parse_keys},
    {"SET FILEFORMAT", OF_FILES, HL_ALTER_SET_FILE_FORMAT, parse_file_format},
    {"SET LOCATION", OF_FILES, HL_ALTER_SET_LOCATION, parse_text},
    {"SET OWNER", OF_TABLE, HL_ALTER_SET_OWNER, parse_owner},
    {"NOT CLUSTERED", OF_FILES, HL_ALTER_CLUSTER},
    {"NOT SORTED", OF_FILES, HL_ALTER_NOT_SORTED},
    {"NOT SKEWED", OF_TABLE, HL_ALTER_SKEW},
    {"NOT STORED AS DIRECTORIES", OF_TABLE, HL_ALTER_NO_SKEW_DIRECTORIES},
    {"TOUCH", OF_TABLE, HL_ALTER_TOUCH, parse_touch},
    {"CONCATENATE", OF_FILES, HL_ALTER_TOUCH},
    {"COMPACT", OF_FILES, HL_ALTER_TOUCH, parse_compaction},
    {"UPDATE COLUMNS", OF_FILES, HL_ALTER_TOUCH, parse_cascade},
    {"UPDATE STATISTICS FOR", OF_FILES, HL_ALTER_TOUCH, parse_column_statistics},
    {"UPDATE STATISTICS SET", OF_FILES, HL_ALTER_TOUCH, parse_properties},
};

static const char *const unsupported_forms[] = {
    "ARCHIVE",       "UNARCHIVE",      "SET SKEWED LOCATION", "SET PARTITION SPEC",
    "EXECUTE",       "CONVERT TO",     "CREATE BRANCH",       "CREATE TAG",
    "DROP BRANCH",   "DROP TAG",       "DROP STATISTICS",     "CREATE OR REPLACE",
    "RENAME BRANCH", "REPLACE BRANCH", "REPLACE TAG",
};

/* The forms whose rules, shared with CREATE TABLE, read their own first words. */
static bool parse_shared_form(HlParser *parser, HlAstAlterTable *alter, unsigned target) {
    if (target != OF_VIEW && (hl_at(parser, "CLUSTERED BY") || hl_at(parser, "INTO"))) {
        alter->action = HL_ALTER_CLUSTER;
        alter->bucketing = hl_at(parser, "INTO") ? (HlBucketing){hl_parse_bucket_count(parser)}
                                                 : hl_parse_bucketing(parser);
    } else if (target == OF_TABLE && hl_at(parser, "SKEWED BY")) {
        alter->action = HL_ALTER_SKEW;
        alter->skew = hl_parse_skew(parser);
    } else if (target == OF_TABLE && hl_at(parser, "ADD CONSTRAINT")) {
        alter->action = HL_ALTER_ADD_CONSTRAINT;
        hl_advance(parser);
        parse_new_constraint(parser, alter);
    } else {
        return false;
    }
    return true;
}

void hl_parse_alteration(HlParser *parser, HlAstAlterTable *alter) {
    unsigned target = alter->is_view ? OF_VIEW : OF_TABLE;
    if (!alter->is_view && hl_at(parser, "PARTITION (")) {
        alter->partition = hl_parse_partition_spec(parser);
        target = OF_PARTITION;
    }
    for (size_t i = 0; i < HL_COUNT_OF(unsupported_forms); i++) {
        if (hl_at(parser, unsupported_forms[i])) {
            hl_parser_unsupported(
                parser, hl_arena_printf(parser->arena, "ALTER TABLE ... %s", unsupported_forms[i]));
        }
    }
    if (parse_shared_form(parser, alter, target)) {
        return;
    }
    for (size_t i = 0; i < HL_COUNT_OF(forms); i++) {
        if ((forms[i].targets & target) && hl_accept(parser, forms[i].words)) {
            alter->action = forms[i].action;
            if (forms[i].parse) {
                forms[i].parse(parser, alter);
            }
            return;
        }
    }
    hl_parser_expected(parser, "a change to make, such as RENAME TO or SET TBLPROPERTIES");
}

/* ---- TRUNCATE, ANALYZE and MSCK ---- */

static void parse_target(HlParser *parser, HlAstAlterTable *alter, HlAlterAction action) {
    alter->action = action;
    alter->name = hl_parse_qualified_name(parser, "a table name");
    alter->partition = hl_parse_partition_spec(parser);
}

static void parse_truncate(HlParser *parser, HlAstAlterTable *alter) {
    hl_accept(parser, "TABLE");
    parse_target(parser, alter, HL_ALTER_TRUNCATE);
    if (hl_at(parser, "COLUMNS")) {
        hl_parser_unsupported(parser, "truncating columns");
    }
    alter->force = hl_accept(parser, "FORCE");
}

static void parse_analyze(HlParser *parser, HlAstAlterTable *alter) {
    hl_expect(parser, "TABLE");
    parse_target(parser, alter, HL_ALTER_ANALYZE);
    if (hl_accept(parser, "CACHE METADATA")) {
        alter->no_scan = true;
        return;
    }
    hl_expect(parser, "COMPUTE STATISTICS");
    alter->no_scan = hl_accept(parser, "NOSCAN");
    if (!alter->no_scan && hl_accept(parser, "FOR COLUMNS") && hl_at_name(parser, 0)) {
        alter->keys = hl_parse_names(parser, "a column name");
    }
}

static void parse_repair(HlParser *parser, HlAstAlterTable *alter) {
    bool repairs = hl_accept(parser, "REPAIR");
    hl_expect(parser, "TABLE");
    parse_target(parser, alter, HL_ALTER_REPAIR);
    bool only_drops = hl_accept(parser, "DROP PARTITIONS");
    alter->drops_partitions = (only_drops || hl_accept(parser, "SYNC PARTITIONS")) && repairs;
    alter->adds_partitions = !only_drops && repairs;
    hl_accept(parser, "ADD PARTITIONS");
    if (hl_at(parser, "(")) {
        hl_parser_unsupported(parser, "a filter on MSCK's partitions");
    }
}

HlAstAlterTable *hl_parse_maintenance(HlParser *parser) {
    HlAstAlterTable *alter = HL_NEW(parser->arena, HlAstAlterTable);
    if (hl_accept(parser, "TRUNCATE")) {
        parse_truncate(parser, alter);
    } else if (hl_accept(parser, "ANALYZE")) {
        parse_analyze(parser, alter);
    } else {
        hl_expect(parser, "MSCK");
        parse_repair(parser, alter);
    }
    return alter;
}
