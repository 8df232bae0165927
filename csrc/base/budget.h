/* The memory that one statement may hold, shared by all its threads. */
#pragma once

#include <stdatomic.h>

#include "base/macros.h"

typedef struct HlBudget {
    size_t limit;
    atomic_size_t used;
    atomic_bool has_hidden_failure;
} HlBudget;

/* A share of what the machine, the container and the process's limits allow. */
size_t hl_budget_default_limit(void);

/* Fails, charging nothing, if `size` more bytes would pass the limit. A null budget has none. */
HlStatus hl_budget_reserve(HlBudget *budget, size_t size, HlError *err);
/* Notes a failure that its caller may not report. The next check then fails. */
void hl_budget_hide_failure(HlBudget *budget);
HlStatus hl_budget_check(const HlBudget *budget, HlError *err);
/* Charges small, bounded allocations that may not fail. */
void hl_budget_charge(HlBudget *budget, size_t size);
void hl_budget_refund(HlBudget *budget, size_t size);
