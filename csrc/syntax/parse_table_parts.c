/* Columns, constraints, buckets and the other parts of a table's definition. */
#include "syntax/parse_definition.h"

enum { MAX_BUCKETS = 1 << 20 };

const char *hl_parse_text_after(HlParser *parser, const char *words) {
    return hl_accept(parser, words) ? hl_parse_text(parser) : NULL;
}

HlNameList hl_parse_column_names(HlParser *parser) {
    hl_expect(parser, "(");
    HlNameList names = hl_parse_names(parser, "a column name");
    hl_expect(parser, ")");
    return names;
}

/* ---- Constraints ---- */

static void parse_constraint_options(HlParser *parser, HlConstraint *constraint) {
    constraint->is_enabled = !hl_accept(parser, "DISABLE") && !hl_accept(parser, "NOT ENFORCED");
    if (constraint->is_enabled && !hl_accept(parser, "ENABLE")) {
        hl_accept(parser, "ENFORCED");
    }
    if (hl_at(parser, "VALIDATE")) {
        hl_parser_fail(parser, HL_ERROR_SEMANTIC, hl_peek(parser, 0).span,
                       "Hive cannot VALIDATE a constraint; use NOVALIDATE");
    }
    hl_accept(parser, "NOVALIDATE");
    constraint->is_relied_on = hl_accept(parser, "RELY") ||
                               (!hl_accept(parser, "NORELY") && constraint->is_enabled);
    constraint->span = hl_span_since(parser, constraint->span);
}

static const char *parse_expression_as_text(HlParser *parser) {
    HlSpan start = hl_peek(parser, 0).span;
    hl_parse_expression(parser);
    return hl_parser_text_since(parser, start);
}

static void parse_reference(HlParser *parser, HlConstraint *constraint) {
    hl_expect(parser, "REFERENCES");
    constraint->kind = HL_CONSTRAINT_FOREIGN_KEY;
    constraint->parent = hl_parse_qualified_name(parser, "a table name");
    constraint->parent_columns = hl_parse_column_names(parser);
}

/* The kinds that a column and a table both have. */
static bool parse_key_or_check(HlParser *parser, HlConstraint *constraint) {
    if (hl_accept(parser, "PRIMARY KEY")) {
        constraint->kind = HL_CONSTRAINT_PRIMARY_KEY;
    } else if (hl_accept(parser, "UNIQUE")) {
        constraint->kind = HL_CONSTRAINT_UNIQUE;
    } else if (hl_accept(parser, "CHECK (")) {
        constraint->kind = HL_CONSTRAINT_CHECK;
        constraint->expression = parse_expression_as_text(parser);
        hl_expect(parser, ")");
    } else {
        return false;
    }
    return true;
}

static HlConstraint start_constraint(HlParser *parser) {
    HlConstraint constraint = {.span = hl_peek(parser, 0).span};
    constraint.name = hl_accept(parser, "CONSTRAINT") ? hl_parse_name(parser, "a constraint name")
                                                      : NULL;
    return constraint;
}

/* False if none is next. */
static bool parse_column_constraint(HlParser *parser, const char *column, bool is_first,
                                    HlConstraintList *constraints) {
    HlConstraint constraint = start_constraint(parser);
    if (!is_first &&
        (hl_at(parser, "NOT NULL") || hl_at(parser, "DEFAULT") || hl_at(parser, "CHECK"))) {
        hl_parser_refuse(parser, "a column's definition has at most one constraint");
    }
    if (hl_accept(parser, "NOT NULL")) {
        constraint.kind = HL_CONSTRAINT_NOT_NULL;
    } else if (hl_accept(parser, "DEFAULT")) {
        constraint.kind = HL_CONSTRAINT_DEFAULT;
        constraint.expression = parse_expression_as_text(parser);
    } else if (hl_at(parser, "REFERENCES")) {
        parse_reference(parser, &constraint);
    } else if (!parse_key_or_check(parser, &constraint)) {
        if (constraint.name) {
            hl_parser_expected(parser, "a constraint");
        }
        return false;
    }
    HL_APPEND(parser->arena, &constraint.columns, column);
    parse_constraint_options(parser, &constraint);
    HL_APPEND(parser->arena, constraints, constraint);
    return true;
}

HlConstraint hl_parse_table_constraint(HlParser *parser) {
    HlConstraint constraint = start_constraint(parser);
    if (hl_accept(parser, "FOREIGN KEY")) {
        constraint.columns = hl_parse_column_names(parser);
        parse_reference(parser, &constraint);
    } else if (!parse_key_or_check(parser, &constraint)) {
        hl_parser_expected(parser, "PRIMARY KEY, FOREIGN KEY, UNIQUE or CHECK");
    } else if (constraint.kind != HL_CONSTRAINT_CHECK) {
        constraint.columns = hl_parse_column_names(parser);
    }
    parse_constraint_options(parser, &constraint);
    return constraint;
}

/* ---- Columns ---- */

