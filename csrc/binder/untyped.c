#include "binder/untyped.h"

static bool holds_void(const HlType *type) {
    bool is_found = type->kind == HL_VOID;
    for (size_t i = 0; i < type->child_count; i++) {
        is_found |= holds_void(type->children[i]);
    }
    return is_found;
}

void hl_untyped_note(HlPlanner *planner, const HlBinding *binding) {
    planner->has_untyped_call |= (binding->flags & HL_FUNCTION_LEARNS_TYPE) &&
                                 holds_void(binding->result_type);
}

bool hl_untyped_among(const HlPlanner *planner, const HlExpressionList *arguments) {
    for (size_t i = 0; planner->has_untyped_call && i < arguments->count; i++) {
        const HlExpression *argument = arguments->items[i];
        if (argument->kind != HL_EXPRESSION_CONSTANT && holds_void(argument->type)) {
            return true;
        }
    }
    return false;
}

static HlStatus do_nothing(HlCall *) { return HL_OK; }

static HlStatus give_nulls(HlCall *call) {
    for (size_t row = 0; row < call->row_count; row++) {
        hl_vector_set_null(call->result, row);
    }
    return HL_OK;
}

/* With no aliases, it has all the columns that explode and posexplode might. */
static HlStatus bind_columns(HlBinding *binding, HlError *) {
    static const char *usual[] = {"col", "pos", "val", "key", "value"};
    HlNameList names = binding->column_aliases.count > 0 ? binding->column_aliases
                                                         : (HlNameList){usual, HL_COUNT_OF(usual)};
    const HlType **types = HL_NEW_ARRAY(binding->arena, const HlType *, names.count);
    for (size_t i = 0; i < names.count; i++) {
        types[i] = hl_type(HL_VOID);
    }
    binding->result_type = hl_type_array(
        binding->arena, hl_type_nested(binding->arena, HL_STRUCT, types, names.items, names.count));
    return HL_OK;
}

HlOverloads hl_untyped_stand_in(HlArena *arena, const HlFunction *refusing) {
    static const HlAggregateDef aggregate = {
        .state_size = 1, .update = do_nothing, .merge = do_nothing, .finish = give_nulls};
    static const HlPattern any = {HL_PATTERN_KINDS, .first = HL_VOID, .last = HL_UNION};
    bool is_table = refusing->flags & HL_FUNCTION_TABLE;
    HlFunction function = {
        .signature = "untyped(any...) -> void",
        .flags = HL_FUNCTION_SEES_NULLS | HL_FUNCTION_GUARDED | (is_table ? HL_FUNCTION_TABLE : 0),
        .bind = is_table ? bind_columns : NULL,
        .run = give_nulls,
        .aggregate = refusing->aggregate ? &aggregate : NULL,
    };
    HlPattern nothing = {HL_PATTERN_EXACT, hl_type(HL_VOID)};
    HlOverload overload = {
        hl_arena_copy(arena, &function, sizeof function),
        {.is_variadic = true, .result = hl_arena_copy(arena, &nothing, sizeof nothing)}};
    HlOverloads overloads = {0};
    HL_APPEND(arena, &overload.signature.parameters, &any);
    HL_APPEND(arena, &overloads, overload);
    return overloads;
}
