#include "base/budget.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"

static size_t read_limit(const char *path) {
    char text[32] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    size_t limit = strtoull(text, NULL, 10); /* "max" reads as 0. */
    return limit ? limit : SIZE_MAX;
}

size_t hl_budget_default_limit(void) {
    size_t available = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0) {
        available = hl_min(available, address_space.rlim_cur);
    }
    size_t container = hl_min(read_limit("/sys/fs/cgroup/memory.max"),
                              read_limit("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
    return hl_min(available, container) / 2;
}

static HlStatus refuse(const HlBudget *budget, HlError *err) {
    return hl_fail(err, HL_ERROR_MEMORY,
                   "the statement needs more memory than hivelite.memory.limit allows (%zu MB)",
                   budget->limit >> 20);
}

HlStatus hl_budget_reserve(HlBudget *budget, size_t size, HlError *err) {
    if (!budget) {
        return HL_OK;
    }
    if (size <= budget->limit) {
        if (atomic_fetch_add(&budget->used, size) + size <= budget->limit) {
            return HL_OK;
        }
        hl_budget_refund(budget, size);
    }
    return refuse(budget, err);
}

void hl_budget_hide_failure(HlBudget *budget) {
    if (budget) {
        budget->has_hidden_failure = true;
    }
}

HlStatus hl_budget_check(const HlBudget *budget, HlError *err) {
    return budget && budget->has_hidden_failure ? refuse(budget, err) : HL_OK;
}

void hl_budget_charge(HlBudget *budget, size_t size) {
    if (budget) {
        atomic_fetch_add(&budget->used, size);
    }
}

void hl_budget_refund(HlBudget *budget, size_t size) {
    if (budget) {
        atomic_fetch_sub(&budget->used, size);
    }
}
