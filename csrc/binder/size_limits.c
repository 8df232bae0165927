/* Passes over plans and types recurse, and cannot fail. Views, CTEs and macros can multiply what a
 * short text says, so what is too large for those passes is refused here. */
#include "binder/size_limits.h"

#include "base/map.h"
#include "base/stack.h"

/* A level's stack in the hungriest pass, with a margin. */
enum { STACK_PER_NODE = 1536, STACK_PER_CALL = 512 };
enum { MAX_DEPTH = 2500, MAX_OPERANDS = 10000000, MAX_TYPE_DEPTH = 1000, MAX_TYPE_PARTS = 100000 };

enum { MAX_PLAN_MEGABYTES = 512, MAX_TABLE_MENTIONS = 50000 };

HlStatus hl_check_growth(const HlPlanner *planner, HlError *err) {
    if (planner->tables.count > MAX_TABLE_MENTIONS) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "with its views, the statement names tables more than the limit of %d times",
                       MAX_TABLE_MENTIONS);
    }
    if (hl_arena_size(planner->arena) >> 20 > MAX_PLAN_MEGABYTES) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "the statement's plan is larger than the limit of %d MB",
                       MAX_PLAN_MEGABYTES);
    }
    HL_TRY(hl_stack_check(0, err));
    return hl_environment_poll(planner->environment, false, err);
}

typedef struct {
    size_t nodes;
    size_t stack; /* For its expressions too, which rewrites may put one inside another. */
} Depth;

typedef struct {
    HlArena *arena;
    HlMap shared; /* The Depth of each shared plan, by its address. */
    size_t operand_count;
    size_t tallest; /* Of the latest node's expressions. */
} Walk;

static void descend(Walk *walk, const HlExpression *expression, size_t depth) {
    walk->tallest = hl_max(walk->tallest, depth);
    bool has_room = depth < 16 || hl_stack_spare() > 0;
    for (size_t i = 0; expression->kind == HL_EXPRESSION_CALL && i < expression->arguments.count &&
                       has_room && ++walk->operand_count <= MAX_OPERANDS;
         i++) {
        descend(walk, expression->arguments.items[i], depth + 1);
    }
}

static void visit(void *walk, const HlExpression **place) { descend(walk, *place, 0); }

static HlStatus measure(Walk *walk, HlPlan *plan, Depth *depth, HlError *err);

static HlStatus measure_shared(Walk *walk, HlSharedPlan *const *source, Depth *depth,
                               HlError *err) {
    HlString key = {(const char *)source, sizeof *source};
    Depth *known = hl_map_get(&walk->shared, key);
    if (!known) {
        known = HL_NEW(walk->arena, Depth);
        HL_TRY(measure(walk, (*source)->plan, known, err));
        hl_map_put(&walk->shared, walk->arena, key, known);
    }
    *depth = *known;
    return HL_OK;
}

static HlStatus measure(Walk *walk, HlPlan *plan, Depth *depth, HlError *err) {
    *depth = (Depth){0};
    HL_TRY(hl_stack_check(0, err));
    if (plan->kind == HL_PLAN_SHARED) {
        HL_TRY(measure_shared(walk, &plan->shared.source, depth, err));
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        Depth input;
        HL_TRY(measure(walk, plan->inputs.items[i], &input, err));
        *depth = (Depth){hl_max(depth->nodes, input.nodes), hl_max(depth->stack, input.stack)};
    }
    walk->tallest = 0;
    hl_plan_visit_expressions(plan, visit, walk);
    if (walk->operand_count > MAX_OPERANDS) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "the statement expands to more than the limit of %d operands", MAX_OPERANDS);
    }
    depth->stack += STACK_PER_NODE + (walk->tallest * STACK_PER_CALL);
    return ++depth->nodes <= MAX_DEPTH
               ? HL_OK
               : hl_fail(err, HL_ERROR_SEMANTIC,
                         "the statement chains more than the limit of %d joins, subqueries, "
                         "windows and other steps",
                         MAX_DEPTH);
}

HlStatus hl_check_plan_size(HlArena *arena, HlPlan *plan, HlError *err) {
    Depth depth;
    HL_TRY(measure(&(Walk){.arena = arena}, plan, &depth, err));
    return hl_stack_check(depth.stack, err);
}

static bool fits(const HlType *type, size_t depth, size_t *parts_left) {
    bool is_fit = depth <= MAX_TYPE_DEPTH && --*parts_left > 0;
    for (size_t i = 0; is_fit && i < type->child_count; i++) {
        is_fit = fits(type->children[i], depth + 1, parts_left);
    }
    return is_fit;
}

HlStatus hl_check_type_size(const HlType *type, HlError *err) {
    return fits(type, 0, &(size_t){MAX_TYPE_PARTS})
               ? HL_OK
               : hl_fail(err, HL_ERROR_SEMANTIC,
                         "a type may nest at most %d levels deep, and have at most %d parts",
                         MAX_TYPE_DEPTH, MAX_TYPE_PARTS);
}
