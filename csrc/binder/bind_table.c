/* What a name in FROM stands for, and TABLESAMPLE. */
#include "base/suggest.h"
#include "binder/scope.h"
#include "formats/format.h"
#include "plan/memory_table.h"

HlRelation hl_bind_scan(HlBinder *binder, const HlTable *table, const char *alias) {
    HlRelation relation = {.plan = hl_plan_new(binder->planner, HL_PLAN_SCAN, NULL)};
    HlScan *scan = &relation.plan->scan;
    scan->table = table;
    const HlColumnDefinitionList *lists[] = {&table->columns, &table->partition_columns};
    for (size_t list = 0; list < HL_COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            hl_relation_add_column(binder, &relation, alias, lists[list]->items[i].name,
                                   lists[list]->items[i].type);
            relation.columns.items[relation.columns.count - 1].is_partition =
                lists[list] == &table->partition_columns;
        }
    }
    static const struct {
        const char *name;
        HlTypeKind type;
    } hidden[] = {[HL_VIRTUAL_FILE_NAME] = {"input__file__name", HL_STRING},
                  [HL_VIRTUAL_ROW_ID] = {HL_ROW_ID_COLUMN, HL_BIGINT},
                  [HL_VIRTUAL_OFFSET] = {"block__offset__inside__file", HL_BIGINT}};
    bool has_offsets = hl_format_kind(&table->format) == HL_FILE_TEXT;
    for (size_t i = 0; i < (has_offsets ? HL_COUNT_OF(hidden) : HL_VIRTUAL_OFFSET); i++) {
        hl_relation_add_column(binder, &relation, alias, hidden[i].name, hl_type(hidden[i].type));
        relation.columns.items[relation.columns.count - 1].is_hidden = true;
    }
    for (size_t i = 0; i < relation.columns.count; i++) {
        HL_APPEND(hl_binder_arena(binder), &scan->columns, {relation.columns.items[i].symbol, i});
    }
    return relation;
}

/* The plan is null unless the host has registered the name. */
static HlRelation bind_registered(HlBinder *binder, HlQualifiedName name) {
    const HlRegisteredTable *entry =
        name.database || !binder->registered_tables
            ? NULL
            : hl_map_get(binder->registered_tables, hl_string(name.name));
    if (!entry || !entry->table) {
        return (HlRelation){0};
    }
    HlArena *arena = hl_binder_arena(binder);
    HlRelation relation = {.plan = hl_plan_new(binder->planner, HL_PLAN_MEMORY, NULL)};
    const HlType *row = hl_type_in_zone(arena, hl_memory_table_row_type(entry->table),
                                        binder->planner->environment->zone);
    hl_memory_table_hold(entry->table, arena);
    relation.plan->memory.table = entry->table;
    relation.plan->memory.name = entry->name;
    for (size_t i = 0; i < row->child_count; i++) {
        HL_APPEND(arena, &relation.plan->memory.columns,
                  hl_relation_add_column(binder, &relation, NULL, row->names[i], row->children[i]));
    }
    return relation;
}

/* ---- Views ---- */

static bool is_free_output(const HlNamedColumnList *columns, size_t position, const char *name) {
    return position < columns->count && columns->items[position].symbol &&
           (!name || hl_text_equals(columns->items[position].name, name));
}

/* A star may have gained columns since the view was made. A name that was made up is only a
 * position. */
static size_t find_output(const HlNamedColumnList *columns, const char *name, size_t position) {
    if (is_free_output(columns, position, name)) {
        return position;
    }
    for (size_t i = 0; i < columns->count; i++) {
        if (is_free_output(columns, i, name)) {
            return i;
        }
    }
    bool is_made_up = hl_string_starts_with(hl_string(name), HL_LITERAL("_c"));
    return is_made_up && is_free_output(columns, position, NULL) ? position : HL_NOT_FOUND;
}

static HlStatus bind_view_query(HlBinder *binder, const HlTable *view, HlRelation *relation,
                                HlError *err) {
    HlBinder inner = *binder;
    inner.database = view->view_database;
    inner.registered_tables = NULL;
    inner.is_in_view = true;
    inner.names_by_place =
        !hl_properties_get_boolean(&view->properties, HL_VIEW_HAS_HIVE_NAMES, false);
    inner.ctes = NULL;
    inner.outer = NULL;
    HlAstQuery *query = NULL;
    HlRelation all;
    HL_TRY(hl_parse_query_text(hl_binder_arena(binder), view->view_text, &query, err));
    HL_TRY(hl_bind_query(&inner, query, &all, err));
    *relation = (HlRelation){.plan = all.plan};
    for (size_t i = 0; i < view->view_outputs.count; i++) {
        const char *name = view->view_outputs.items[i];
        size_t found = find_output(&all.columns, name, i);
        if (found == HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_NO_COLUMN, "Invalid column reference '%s'", name);
        }
        size_t own = view->columns.count;
        HL_APPEND(hl_binder_arena(binder), &relation->columns,
                  {.name = i < own ? view->columns.items[i].name
                                   : view->partition_columns.items[i - own].name,
                   .symbol = all.columns.items[found].symbol});
        all.columns.items[found].symbol = NULL;
    }
    return HL_OK;
}

