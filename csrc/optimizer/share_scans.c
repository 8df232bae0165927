/* Reads text once for all the scans that want a few of its columns. Other formats cost less to read
 * again, and can pass over row groups for each scan. */
#include "optimizer/conditions.h"
#include "optimizer/estimate.h"
#include "optimizer/rules.h"
#include "storage/snapshot.h"

enum { MIN_SCAN_COUNT = 3, MIN_TEXT_SIZE = 256 << 10, VALUE_SIZE = 32, SHARES_OF_MEMORY = 4 };

typedef HL_LIST(HlPlanList) ScanGroups;

static bool can_share(const HlScan *scan) {
    bool reads_virtual = false;
    for (size_t i = 0; i < scan->columns.count; i++) {
        reads_virtual |= scan->columns.items[i].position >=
                         scan->table->columns.count + scan->table->partition_columns.count;
    }
    return !reads_virtual && hl_table_files_size(scan->files) >= MIN_TEXT_SIZE &&
           hl_format_kind(&scan->table->format) == HL_FILE_TEXT;
}

/* A scan that a LIMIT may stop early is left alone. */
static void group_scans(HlArena *arena, HlPlan *plan, bool may_stop, ScanGroups *groups) {
    bool drains = plan->kind == HL_PLAN_AGGREGATE || plan->kind == HL_PLAN_SORT ||
                  plan->kind == HL_PLAN_WINDOW;
    for (size_t i = 0; i < plan->inputs.count; i++) {
        group_scans(arena, plan->inputs.items[i],
                    plan->kind == HL_PLAN_LIMIT || (may_stop && !drains), groups);
    }
    if (plan->kind != HL_PLAN_SCAN || may_stop || !can_share(&plan->scan)) {
        return;
    }
    size_t group = 0;
    while (group < groups->count &&
           !hl_table_files_are_same(groups->items[group].items[0]->scan.files, plan->scan.files)) {
        group++;
    }
    if (group == groups->count) {
        HL_APPEND(arena, groups, {0});
    }
    HL_APPEND(arena, &groups->items[group], plan);
}

/* The symbols under which `common` reads a scan's columns, which it gains if it lacks them. */
static HlSymbolList adopt_columns(HlPlanner *planner, HlPlan *common, const HlScan *scan) {
    HlSymbolList symbols = {0};
    for (const HlScanColumn *column = scan->columns.items;
         column < scan->columns.items + scan->columns.count; column++) {
        size_t i = 0;
        while (i < common->scan.columns.count &&
               common->scan.columns.items[i].position != column->position) {
            i++;
        }
        if (i == common->scan.columns.count) {
            const HlSymbol *symbol =
                hl_symbol_new(planner, column->symbol->name, column->symbol->type);
            HL_APPEND(planner->arena, &common->scan.columns, {symbol, column->position});
            HL_APPEND(planner->arena, &common->output, symbol);
        }
        HL_APPEND(planner->arena, &symbols, common->output.items[i]);
    }
    return symbols;
}

/* Puts a reader in the scan's place, and gives the scan's condition over the source's symbols. */
static const HlExpression *read_from(HlPlanner *planner, HlSharedPlan *source, HlPlan *plan) {
    HlArena *arena = planner->arena;
    HlScan scan = plan->scan;
    HlPlan *reader = hl_plan_new(planner, HL_PLAN_SHARED, NULL);
    reader->shared.source = source;
    reader->shared.symbols = adopt_columns(planner, source->plan, &scan);
    for (size_t i = 0; i < scan.columns.count; i++) {
        HL_APPEND(arena, &reader->output, scan.columns.items[i].symbol);
    }
    HlSymbolList output = plan->output;
    *plan = *hl_plan_filter(planner, reader, scan.conditions);
    plan->output = scan.conditions.count > 0 ? output : plan->output;
    HlExpressionList sources = hl_expressions_of(arena, &reader->shared.symbols);
    return scan.conditions.count == 0
               ? hl_expression_boolean(arena, true)
               : hl_expression_substitute(
                     arena, hl_conditions_combine(planner, HL_FORM_AND, scan.conditions),
                     &reader->output, &sources);
}

/* To convert and keep a column costs about as much as to find the fields once more. */
static void share(HlPlanner *planner, const HlPlanList *scans) {
    HlPlan *common = hl_plan_new(planner, HL_PLAN_SCAN, NULL);
    common->scan =
        (HlScan){.table = scans->items[0]->scan.table, .files = scans->items[0]->scan.files};
    for (size_t i = 0; i < scans->count && common->output.count <= scans->count; i++) {
        adopt_columns(planner, common, &scans->items[i]->scan);
    }
    double size = hl_estimate_node(planner->arena, common).rows * (double)common->output.count *
                  VALUE_SIZE;
    if (common->output.count > scans->count ||
        size * SHARES_OF_MEMORY > (double)planner->environment->options.memory_limit) {
        return;
    }
    HlSharedPlan *source = hl_arena_copy(planner->arena, &(HlSharedPlan){common}, sizeof *source);
    HlExpressionList alternatives = {0};
    for (size_t i = 0; i < scans->count; i++) {
        const HlExpression *wanted = read_from(planner, source, scans->items[i]);
        if (hl_expressions_find(&alternatives, wanted) == HL_NOT_FOUND) {
            HL_APPEND(planner->arena, &alternatives, wanted);
        }
    }
    hl_condition_factor(
        planner,
        hl_condition_simplify(planner, hl_conditions_combine(planner, HL_FORM_OR, alternatives)),
        &common->scan.conditions);
}

void hl_share_scans(HlPlanner *planner, const HlRoots *roots) {
    ScanGroups groups = {0};
    for (size_t i = 0; i < roots->count && !planner->environment->host->cluster; i++) {
        group_scans(planner->arena, *roots->items[i].plan, false, &groups);
    }
    for (size_t i = 0; i < groups.count; i++) {
        if (groups.items[i].count >= MIN_SCAN_COUNT) {
            share(planner, &groups.items[i]);
        }
    }
}
