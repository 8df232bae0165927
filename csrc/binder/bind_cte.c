/* WITH. A name's query is bound when it is first used, and runs once however often it is. */
#include "binder/scope.h"

typedef struct {
    const HlAstCte *syntax;
    bool is_started;
    HlRelation relation; /* Once it is bound. */
} Cte;

/* As in Hive, the queries of one WITH see each other, in any order. */
struct HlCteScope {
    const HlAstCteList *syntax;
    HlMap ctes;
    struct HlCteScope *next;
    const HlOuterQuery *outer;
};

HlStatus hl_binder_add_ctes(HlBinder *binder, const HlAstCteList *ctes, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    struct HlCteScope scope = {.syntax = ctes, .next = binder->ctes, .outer = binder->outer};
    for (size_t i = 0; i < ctes->count; i++) {
        const HlAstCte *syntax = &ctes->items[i];
        if (hl_map_get(&scope.ctes, hl_string(syntax->name))) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "Ambiguous table alias '%s'",
                              syntax->name);
        }
        hl_map_put(&scope.ctes, arena, hl_string(syntax->name),
                   hl_arena_copy(arena, &(Cte){.syntax = syntax}, sizeof(Cte)));
    }
    binder->ctes = ctes->count > 0 ? hl_arena_copy(arena, &scope, sizeof scope) : binder->ctes;
    return HL_OK;
}

void hl_binder_list_ctes(const HlBinder *binder, HlNameList *names) {
    for (const struct HlCteScope *scope = binder->ctes; scope; scope = scope->next) {
        for (size_t i = 0; i < scope->syntax->count; i++) {
            HL_APPEND(hl_binder_arena(binder), names, scope->syntax->items[i].name);
        }
    }
}

HlStatus hl_bind_cte(HlBinder *binder, HlQualifiedName name, HlRelation *relation, HlError *err) {
    struct HlCteScope *scope = name.database ? NULL : binder->ctes;
    Cte *cte = NULL;
    while (scope && !(cte = hl_map_get(&scope->ctes, hl_string(name.name)))) {
        scope = scope->next;
    }
    if (!cte || cte->relation.plan) {
        *relation = cte ? hl_relation_share(binder, &cte->relation) : (HlRelation){0};
        return HL_OK;
    }
    if (cte->is_started) {
        return hl_fail_at(
            err, HL_ERROR_SEMANTIC, name.span,
            "Recursive cte %s detected; to mean a table of that name, put its database before it",
            name.name);
    }
    cte->is_started = true;
    HlBinder inner = *binder;
    inner.ctes = scope;
    inner.outer = scope->outer;
    HL_TRY(hl_bind_query(&inner, cte->syntax->query, relation, err));
    HL_TRY(hl_relation_rename(binder, relation, name.name, &cte->syntax->columns, cte->syntax->span,
                              err));
    cte->relation = *relation;
    return HL_OK;
}
