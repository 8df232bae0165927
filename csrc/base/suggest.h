/* "Did you mean": the nearest of some candidates to a name that was not found. */
#pragma once

#include "base/string.h"

typedef struct HlSuggestion {
    HlString wanted; /* Set this; the rest starts as zeros. */
    HlString best;
    size_t distance;
} HlSuggestion;

/* `candidate` must outlive the suggestion. */
void hl_suggestion_consider(HlSuggestion *suggestion, HlString candidate);
/* Adds the question to an error that is already set, if any candidate came close. */
HlStatus hl_suggestion_append(const HlSuggestion *suggestion, HlError *err);
/* Both steps, for a list of candidates. */
HlStatus hl_suggest_from(const char *wanted, const HlNameList *candidates, HlError *err);
