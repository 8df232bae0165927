/* SHOW CREATE: a row for each line of a statement that would make the same thing again. */
#include "commands/show/show.h"

static void show_lines(HlStatement *statement, const char *label, HlBuffer *text) {
    HlNameList lines = {0};
    HlString rest = hl_string(hl_buffer_text(text));
    for (HlString line; hl_string_split(&rest, '\n', &line);) {
        HL_APPEND(statement->arena, &lines, hl_string_to_text(statement->arena, line));
    }
    hl_statement_show(statement, &label, 1, &lines);
}

/* Nothing if `text` is null. */
static void write_string(HlBuffer *out, const char *words, const char *text) {
    if (text) {
        hl_buffer_printf(out, "%s%s", words, hl_quote_string(out->arena, text));
    }
}

static void write_properties(HlBuffer *out, const char *words, const HlProperties *properties) {
    HlProperties sorted = hl_sorted_properties(out->arena, properties);
    for (size_t i = 0; i < sorted.count; i++) {
        hl_buffer_append_text(out, i > 0 ? ", " : words);
        write_string(out, "\n  ", sorted.items[i].key);
        write_string(out, "=", sorted.items[i].value);
    }
    hl_buffer_append_text(out, sorted.count > 0 ? ")" : "");
}

void hl_show_create_database(HlStatement *statement, const HlDatabase *database) {
    HlBuffer out = {.arena = statement->arena};
    hl_buffer_printf(&out, "CREATE DATABASE %s", hl_quote_name(statement->arena, database->name));
    write_string(&out, "\nCOMMENT\n  ", database->comment);
    write_string(&out, "\nLOCATION\n  ", hl_location_uri(statement, database->location));
    if (database->managed_location) {
        write_string(&out, "\nMANAGEDLOCATION\n  ",
                     hl_location_uri(statement, database->managed_location));
    }
    write_properties(&out, "\nWITH DBPROPERTIES (", &database->properties);
    show_lines(statement, "createdb_stmt", &out);
}

/* ---- Columns and constraints ---- */

static void write_constraint(HlBuffer *out, const HlConstraint *constraint) {
    HlArena *arena = out->arena;
    hl_buffer_printf(out, "CONSTRAINT %s %s", hl_quote_name(arena, constraint->name),
                     hl_constraint_kind_name(constraint->kind));
    if (constraint->kind <= HL_CONSTRAINT_UNIQUE) {
        hl_buffer_printf(out, " (%s)", hl_quote_names(arena, &constraint->columns, ","));
    }
    if (constraint->kind == HL_CONSTRAINT_FOREIGN_KEY) {
        hl_buffer_printf(out, " REFERENCES %s.%s(%s)",
                         hl_quote_name(arena, constraint->parent.database),
                         hl_quote_name(arena, constraint->parent.name),
                         hl_quote_names(arena, &constraint->parent_columns, ","));
    }
    if (constraint->expression) {
        hl_buffer_printf(out, constraint->kind == HL_CONSTRAINT_CHECK ? " (%s)" : " %s",
                         constraint->expression);
    }
    hl_buffer_printf(out, " %s NOVALIDATE %s", constraint->is_enabled ? "ENABLE" : "DISABLE",
                     constraint->is_relied_on ? "RELY" : "NORELY");
}

static bool is_on_column(const HlConstraint *constraint) {
    return constraint->kind > HL_CONSTRAINT_UNIQUE && constraint->columns.count > 0;
}

static void write_columns(HlBuffer *out, const HlColumnDefinitionList *columns,
                          const HlConstraintList *constraints) {
    for (size_t i = 0; i < columns->count; i++) {
        const HlColumnDefinition *column = &columns->items[i];
        hl_buffer_printf(out, "%s\n  %s %s", i > 0 ? ", " : "",
                         hl_quote_name(out->arena, column->name),
                         hl_type_to_text(out->arena, column->type));
        for (size_t j = 0; j < constraints->count; j++) {
            if (is_on_column(&constraints->items[j]) &&
                hl_text_equals(constraints->items[j].columns.items[0], column->name)) {
                hl_buffer_append_byte(out, ' ');
                write_constraint(out, &constraints->items[j]);
            }
        }
        write_string(out, " COMMENT ", column->comment);
    }
    for (size_t i = 0; i < constraints->count; i++) {
        if (!is_on_column(&constraints->items[i])) {
            hl_buffer_append_text(out, ", \n  ");
            write_constraint(out, &constraints->items[i]);
        }
    }
    hl_buffer_append_byte(out, ')');
}

/* ---- Storage ---- */

