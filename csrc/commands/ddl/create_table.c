/* CREATE TABLE: from a list of columns, LIKE another table, or AS a query. */
#include "commands/ddl/ddl.h"
#include "commands/write/write.h"

static HlStatus check_form(const HlAstCreateTable *create, HlError *err) {
    if (create->query && create->columns.count > 0) {
        return hl_fail(
            err, HL_ERROR_SEMANTIC,
            "a table that is created AS a query takes its columns from it, and cannot list them");
    }
    if (create->partition_columns.count == 0 ||
        (create->query != NULL) != (create->partition_columns.items[0].type != NULL)) {
        return HL_OK;
    }
    return hl_fail(err, HL_ERROR_SEMANTIC,
                   create->query ? "with AS and a query, PARTITIONED BY takes names without types"
                                 : "a partition column needs a type");
}

/* ---- Columns ---- */

/* Leaves a plan that gives the table's columns and then its partition columns. */
static HlStatus define_from_query(HlStatement *statement, const HlAstCreateTable *create,
                                  HlTable *table, HlPlan **plan, HlError *err) {
    HlArena *arena = statement->arena;
    HlRelation rows;
    HlColumnDefinitionList outputs = {0};
    HL_TRY(hl_bind_defining_query(statement, create->query, false, &rows, &outputs, err));
    for (size_t i = 0; i < outputs.count; i++) {
        if (hl_columns_find(&create->partition_columns, outputs.items[i].name) == HL_NOT_FOUND) {
            HL_APPEND(arena, &table->columns, outputs.items[i]);
        }
    }
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        HlColumnDefinition *column = &table->partition_columns.items[i];
        size_t position = hl_columns_find(&outputs, column->name);
        if (position == HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_NO_COLUMN, "the query has no column %s to partition by",
                           column->name);
        }
        column->type = outputs.items[position].type;
    }
    HL_TRY(hl_table_settle(statement, table, err));

    HlColumnDefinitionList all = hl_table_all_columns(arena, table);
    *plan = hl_plan_project(&statement->planner, rows.plan, NULL);
    for (size_t i = 0; i < all.count; i++) {
        const HlColumnDefinition *column = &all.items[i];
        size_t position = hl_columns_find(&outputs, column->name);
        if (position == HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_NO_COLUMN,
                           "the query has no column %s, which the table's schema has",
                           column->name);
        }
        const HlExpression *value =
            hl_expression_column(arena, rows.columns.items[position].symbol, (HlSpan){0});
        HL_TRY(hl_bind_cast(&statement->binder, &value, column->type, HL_CAST_EXPLICIT,
                            err)); /* A SerDe may have changed the type. */
        hl_project_add(&statement->planner, *plan,
                       hl_symbol_new(&statement->planner, column->name, column->type), value);
    }
    return HL_OK;
}

/* Of its properties, Hive copies only those that its SerDe reads. */
static HlStatus copy_definition(HlStatement *statement, HlQualifiedName like, HlTable *table,
                                HlError *err) {
    static const char *const copied[] = {"avro.schema.literal",
                                         "avro.schema.url",
                                         "field.delim",
                                         "serialization.format",
                                         "serialization.null.format",
                                         "serialization.encoding",
                                         "escape.delim",
                                         "collection.delim",
                                         "mapkey.delim",
                                         "separatorChar",
                                         "quoteChar",
                                         "escapeChar",
                                         "input.regex",
                                         "orc.compress",
                                         "parquet.compression",
                                         "bucketing_version"};
    HlTable *model = NULL;
    HL_TRY(hl_statement_get_table(statement, like, &model, err));
    table->columns = model->columns;
    table->partition_columns = model->partition_columns;
    table->bucketing = model->bucketing;
    table->skew = model->skew;
    table->format = model->kind == HL_TABLE_VIEW ? table->format : model->format;
    for (size_t i = 0; i < HL_COUNT_OF(copied); i++) {
        const char *value = hl_properties_get(&model->properties, copied[i], NULL);
        if (value) {
            hl_properties_set(&table->properties, statement->arena, copied[i], value);
        }
    }
    return HL_OK;
}

/* ---- Storage ---- */

static const char *default_file_format(const HlStatement *statement,
                                       const HlAstCreateTable *create) {
    const HlProperties *settings = statement->environment.settings;
    const char *managed = hl_properties_get(settings, "hive.default.fileformat.managed", "none");
    return create->is_external || hl_string_equals_ignoring_case(hl_string(managed), "none")
               ? hl_properties_get(settings, "hive.default.fileformat", "textfile")
               : managed;
}

static HlStatus define_format(HlStatement *statement, const HlAstCreateTable *create,
                              HlTable *table, HlError *err) {
    if (create->file_format.input_format) {
        HL_TRY(hl_format_named("textfile", &table->format, err));
    }
    HL_TRY(hl_apply_file_format(&create->file_format, &table->format, err));
    table->format.serde = create->row_format.serde ? create->row_format.serde : table->format.serde;
    hl_properties_set_all(&table->format.serde_properties, statement->arena,
                          &create->row_format.properties);
    return HL_OK;
}

/* A renamed external table keeps its folder, which a new table of its old name must not take. */
static HlStatus choose_location(HlStatement *statement, HlTable *table, HlError *err) {
    HL_TRY(hl_location_default(statement, table, &table->location, err));
    const char *usual = table->location;
    for (size_t number = 1;; number++) {
        bool is_taken = false;
        HL_TRY(hl_catalog_location_is_taken(statement->binder.catalog, table->location, &is_taken,
                                            err));
        if (!is_taken) {
            return HL_OK;
        }
        table->location = hl_arena_printf(statement->arena, "%s-%zu", usual, number);
    }
}

