#include <stdlib.h>

#include "base/suggest.h"
#include "syntax/lexer.h"

/* In order, for a binary search. */
static const char *const reserved[] = {
    "ALL",
    "ALTER",
    "AND",
    "ANY",
    "ARRAY",
    "AS",
    "AUTHORIZATION",
    "BETWEEN",
    "BIGINT",
    "BINARY",
    "BOOLEAN",
    "BOTH",
    "BY",
    "CASE",
    "CAST",
    "CHAR",
    "COLUMN",
    "COMMIT",
    "CONF",
    "CONSTRAINT",
    "CONVERT",
    "CREATE",
    "CROSS",
    "CUBE",
    "CURRENT",
    "CURRENT_DATE",
    "CURRENT_TIMESTAMP",
    "CURSOR",
    "DATABASE",
    "DATE",
    "DEC",
    "DECIMAL",
    "DELETE",
    "DESCRIBE",
    "DISTINCT",
    "DIV",
    "DOUBLE",
    "DROP",
    "ELSE",
    "END",
    "EXCEPT",
    "EXCHANGE",
    "EXISTS",
    "EXTENDED",
    "EXTERNAL",
    "EXTRACT",
    "FALSE",
    "FETCH",
    "FLOAT",
    "FLOOR",
    "FOLLOWING",
    "FOR",
    "FOREIGN",
    "FROM",
    "FULL",
    "FUNCTION",
    "GRANT",
    "GROUP",
    "GROUPING",
    "HAVING",
    "IF",
    "IMPORT",
    "IN",
    "INNER",
    "INSERT",
    "INT",
    "INTEGER",
    "INTERSECT",
    "INTERVAL",
    "INTO",
    "IS",
    "JOIN",
    "LATERAL",
    "LEADING",
    "LEFT",
    "LESS",
    "LIKE",
    "LOCAL",
    "MACRO",
    "MAP",
    "MERGE",
    "MINUS",
    "MORE",
    "NONE",
    "NOT",
    "NULL",
    "NUMERIC",
    "OF",
    "ON",
    "ONLY",
    "OR",
    "ORDER",
    "OUT",
    "OUTER",
    "OVER",
    "PARTITION",
    "PERCENT",
    "PRECEDING",
    "PRECISION",
    "PREPARE",
    "PRESERVE",
    "PRIMARY",
    "PROCEDURE",
    "QUALIFY",
    "RANGE",
    "READS",
    "REAL",
    "REDUCE",
    "REFERENCES",
    "REGEXP",
    "REVOKE",
    "RIGHT",
    "RLIKE",
    "ROLLBACK",
    "ROLLUP",
    "ROW",
    "ROWS",
    "SELECT",
    "SET",
    "SMALLINT",
    "SOME",
    "START",
    "SYNC",
    "TABLE",
    "TABLESAMPLE",
    "THEN",
    "TIME",
    "TIMESTAMP",
    "TO",
    "TRAILING",
    "TRANSFORM",
    "TRIGGER",
    "TRUE",
    "TRUNCATE",
    "UNBOUNDED",
    "UNION",
    "UNIQUE",
    "UNIQUEJOIN",
    "UPDATE",
    "USER",
    "USING",
    "VALUES",
    "VARCHAR",
    "WHEN",
    "WHERE",
    "WINDOW",
    "WITH",
};

/* Words that may be names, but that people also misspell as keywords. */
static const char *const unreserved[] = {
    "CLUSTER",   "CLUSTERED",     "COLLECTION", "COMMENT",    "DATA",     "DELIMITED", "DESC",
    "DIRECTORY", "DISTRIBUTE",    "ESCAPED",    "EXPLAIN",    "FIELDS",   "FILE",      "FORMAT",
    "INPATH",    "ITEMS",         "LIMIT",      "LINES",      "LOAD",     "LOCATION",  "OVERWRITE",
    "PARQUET",   "PARTITIONED",   "SHOW",       "SORT",       "STORED",   "STRING",    "STRUCT",
    "TABLES",    "TBLPROPERTIES", "TEMPORARY",  "TERMINATED", "TEXTFILE", "TINYINT",   "VIEW",
};

static int compare_to_keyword(const void *key, const void *element) {
    const HlString *word = key;
    const char *keyword = *(const char *const *)element;
    for (size_t i = 0; i < word->length; i++) {
        int order = hl_to_upper(word->data[i]) - keyword[i];
        if (order) {
            return order;
        }
    }
    return -keyword[word->length];
}

bool hl_word_is_reserved(HlString word) {
    return bsearch(&word, reserved, HL_COUNT_OF(reserved), sizeof *reserved, compare_to_keyword) !=
           NULL;
}

bool hl_suggest_keyword(HlString word, HlError *err) {
    if (word.length < 3 || hl_word_is_reserved(word) ||
        bsearch(&word, unreserved, HL_COUNT_OF(unreserved), sizeof *unreserved,
                compare_to_keyword)) {
        return false;
    }
    /* The clauses go first, so that they win a tie: FORM is nearer in spirit to FROM than to FOR.
     */
    static const char *const clauses[] = {"SELECT", "FROM", "WHERE", "GROUP",
                                          "ORDER",  "JOIN", "DESC"};
    HlSuggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < HL_COUNT_OF(clauses); i++) {
        hl_suggestion_consider(&suggestion, hl_string(clauses[i]));
    }
    for (size_t i = 0; i < HL_COUNT_OF(reserved); i++) {
        hl_suggestion_consider(&suggestion, hl_string(reserved[i]));
    }
    for (size_t i = 0; i < HL_COUNT_OF(unreserved); i++) {
        hl_suggestion_consider(&suggestion, hl_string(unreserved[i]));
    }
    if (suggestion.best.data) {
        (void)hl_error_append(err, "; did you mean %.*s for '%.*s'?",
                              HL_STRING_ARGS(suggestion.best), HL_STRING_ARGS(word));
    }
    return suggestion.best.data != NULL;
}