HlColumnDefinition hl_parse_column(HlParser *parser, HlConstraintList *constraints) {
    HlColumnDefinition column = {.name = hl_parse_name(parser, "a column name")};
    column.type = hl_parse_type(parser);
    bool is_first = true;
    while (constraints && parse_column_constraint(parser, column.name, is_first, constraints)) {
        is_first = false;
    }
    column.comment = hl_parse_text_after(parser, "COMMENT");
    return column;
}

static bool at_table_constraint(const HlParser *parser) {
    return hl_at(parser, "CONSTRAINT") || hl_at(parser, "PRIMARY KEY") ||
           hl_at(parser, "FOREIGN KEY") || hl_at(parser, "UNIQUE (") || hl_at(parser, "CHECK (");
}

HlColumnDefinitionList hl_parse_columns(HlParser *parser, HlConstraintList *constraints) {
    HlColumnDefinitionList columns = {0};
    hl_expect(parser, "(");
    do {
        if (constraints && at_table_constraint(parser)) {
            HL_APPEND(parser->arena, constraints, hl_parse_table_constraint(parser));
        } else {
            HL_APPEND(parser->arena, &columns, hl_parse_column(parser, constraints));
        }
    } while (hl_accept(parser, ","));
    hl_expect(parser, ")");
    return columns;
}

/* ---- Storage ---- */

size_t hl_parse_bucket_count(HlParser *parser) {
    hl_expect(parser, "INTO");
    HlSpan span = hl_peek(parser, 0).span;
    int64_t count = hl_parse_count(parser);
    if (count < 1 || count > MAX_BUCKETS) {
        hl_parser_fail(parser, HL_ERROR_SEMANTIC, span,
                       "the number of buckets must be between 1 and %d", MAX_BUCKETS);
    }
    hl_expect(parser, "BUCKETS");
    return (size_t)count;
}

static HlSortColumn parse_sort_column(HlParser *parser) {
    HlSortColumn column = {.name = hl_parse_name(parser, "a column name")};
    column.descending = !hl_accept(parser, "ASC") && hl_accept(parser, "DESC");
    if (!hl_accept(parser, "NULLS FIRST")) {
        hl_accept(parser, "NULLS LAST");
    }
    return column;
}

HlBucketing hl_parse_bucketing(HlParser *parser) {
    HlBucketing bucketing = {0};
    if (!hl_accept(parser, "CLUSTERED BY")) {
        return bucketing;
    }
    bucketing.columns = hl_parse_column_names(parser);
    if (hl_accept(parser, "SORTED BY")) {
        hl_expect(parser, "(");
        do {
            HL_APPEND(parser->arena, &bucketing.sort_columns, parse_sort_column(parser));
        } while (hl_accept(parser, ","));
        hl_expect(parser, ")");
    }
    bucketing.count = hl_parse_bucket_count(parser);
    return bucketing;
}

static void parse_skewed_tuple(HlParser *parser, HlSkew *skew) {
    bool is_enclosed = hl_accept(parser, "(");
    for (size_t i = 0; i < skew->columns.count; i++) {
        if (i > 0) {
            hl_expect(parser, ",");
        }
        HL_APPEND(parser->arena, &skew->values,
                  hl_peek(parser, 0).kind == HL_TOKEN_STRING ? hl_parse_text(parser)
                                                             : parse_expression_as_text(parser));
    }
    if (is_enclosed) {
        hl_expect(parser, ")");
    }
}

HlSkew hl_parse_skew(HlParser *parser) {
    HlSkew skew = {0};
    if (!hl_accept(parser, "SKEWED BY")) {
        return skew;
    }
    skew.columns = hl_parse_column_names(parser);
    hl_expect(parser, "ON (");
    do {
        parse_skewed_tuple(parser, &skew);
    } while (hl_accept(parser, ","));
    hl_expect(parser, ")");
    skew.has_directories = hl_accept(parser, "STORED AS DIRECTORIES");
    return skew;
}

HlAstFileFormat hl_parse_file_format(HlParser *parser) {
    HlAstFileFormat format = {.input_format = hl_parse_text_after(parser, "INPUTFORMAT")};
    if (!format.input_format) {
        format.name = hl_parse_name(parser, "a file format");
        return format;
    }
    hl_expect(parser, "OUTPUTFORMAT");
    format.output_format = hl_parse_text(parser);
    format.serde = hl_parse_text_after(parser, "SERDE");
    hl_parse_text_after(parser, "INPUTDRIVER");
    hl_parse_text_after(parser, "OUTPUTDRIVER");
    return format;
}

HlAstOwner hl_parse_owner(HlParser *parser) {
    static const char *const types[] = {"USER", "ROLE", "GROUP"};
    for (size_t i = 0; i < HL_COUNT_OF(types); i++) {
        if (hl_accept(parser, types[i])) {
            return (HlAstOwner){types[i], hl_parse_name(parser, "an owner's name")};
        }
    }
    hl_parser_expected(parser, "USER, ROLE or GROUP");
    return (HlAstOwner){0};
}