/* An error's position would be in the view's text, so it is given that of the view's name. */
static HlStatus bind_view(HlBinder *binder, const HlTable *view, HlSpan span, HlRelation *relation,
                          HlError *err) {
    if (bind_view_query(binder, view, relation, err) == HL_OK) {
        return HL_OK;
    }
    err->span = span;
    return hl_error_append(err, " in the definition of view %s", view->name);
}

/* ---- Samples ---- */

static HlStatus bind_sample_keys(HlBinder *binder, const HlAstRelation *syntax,
                                 const HlTable *table, const HlRelation *relation,
                                 HlExpressionList *keys, HlError *err) {
    HL_TRY(hl_bind_expressions(binder,
                               &(HlScope){.clause = "TABLESAMPLE", .columns = &relation->columns},
                               &syntax->sample.keys, keys, err));
    for (size_t i = 0; syntax->sample.keys.count == 0 && i < table->bucketing.columns.count; i++) {
        size_t column = hl_columns_find(&table->columns, table->bucketing.columns.items[i]);
        HL_APPEND(hl_binder_arena(binder), keys,
                  hl_expression_column(hl_binder_arena(binder),
                                       relation->columns.items[column].symbol, syntax->span));
    }
    return keys->count > 0
               ? HL_OK
               : hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                            "Sampling expression needed for non-bucketed table %s", table->name);
}

/* Hive samples by size in whole blocks, and never less than one; here that is the whole table. */
static HlStatus apply_sample(HlBinder *binder, const HlAstRelation *syntax, const HlTable *table,
                             HlRelation *relation, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    const HlAstSample *sample = &syntax->sample;
    if (sample->kind == HL_SAMPLE_ROWS) {
        relation->plan = hl_plan_limit(binder->planner, relation->plan, 0, (size_t)sample->number);
    }
    if (sample->kind != HL_SAMPLE_BUCKET) {
        return HL_OK;
    }
    HlExpressionList keys = {0};
    const HlExpression *value = NULL;
    bool is_murmur =
        hl_text_equals(hl_properties_get(&table->properties, "bucketing_version", "1"), "2");
    HL_TRY(bind_sample_keys(binder, syntax, table, relation, &keys, err));
    HL_TRY(hl_bind_builtin(binder, is_murmur ? "murmur_hash" : "hash", keys.items, keys.count,
                           &value, err));
    const char *operators[] = {"&", "%", "="};
    int64_t operands[] = {INT32_MAX, sample->bucket_count, sample->number - 1};
    for (size_t i = 0; i < HL_COUNT_OF(operators); i++) {
        value = hl_builtin_call(
            binder->planner, operators[i],
            (const HlExpression *[]){value, hl_expression_integer(arena, HL_BIGINT, operands[i])},
            2);
    }
    HlExpressionList conditions = {0};
    HL_APPEND(arena, &conditions, value);
    relation->plan = hl_plan_filter(binder->planner, relation->plan, conditions);
    return HL_OK;
}

static HlStatus find_table(HlBinder *binder, HlQualifiedName name, HlTable **table, HlError *err) {
    if (hl_catalog_get_table(binder->catalog, hl_binder_arena(binder), binder->database, name,
                             table, err) == HL_OK) {
        return HL_OK;
    }
    HlNameList ctes = {0};
    if (err->kind == HL_ERROR_NO_TABLE && !name.database) {
        hl_binder_list_ctes(binder, &ctes);
    }
    return hl_suggest_from(name.name, &ctes, err);
}

HlStatus hl_bind_table(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                       HlError *err) {
    const char *alias = syntax->alias ? syntax->alias : syntax->table.name;
    HlTable *table = NULL;
    HL_TRY(hl_bind_cte(binder, syntax->table, relation, err));
    if (!relation->plan) {
        *relation = bind_registered(binder, syntax->table);
    }
    if (!relation->plan) {
        HL_TRY(find_table(binder, syntax->table, &table, err));
        HL_APPEND(hl_binder_arena(binder), &binder->planner->tables, table);
        if (!table->view_text) {
            *relation = hl_bind_scan(binder, table, alias);
            return apply_sample(binder, syntax, table, relation, err);
        }
        HL_TRY(bind_view(binder, table, syntax->table.span, relation, err));
    }
    /* Hive ignores the TABLESAMPLE of anything but a table. */
    return hl_relation_rename(binder, relation, alias, &(HlNameList){0}, syntax->span, err);
}
