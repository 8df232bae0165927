#include "commands/statement.h"

#include "commands/distribute.h"
#include "commands/explain.h"
#include "formats/misreads.h"
#include "optimizer/optimizer.h"
#include "types/clock.h"

HlStatus hl_statement_new(HlSession *session, HlArena *arena, HlOptions options,
                          HlStatement **created, HlError *err) {
    HlStatement *statement = *created = HL_NEW(arena, HlStatement);
    const HlTimeZone *zone = NULL;
    HlTime now;
    HL_TRY(hl_clock_read(&session->settings, &zone, &now, err));
    /* A copy, since the rows may be produced after a later SET. */
    HlProperties *settings = HL_NEW(arena, HlProperties);
    for (size_t i = 0; i < session->settings.count; i++) {
        HL_APPEND(arena, settings, session->settings.items[i]);
    }

    statement->session = session;
    statement->arena = arena;
    statement->environment = (HlEnvironment){
        .host = &session->host,
        .settings = settings,
        .options = options,
        .is_cancelled = HL_NEW(arena, atomic_bool),
        .catalog = session->warehouse->catalog,
        .deadline = hl_arena_copy(arena, &(HlDeadline){options.timeout}, sizeof(HlDeadline)),
        .resources = session->resources,
        .database = session->database,
        .zone = zone,
        .now = now,
        .misreads = hl_misreads_new(arena),
    };
    statement->planner = (HlPlanner){.arena = arena, .environment = &statement->environment};
    statement->binder = (HlBinder){.planner = &statement->planner,
                                   .catalog = session->warehouse->catalog,
                                   .registry = session->registry,
                                   .macros = session->macros,
                                   .registered_tables = &session->registered_tables,
                                   .database = session->database};
    statement->transaction = hl_transaction_new(arena, session->warehouse);
    statement->execution = (HlExecution){
        .arena = arena, .environment = &statement->environment, .warehouse = session->warehouse};
    return HL_OK;
}

HlStatus hl_statement_open(HlStatement *statement, HlPlan *plan, HlCursor **cursor, HlError *err) {
    HlPlanList plans = {&plan, 1, 1};
    HL_TRY(hl_optimize(&statement->planner, statement->transaction, &plans, err));
    HL_TRY(hl_statement_distribute(statement, &plans, (HlTableWriter *[]){NULL}, err));
    *cursor = NULL;
    return hl_statement_admit(statement, plan)
               ? hl_cursor_open(&statement->execution, plan, cursor, err)
               : HL_OK;
}

void hl_statement_show(HlStatement *statement, const char *const *column_names, size_t column_count,
                       const HlNameList *cells) {
    HlArena *arena = statement->arena;
    HlPlan *values = hl_plan_new(&statement->planner, HL_PLAN_VALUES, NULL);
    statement->result = (HlRelation){.plan = values};
    for (size_t i = 0; i < column_count; i++) {
        HL_APPEND(arena, &values->output,
                  hl_symbol_new(&statement->planner, column_names[i], hl_type(HL_STRING)));
        HL_APPEND(
            arena, &statement->result.columns,
            {.name = column_names[i], .symbol = values->output.items[i], .label = column_names[i]});
    }
    for (size_t i = 0; i < cells->count; i++) {
        if (i % column_count == 0) {
            HL_APPEND(arena, &values->rows, {0});
        }
        const char *cell = cells->items[i];
        HL_APPEND(arena, &values->rows.items[i / column_count],
                  cell ? hl_expression_string(arena, hl_string(cell))
                       : hl_expression_constant(arena, hl_vector_null(arena, hl_type(HL_STRING))));
    }
}

HlStatus hl_statement_get_table(HlStatement *statement, HlQualifiedName name, HlTable **table,
                                HlError *err) {
    return hl_catalog_get_table(statement->binder.catalog, statement->arena,
                                statement->session->database, name, table, err);
}

HlNamedColumnList hl_statement_name_columns(HlStatement *statement, const char *table,
                                            const HlColumnDefinitionList *columns) {
    HlNamedColumnList named = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const HlColumnDefinition *column = &columns->items[i];
        HL_APPEND(statement->arena, &named,
                  {.table = table,
                   .name = column->name,
                   .symbol = hl_symbol_new(&statement->planner, column->name, column->type)});
    }
    return named;
}

static HlStatus dispatch(HlStatement *statement, const HlAstStatement *syntax, HlError *err) {
    switch (syntax->kind) {
    case HL_STATEMENT_QUERY:
        return hl_bind_query(&statement->binder, syntax->query, &statement->result, err);
    case HL_STATEMENT_EXPLAIN:
        return hl_run_explain(statement, syntax->explain, err);
    case HL_STATEMENT_SHOW:
        return hl_run_show_command(statement, syntax->show, err);
    case HL_STATEMENT_WRITE:
        return hl_run_write_command(statement, syntax->write, err);
    case HL_STATEMENT_DEFINITION:
        return hl_run_definition(statement, syntax->definition, err);
    case HL_STATEMENT_FUNCTION:
        return hl_run_function_command(statement, syntax->function, err);
    case HL_STATEMENT_MACRO:
        return hl_run_macro_command(statement, syntax->macro, err);
    case HL_STATEMENT_PREPARED:
        return hl_run_prepared_command(statement, syntax->prepared, err);
    case HL_STATEMENT_RESOURCE:
        return hl_run_resource_command(statement, syntax->resource, err);
    case HL_STATEMENT_SESSION:
        return hl_run_session_command(statement, syntax->session, err);
    }
    __builtin_unreachable();
}

HlStatus hl_statement_run(HlStatement *statement, const HlAstStatement *syntax, HlError *err) {
    const HlBudget *budget = hl_arena_budget(statement->arena);
    HL_TRY(hl_budget_check(budget, err));
    HlStatus status = dispatch(statement, syntax, err);
    HL_TRY(hl_budget_check(budget, err)); /* The true cause, if the statement failed too. */
    return status;
}
