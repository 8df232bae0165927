/* CREATE VIEW and ALTER VIEW ... AS. */
#include "commands/ddl/ddl.h"

static HlStatus define_columns(HlStatement *statement, const HlAstCreateView *create, HlTable *view,
                               HlError *err) {
    HlArena *arena = statement->arena;
    HlRelation rows;
    HlColumnDefinitionList columns = {0};
    statement->binder.registered_tables = NULL;
    HL_TRY(hl_bind_defining_query(statement, create->query, true, &rows, &columns, err));
    for (size_t i = 0; i < rows.columns.count; i++) {
        HL_APPEND(arena, &view->view_outputs, rows.columns.items[i].name);
    }
    if (create->columns.count > 0 && create->columns.count != columns.count) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "the view names %zu columns, but its query has %zu",
                       create->columns.count, columns.count);
    }
    for (size_t i = 0; i < create->columns.count; i++) {
        columns.items[i].name = create->columns.items[i].name;
        columns.items[i].comment = create->columns.items[i].comment;
    }
    HL_TRY(hl_check_unique_columns(arena, &columns, err));

    if (create->partition_columns.count >= columns.count) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "a view needs at least one column that is not a partition column");
    }
    view->columns = columns;
    view->columns.count -= create->partition_columns.count;
    for (size_t i = 0; i < create->partition_columns.count; i++) {
        HlColumnDefinition column = columns.items[view->columns.count + i];
        if (!hl_text_equals(column.name, create->partition_columns.items[i])) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "PARTITIONED ON must name the view's last columns, in order");
        }
        HL_APPEND(arena, &view->partition_columns, column);
    }
    return HL_OK;
}

static HlStatus check_sources(const HlPlanner *planner, const HlAstCreateView *create,
                              const HlTable *view, HlError *err) {
    for (size_t i = 0; i < planner->tables.count; i++) {
        const HlTable *source = planner->tables.items[i];
        if (source->is_temporary) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "a view cannot read %s, which is a temporary table", source->name);
        }
        if (create->replaces && source->kind == HL_TABLE_VIEW &&
            hl_text_equals(source->database, view->database) &&
            hl_text_equals(source->name, view->name)) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "Recursive view: %s would read itself",
                           view->name);
        }
    }
    return HL_OK;
}

static HlStatus take_over(HlStatement *statement, const HlAstCreateView *create, const HlTable *old,
                          HlTable *view, HlError *err) {
    HlPartitionList partitions = {0};
    if (!create->replaces) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "Table already exists: %s.%s", old->database,
                       old->name);
    }
    if (old->kind != HL_TABLE_VIEW) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s is a table, which a view cannot replace",
                       old->name);
    }
    HL_TRY(hl_catalog_list_partitions(statement->binder.catalog, statement->arena, old, &partitions,
                                      err));
    if (partitions.count > 0 &&
        !hl_columns_equal(&old->partition_columns, &view->partition_columns)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "view %s has partitions, so its partition columns cannot change", old->name);
    }
    view->id = old->id;
    view->version = old->version;
    view->create_time = old->create_time;
    view->properties = old->properties;
    return HL_OK;
}

HlStatus hl_run_create_view(HlStatement *statement, const HlAstCreateView *create, HlError *err) {
    HlTable *view = NULL;
    HlTable *old = NULL;
    if (create->replaces && create->if_not_exists) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "OR REPLACE and IF NOT EXISTS cannot be combined");
    }
    HL_TRY(hl_table_new(statement, create->name, &view, err));
    view->kind = HL_TABLE_VIEW;
    view->view_text = create->text;
    view->view_database = statement->session->database;
    HL_TRY(define_columns(statement, create, view, err));
    HL_TRY(check_sources(&statement->planner, create, view, err));

    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(create->must_exist
               ? hl_statement_get_table(statement, create->name, &old, err)
               : hl_catalog_find_table_among(statement->binder.catalog, statement->arena, false,
                                             view->database, view->name, &old, err));
    if (old && create->if_not_exists) {
        return HL_OK;
    }
    if (old) {
        HL_TRY(take_over(statement, create, old, view, err));
    }
    hl_properties_set_all(&view->properties, statement->arena, &create->properties);
    hl_properties_set(&view->properties, statement->arena, HL_VIEW_HAS_HIVE_NAMES, "true");
    if (create->comment) {
        hl_properties_set(&view->properties, statement->arena, "comment", create->comment);
    }
    HL_TRY(hl_table_store(statement, view, err));
    return hl_transaction_commit(statement->transaction, err);
}