static void write_bucketing(HlBuffer *out, const HlBucketing *bucketing) {
    hl_buffer_printf(out, "\nCLUSTERED BY (\n  %s)",
                     hl_quote_names(out->arena, &bucketing->columns, ", \n  "));
    for (size_t i = 0; i < bucketing->sort_columns.count; i++) {
        HlSortColumn column = bucketing->sort_columns.items[i];
        hl_buffer_printf(out, "%s\n  %s %s%s", i > 0 ? ", " : "\nSORTED BY ( ",
                         hl_quote_name(out->arena, column.name), column.descending ? "DESC" : "ASC",
                         i + 1 < bucketing->sort_columns.count ? "" : ") ");
    }
    hl_buffer_printf(out, "\nINTO %zu BUCKETS", bucketing->count);
}

static void write_skew(HlBuffer *out, const HlSkew *skew) {
    hl_buffer_printf(out, "\nSKEWED BY (%s)\n  ON ((",
                     hl_quote_names(out->arena, &skew->columns, ","));
    write_string(out, "", skew->values.items[0]);
    for (size_t i = 1; i < skew->values.count; i++) {
        write_string(out, i % skew->columns.count ? "," : "),(", skew->values.items[i]);
    }
    hl_buffer_append_text(out, skew->has_directories ? "))\n  STORED AS DIRECTORIES" : "))");
}

static void write_format(HlBuffer *out, const HlStorageFormat *format) {
    write_string(out, "\nROW FORMAT SERDE \n  ", format->serde);
    write_properties(out, " \nWITH SERDEPROPERTIES ( ", &format->serde_properties);
    write_string(out, " \nSTORED AS INPUTFORMAT \n  ", format->input_format);
    write_string(out, " \nOUTPUTFORMAT \n  ", format->output_format);
}

/* ---- Tables and views ---- */

static void write_table(HlStatement *statement, HlBuffer *out, const char *name,
                        const HlTable *table) {
    static const char *const shown_elsewhere[] = {"comment", "EXTERNAL", "numFiles", "numRows",
                                                  "totalSize"};
    hl_buffer_printf(out, "CREATE %s%sTABLE %s(", table->is_temporary ? "TEMPORARY " : "",
                     table->kind == HL_TABLE_EXTERNAL ? "EXTERNAL " : "", name);
    write_columns(out, &table->columns, &table->constraints);
    write_string(out, "\nCOMMENT ", hl_properties_get(&table->properties, "comment", NULL));
    if (table->partition_columns.count > 0) {
        hl_buffer_append_text(out, "\nPARTITIONED BY ( ");
        write_columns(out, &table->partition_columns, &(HlConstraintList){0});
    }
    if (table->bucketing.count > 0) {
        write_bucketing(out, &table->bucketing);
    }
    if (table->skew.columns.count > 0) {
        write_skew(out, &table->skew);
    }
    write_format(out, &table->format);
    write_string(out, "\nLOCATION\n  ", hl_location_uri(statement, table->location));
    HlProperties properties = hl_sorted_properties(out->arena, &table->properties);
    for (size_t i = 0; i < HL_COUNT_OF(shown_elsewhere); i++) {
        hl_properties_remove(&properties, shown_elsewhere[i]);
    }
    write_properties(out, "\nTBLPROPERTIES (", &properties);
}

static void write_view(HlBuffer *out, const char *name, const HlTable *view) {
    HlColumnDefinitionList columns = hl_table_all_columns(out->arena, view);
    HlNameList names = hl_columns_names(out->arena, &columns);
    bool is_renamed = false;
    for (size_t i = 0; i < names.count; i++) {
        is_renamed |= !hl_text_equals(names.items[i], view->view_outputs.items[i]);
    }
    hl_buffer_printf(out, "CREATE VIEW %s", name);
    if (is_renamed) {
        hl_buffer_printf(out, " (%s)", hl_quote_names(out->arena, &names, ", "));
    }
    names = hl_columns_names(out->arena, &view->partition_columns);
    if (names.count > 0) {
        hl_buffer_printf(out, " PARTITIONED ON (%s)", hl_quote_names(out->arena, &names, ", "));
    }
    hl_buffer_printf(out, " AS %s", view->view_text);
}

void hl_show_create_table(HlStatement *statement, const HlAstShow *show, const HlTable *table) {
    HlBuffer out = {.arena = statement->arena};
    const char *name = hl_quote_name(statement->arena, table->name);
    if (show->name.database) {
        name = hl_arena_printf(statement->arena, "%s.%s",
                               hl_quote_name(statement->arena, table->database), name);
    }
    if (table->kind == HL_TABLE_VIEW) {
        write_view(&out, name, table);
    } else {
        write_table(statement, &out, name, table);
    }
    show_lines(statement, "createtab_stmt", &out);
}
