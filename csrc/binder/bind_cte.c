/* WITH. A name's query is bound when it is first used, and runs once however often it is. */
#include "binder/scope.h"

struct HlCteScope {
    const HlAstCte *syntax;
    struct HlCteScope *next; /* What its query can see. */
    const HlOuterQuery *outer;
    HlRelation relation; /* Once it is bound. */
};

HlStatus hl_binder_add_ctes(HlBinder *binder, const HlAstCteList *ctes, HlError *err) {
    HlMap seen = {0};
    for (size_t i = 0; i < ctes->count; i++) {
        const HlAstCte *cte = &ctes->items[i];
        if (hl_map_get(&seen, hl_string(cte->name))) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, cte->span, "Ambiguous table alias '%s'",
                              cte->name);
        }
        struct HlCteScope scope = {.syntax = cte, .next = binder->ctes, .outer = binder->outer};
        binder->ctes = hl_arena_copy(hl_binder_arena(binder), &scope, sizeof scope);
        hl_map_put(&seen, hl_binder_arena(binder), hl_string(cte->name), binder->ctes);
    }
    return HL_OK;
}

HlStatus hl_bind_cte(HlBinder *binder, HlQualifiedName name, HlRelation *relation, HlError *err) {
    struct HlCteScope *cte = name.database ? NULL : binder->ctes;
    while (cte && !hl_text_equals(cte->syntax->name, name.name)) {
        cte = cte->next;
    }
    if (!cte || cte->relation.plan) {
        *relation = cte ? hl_relation_share(binder, &cte->relation) : (HlRelation){0};
        return HL_OK;
    }
    HlBinder inner = *binder;
    inner.ctes = cte->next;
    inner.outer = cte->outer;
    HL_TRY(hl_bind_query(&inner, cte->syntax->query, &cte->relation, err));
    HL_TRY(hl_relation_rename(binder, &cte->relation, name.name, &cte->syntax->columns,
                              cte->syntax->span, err));
    *relation = cte->relation;
    return HL_OK;
}
