#include "binder/scope.h"

const HlSymbol *hl_relation_add_column(HlBinder *binder, HlRelation *relation, const char *table,
                                       const char *name, const HlType *type) {
    const HlSymbol *symbol = hl_symbol_new(binder->planner, name, type);
    HL_APPEND(hl_binder_arena(binder), &relation->plan->output, symbol);
    HL_APPEND(hl_binder_arena(binder), &relation->columns,
              {.table = table, .name = name, .symbol = symbol, .label = name});
    return symbol;
}

HlStatus hl_columns_append(HlArena *arena, HlNamedColumnList *columns,
                           const HlNamedColumnList *more, HlSpan span, HlError *err) {
    size_t count = columns->count;
    for (size_t i = 0; i < more->count; i++) {
        const char *alias = more->items[i].table;
        for (size_t known = 0; (i == 0 || alias != more->items[i - 1].table) && known < count;
             known++) {
            bool is_first = known == 0 ||
                            columns->items[known].table != columns->items[known - 1].table;
            if (is_first && hl_text_equals(columns->items[known].table, alias)) {
                return hl_fail_at(err, HL_ERROR_SEMANTIC, span, "Ambiguous table alias '%s'",
                                  alias);
            }
        }
        HL_APPEND(arena, columns, more->items[i]);
    }
    return HL_OK;
}

HlStatus hl_relation_rename(HlBinder *binder, HlRelation *relation, const char *alias,
                            const HlNameList *names, HlSpan span, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    if (names->count > relation->columns.count) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, span,
                          "%s is given %zu column names, but has %zu columns", alias, names->count,
                          relation->columns.count);
    }
    HlNamedColumnList renamed = {0};
    for (size_t i = 0; i < relation->columns.count; i++) {
        HlNamedColumn column = relation->columns.items[i];
        column.table = alias;
        column.name = i < names->count ? names->items[i] : column.name;
        if (i < names->count && hl_names_find(names, column.name) < i) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, span, "the column name %s is given twice",
                              column.name);
        }
        HL_APPEND(arena, &renamed, column);
    }
    relation->columns = renamed;
    return HL_OK;
}

HlRelation hl_relation_share(HlBinder *binder, const HlRelation *relation) {
    HlRelation again = {.plan = hl_plan_share(binder->planner, relation->plan)};
    for (size_t i = 0; i < relation->columns.count; i++) {
        HlNamedColumn column = relation->columns.items[i];
        column.symbol =
            again.plan->output.items[hl_symbols_find(&relation->plan->output, column.symbol)];
        HL_APPEND(hl_binder_arena(binder), &again.columns, column);
    }
    return again;
}
