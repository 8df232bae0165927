/* A step is an ordinary aggregate, whose kernels are the whole one's: `restore` may stand in for
 * `update`, and `save` for `finish`. */
#include "functions/partial.h"

#include "functions/row.h"

typedef struct {
    const HlBinding *whole;
    bool takes_states;
    bool gives_states;
} Step;

static HlStatus save_flat_row(HlRow *row) {
    return hl_return_copy(
        row, (HlString){hl_group_state(row), row->call->binding->aggregate->state_size});
}

static HlStatus save_flat(HlCall *call) { return hl_each_row(call, save_flat_row); }

static HlStatus restore_flat(HlCall *call) {
    const HlAggregateDef *aggregate = call->binding->aggregate;
    void **others = HL_NEW_ARRAY(call->arena, void *, call->row_count);
    for (size_t i = 0; i < call->row_count; i++) {
        others[i] =
            hl_arena_copy(call->arena, call->arguments[0].strings[i].data, aggregate->state_size);
    }
    call->others = others;
    return aggregate->merge(call);
}

static HlStatus run_as_whole(HlCall *call, HlKernel kernel) {
    const HlBinding *binding = call->binding;
    call->binding = ((const Step *)binding->data)->whole;
    HlStatus status = kernel(call);
    call->binding = binding;
    return status;
}

static HlStatus open_step(HlCall *call) {
    const Step *step = call->binding->data;
    return step->whole->function->open ? run_as_whole(call, step->whole->function->open) : HL_OK;
}

static HlStatus update_step(HlCall *call) {
    const Step *step = call->binding->data;
    const HlAggregateDef *whole = step->whole->aggregate;
    HlKernel restore = whole->is_flat ? restore_flat : whole->restore;
    return run_as_whole(call, step->takes_states ? restore : whole->update);
}

static HlStatus merge_step(HlCall *call) {
    const Step *step = call->binding->data;
    return run_as_whole(call, step->whole->aggregate->merge);
}

static HlStatus finish_step(HlCall *call) {
    const Step *step = call->binding->data;
    const HlAggregateDef *whole = step->whole->aggregate;
    HlKernel save = whole->is_flat ? save_flat : whole->save;
    return run_as_whole(call, step->gives_states ? save : whole->finish);
}

static void destroy_step(const HlBinding *binding, void *state) {
    const Step *step = binding->data;
    step->whole->aggregate->destroy(step->whole, state);
}

static const HlBinding *bind_step(HlArena *arena, Step step) {
    const HlBinding *whole = step.whole;
    HlFunction function = {.state_size = whole->function->state_size, .open = open_step};
    HlAggregateDef aggregate = {whole->aggregate->state_size,
                                update_step,
                                merge_step,
                                finish_step,
                                whole->aggregate->destroy ? destroy_step : NULL,
                                whole->aggregate->is_summary};
    const char *role = step.takes_states ? "merged" : "partial";
    HlBinding binding = *whole;
    binding.function = hl_arena_copy(arena, &function, sizeof function);
    binding.aggregate = hl_arena_copy(arena, &aggregate, sizeof aggregate);
    binding.data = hl_arena_copy(arena, &step, sizeof step);
    binding.name = hl_arena_printf(arena, "%s %s", step.gives_states ? role : "final", whole->name);
    binding.result_type = step.gives_states ? hl_type(HL_BINARY) : whole->result_type;
    return hl_arena_copy(arena, &binding, sizeof binding);
}

static bool is_step(const HlBinding *binding) { return binding->aggregate->update == update_step; }

bool hl_aggregate_can_split(const HlBinding *binding) {
    const HlAggregateDef *aggregate = binding->aggregate;
    return is_step(binding) || aggregate->is_flat || aggregate->combines_results || aggregate->save;
}

HlAggregateSteps hl_aggregate_split(HlArena *arena, const HlBinding *binding) {
    if (binding->aggregate->combines_results) {
        return (HlAggregateSteps){binding, binding};
    }
    Step step = is_step(binding) ? *(const Step *)binding->data : (Step){binding};
    return (HlAggregateSteps){bind_step(arena, (Step){step.whole, step.takes_states, true}),
                              bind_step(arena, (Step){step.whole, true, step.gives_states})};
}
