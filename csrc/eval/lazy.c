/* The forms whose arguments are evaluated one after another, each for the rows still undecided. */
#include "eval/node.h"
#include "vector/compare.h"

/* Some of the selected rows, by where their results go. */
typedef struct {
    uint32_t *slots;
    size_t count;
} Subset;

typedef struct {
    HlEvaluator *const *arguments;
    size_t argument_count;
    const HlBatch *batch;
    HlSelection rows;
    HlArena *scratch;
    HlVector *result;
    Subset open;
    Subset decided; /* Those that the last step took from `open`. */
    HlError *err;
} Form;

static Subset new_subset(HlArena *arena, size_t capacity) {
    return (Subset){hl_arena_allocate(arena, capacity * sizeof(uint32_t)), 0};
}

static HlSelection slots_of(Subset subset) { return (HlSelection){subset.slots, subset.count}; }

/* While no row is decided, operands are read as they are and not gathered. */
static HlSelection rows_of(const Form *form, Subset subset) {
    return subset.count == form->rows.count
               ? form->rows
               : hl_selection_narrow(form->rows, slots_of(subset), form->scratch);
}

static HlStatus evaluate_flat(Form *form, size_t argument, Subset subset, HlVector *values) {
    HL_TRY(hl_evaluate(form->arguments[argument], form->batch, rows_of(form, subset), form->scratch,
                       values, form->err));
    *values = hl_vector_flatten(values, subset.count, form->scratch);
    return HL_OK;
}

/* Decides the open rows that are `valid` and, if there are `answers`, have the wanted one. */
static void decide(Form *form, const uint64_t *valid, const uint8_t *answers, bool wanted) {
    Subset open = form->open;
    Subset decided = form->decided;
    size_t count = open.count;
    open.count = decided.count = 0;
    bool has_nulls = !hl_bits_all_set(valid, count);
    for (size_t i = 0; i < count; i++) {
        bool is_decided = (!has_nulls || hl_bit_get(valid, i)) & (!answers || answers[i] == wanted);
        open.slots[open.count] = decided.slots[decided.count] = open.slots[i];
        decided.count += is_decided;
        open.count += !is_decided;
    }
    form->open = open;
    form->decided = decided;
}

static HlStatus take_results(Form *form, size_t argument, Subset subset) {
    if (subset.count == 0) {
        return HL_OK;
    }
    HlVector values;
    HL_TRY(hl_evaluate(form->arguments[argument], form->batch, rows_of(form, subset), form->scratch,
                       &values, form->err));
    return hl_vector_scatter(form->result, slots_of(subset), &values, form->scratch, form->err);
}

/* `decisive` is true for OR and false for AND. A NULL stands unless a later operand decides. */
static HlStatus evaluate_logic(Form *form, bool decisive) {
    memset(form->result->booleans, !decisive, form->open.count);
    bool has_nulls = false;
    for (size_t argument = 0; argument < form->argument_count && form->open.count > 0; argument++) {
        HlArenaMark mark = hl_arena_mark(form->scratch);
        HlVector answers;
        HL_TRY(evaluate_flat(form, argument, form->open, &answers));
        size_t with_nulls = hl_bits_all_set(answers.validity, form->open.count) ? 0
                                                                                : form->open.count;
        for (size_t i = 0; i < with_nulls; i++) {
            if (!hl_bit_get(answers.validity, i)) {
                hl_vector_set_null(form->result, form->open.slots[i]);
            }
        }
        decide(form, answers.validity, answers.booleans, decisive);
        has_nulls |= with_nulls > 0;
        const Subset decided = form->decided;
        const HlVector result = *form->result;
        for (size_t i = 0; i < decided.count; i++) {
            result.booleans[decided.slots[i]] = decisive;
            if (has_nulls) {
                hl_bit_set(result.validity, decided.slots[i]);
            }
        }
        hl_arena_rewind(form->scratch, mark);
    }
    return HL_OK;
}

/* Turns candidates into whether each equals the operand of its row. */
static void compare_with_operand(Form *form, const HlVector *operand, HlVector *candidates) {
    size_t count = form->open.count;
    HlVector view = hl_vector_slice(operand, slots_of(form->open), form->scratch);
    HlVector operands = hl_vector_flatten(&view, count, form->scratch);
    HlVector answers = hl_vector_new(form->scratch, hl_type(HL_BOOLEAN), count);
    hl_bits_intersect(answers.validity, operands.validity, count);
    hl_bits_intersect(answers.validity, candidates->validity, count);
    hl_vector_compare(&operands, candidates, count, answers.validity, HL_EQUAL, answers.booleans);
    *candidates = answers;
}

static HlStatus evaluate_case(Form *form, bool has_operand) {
    HlVector operand;
    if (has_operand) {
        HL_TRY(evaluate_flat(form, 0, form->open, &operand));
    }
    for (size_t test = has_operand; test + 1 < form->argument_count && form->open.count > 0;
         test += 2) {
        HlArenaMark mark = hl_arena_mark(form->scratch);
        HlVector answers;
        HL_TRY(evaluate_flat(form, test, form->open, &answers));
        if (has_operand) {
            compare_with_operand(form, &operand, &answers);
        }
        decide(form, answers.validity, answers.booleans, true);
        hl_arena_rewind(form->scratch, mark);
        HL_TRY(take_results(form, test + 1, form->decided));
    }
    return take_results(form, form->argument_count - 1, form->open);
}

static HlStatus evaluate_coalesce(Form *form) {
    for (size_t argument = 0; argument < form->argument_count && form->open.count > 0; argument++) {
        HlVector values;
        HL_TRY(evaluate_flat(form, argument, form->open, &values));
        HL_TRY(hl_vector_scatter(form->result, slots_of(form->open), &values, form->scratch,
                                 form->err));
        decide(form, values.validity, NULL, true);
    }
    return HL_OK;
}

HlStatus hl_evaluate_lazy_form(HlEvaluator *evaluator, const HlBatch *batch, HlSelection rows,
                               HlArena *scratch, HlVector *result, HlError *err) {
    *result = hl_vector_new(scratch, evaluator->expression->type, rows.count);
    Form form = {
        .arguments = evaluator->arguments.items,
        .argument_count = evaluator->arguments.count,
        .batch = batch,
        .rows = rows,
        .scratch = scratch,
        .result = result,
        .open = new_subset(scratch, rows.count),
        .decided = new_subset(scratch, rows.count),
        .err = err,
    };
    for (; form.open.count < rows.count; form.open.count++) {
        form.open.slots[form.open.count] = (uint32_t)form.open.count;
    }
    HlForm kind = evaluator->expression->binding->function->form;
    if (kind == HL_FORM_AND || kind == HL_FORM_OR) {
        return evaluate_logic(&form, kind == HL_FORM_OR);
    }
    return kind == HL_FORM_COALESCE ? evaluate_coalesce(&form)
                                    : evaluate_case(&form, kind == HL_FORM_CASE_OF);
}