static HlStatus make_transactional(HlStatement *statement, HlTable *table, HlError *err) {
    HlFormat format;
    HL_TRY(hl_format_find(&table->format, &format, err));
    hl_properties_set(&table->properties, statement->arena, "transactional", "true");
    if (format.kind != HL_FILE_ORC || table->bucketing.sort_columns.count > 0) {
        hl_properties_set(&table->properties, statement->arena, "transactional_properties",
                          "insert_only");
    }
    return HL_OK;
}

static HlStatus define_properties(HlStatement *statement, const HlAstCreateTable *create,
                                  HlTable *table, HlError *err) {
    HlArena *arena = statement->arena;
    bool is_external = create->is_external ||
                       hl_properties_get_boolean(&create->properties, "EXTERNAL", false);
    bool is_acid_by_default =
        !is_external && !create->is_temporary &&
        !hl_properties_get(&create->properties, "transactional", NULL) &&
        hl_properties_get_boolean(statement->environment.settings, "hive.create.as.acid", false);
    if (create->is_transactional || is_acid_by_default) {
        HL_TRY(make_transactional(statement, table, err));
    }
    hl_properties_set_all(&table->properties, arena, &create->properties);
    if (create->comment) {
        hl_properties_set(&table->properties, arena, "comment", create->comment);
    }
    if (is_external) {
        table->kind = HL_TABLE_EXTERNAL;
        hl_properties_set(&table->properties, arena, "EXTERNAL", "TRUE");
    }
    return HL_OK;
}

static HlStatus define_table(HlStatement *statement, const HlAstCreateTable *create, HlTable *table,
                             HlPlan **plan, HlError *err) {
    table->columns = create->columns;
    table->partition_columns = create->partition_columns;
    table->bucketing = create->bucketing;
    table->skew = create->skew;
    hl_properties_set(&table->properties, statement->arena, "bucketing_version", "2");
    HL_TRY(hl_format_named(default_file_format(statement, create), &table->format, err));
    if (create->like.name) {
        HL_TRY(copy_definition(statement, create->like, table, err));
    }
    HL_TRY(define_format(statement, create, table, err));
    HL_TRY(define_properties(statement, create, table, err));
    HL_TRY(create->location
               ? hl_location_resolve(statement, create->location, &table->location, err)
               : choose_location(statement, table, err));
    if (create->query) {
        return define_from_query(statement, create, table, plan, err);
    }
    HL_TRY(hl_table_add_constraints(statement, table, &create->constraints, err));
    return hl_table_settle(statement, table, err);
}

/* ---- The statement ---- */

static HlStatus check_absent(HlStatement *statement, const HlAstCreateTable *create,
                             const HlTable *table, bool *is_absent, HlError *err) {
    HlTable *existing = NULL;
    HL_TRY(hl_catalog_find_table_among(statement->binder.catalog, statement->arena,
                                       table->is_temporary, table->database, table->name, &existing,
                                       err));
    *is_absent = existing == NULL;
    return *is_absent || create->if_not_exists
               ? HL_OK
               : hl_fail(err, HL_ERROR_SEMANTIC, "Table already exists: %s.%s", table->database,
                         table->name);
}

static HlStatus check_no_files(HlStatement *statement, const HlTable *table, HlError *err) {
    const char *folder = hl_location_path(statement, table->location);
    HlFileList files = {0};
    HL_TRY(hl_warehouse_list_data(statement->session->warehouse, statement->arena, folder, &files,
                                  err));
    return files.count == 0
               ? HL_OK
               : hl_fail(
                     err, HL_ERROR_SEMANTIC,
                     "a table that is created AS a query needs an empty LOCATION, and %s has files",
                     folder);
}

HlStatus hl_run_create_table(HlStatement *statement, const HlAstCreateTable *create, HlError *err) {
    HlTable *table = NULL;
    HlPlan *plan = NULL;
    HlTableWriter *writer = NULL;

    bool is_absent = true;
    HL_TRY(check_form(create, err));
    HL_TRY(hl_table_new(statement, create->name, &table, err));
    table->is_temporary = create->is_temporary;
    HL_TRY(check_absent(statement, create, table, &is_absent, err));
    if (!is_absent) {
        return HL_OK;
    }
    HL_TRY(define_table(statement, create, table, &plan, err));
    if (plan && create->location) {
        HL_TRY(check_no_files(statement, table, err));
    }
    if (plan) {
        HL_TRY(hl_stage_rows(statement, (HlWriteTarget){table, .overwrite = !create->location},
                             plan, &writer, err));
    }
    if (statement->explanation) {
        return HL_OK;
    }

    /* Another connection may have come first. */
    HL_TRY(hl_transaction_lock(statement->transaction, err));

    HL_TRY(check_absent(statement, create, table, &is_absent, err));
    if (!is_absent) {
        return HL_OK;
    }
    HL_TRY(hl_table_store(statement, table, err));
    HL_TRY(hl_location_create(statement, table->location, err));
    if (writer) {
        HL_TRY(hl_table_writer_publish(writer, err));
    }
    return hl_transaction_commit(statement->transaction, err);
}
