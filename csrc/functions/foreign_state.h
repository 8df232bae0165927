/* What the files that run users' functions share. */
#pragma once

#include "functions/foreign_call.h"
#include "functions/result_cache.h"
#include "functions/workers.h"

/* One thread's state of a call. */
typedef struct HlForeignState {
    HlForeignCall foreign;
    HlResultCache *cache; /* Null unless results are remembered. */
    HlWorkers *workers;   /* Null unless the function can fork. */
    bool is_mid_row;      /* A table function has more to give for the next call's first row. */
} HlForeignState;

static inline const HlUdf *hl_foreign_udf(const HlBinding *binding) {
    return binding->function->data;
}

/* Shows the function the engine's batch, with its result if it has one. */
HlUdfCall *hl_foreign_enter(HlCall *call);
/* The status for what a callback returned. */
HlStatus hl_foreign_leave(const HlCall *call, int code);
/* The same once it has filled in the result, which is checked. */
HlStatus hl_foreign_leave_result(const HlCall *call, int code);

/* Each fills in the kernels of one kind. */
void hl_foreign_define_scalar(HlFunction *function);
void hl_foreign_define_aggregate(HlArena *arena, const HlUdf *udf, HlFunction *function);
void hl_foreign_define_table(const HlUdf *udf, HlFunction *function);
/* The array of structs that stands for a table function's rows. */
const HlType *hl_foreign_table_type(HlArena *arena, const HlType *row);

/* What the binding's `data` points to. */
typedef struct HlForeignBinding {
    void *bound;
    const HlType *result_type; /* As the function sees it: for a table function, of one row. */
    HlMeter *meter;
} HlForeignBinding;

/* Runs a kernel on the function's meter. */
HlStatus hl_foreign_measure(HlCall *call, HlKernel kernel);
