#include "commands/explain.h"

static void add_meters(HlArena *arena, HlPlan *plan) {
    if (plan->meter) {
        return;
    }
    plan->meter = HL_NEW(arena, HlMeter);
    for (size_t i = 0; i < plan->inputs.count; i++) {
        add_meters(arena, plan->inputs.items[i]);
    }
    if (plan->kind == HL_PLAN_SHARED) {
        add_meters(arena, plan->shared.source->plan);
    }
}

bool hl_statement_admit(HlStatement *statement, HlPlan *plan) {
    HlExplanation *explanation = statement->explanation;
    if (!explanation) {
        return true;
    }
    HL_APPEND(statement->arena, &explanation->plans, plan);
    if (explanation->analyzes) {
        add_meters(statement->arena, plan);
    }
    return explanation->analyzes;
}

static HlStatus run_query(HlStatement *statement, HlError *err) {
    HlCursor *cursor = NULL;
    HL_TRY(hl_statement_open(statement, statement->result.plan, &cursor, err));
    for (HlBatch batch = {.row_count = 1}; cursor && batch.row_count > 0;) {
        HL_TRY(hl_cursor_next(cursor, &batch, err));
    }
    return HL_OK;
}

HlStatus hl_run_explain(HlStatement *statement, const HlAstExplain *explain, HlError *err) {
    HlArena *arena = statement->arena;
    HlAstStatementKind kind = explain->statement.kind;
    HlExplanation *explanation = statement->explanation = HL_NEW(arena, HlExplanation);
    explanation->analyzes = explain->analyzes;
    statement->environment.function_meters = explain->analyzes ? &explanation->functions : NULL;
    if (kind == HL_STATEMENT_QUERY || kind == HL_STATEMENT_DEFINITION ||
        kind == HL_STATEMENT_WRITE) {
        HL_TRY(hl_statement_run(statement, &explain->statement, err));
    }
    if (statement->result.plan) {
        HL_TRY(run_query(statement, err));
    }
    statement->explanation = NULL;

    HlNameList lines = explanation->notes;
    for (size_t i = 0; i < explanation->plans.count; i++) {
        hl_plan_explain(arena, explanation->plans.items[i], &lines);
    }
    for (size_t i = 0; i < explanation->functions.count; i++) {
        const HlMeter *meter = explanation->functions.items[i];
        HL_APPEND(
            arena, &lines,
            hl_arena_printf(arena, "Function %s  [%s]", meter->name, hl_meter_text(meter, arena)));
    }
    hl_statement_show(statement, (const char *[]){"Explain"}, 1, &lines);
    return HL_OK;
}
