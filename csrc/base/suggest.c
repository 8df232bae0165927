#include "base/suggest.h"

enum { MAX_NAME_LENGTH = 64 };

/* Edits, ignoring case, where swapping two neighbours counts as one. */
static size_t edit_distance(HlString left, HlString right) {
    uint8_t cost[MAX_NAME_LENGTH + 1][MAX_NAME_LENGTH + 1];
    for (size_t i = 0; i <= left.length; i++) {
        for (size_t j = 0; j <= right.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            char here = hl_to_lower(left.data[i - 1]);
            char there = hl_to_lower(right.data[j - 1]);
            size_t best = hl_min(hl_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + (size_t)(here != there));
            if (i > 1 && j > 1 && here == hl_to_lower(right.data[j - 2]) &&
                there == hl_to_lower(left.data[i - 2])) {
                best = hl_min(best, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[left.length][right.length];
}

void hl_suggestion_consider(HlSuggestion *suggestion, HlString candidate) {
    size_t length = suggestion->wanted.length;
    if (length < 2 || length > MAX_NAME_LENGTH || candidate.length > MAX_NAME_LENGTH) {
        return;
    }
    size_t distance = edit_distance(suggestion->wanted, candidate);
    bool is_near = distance > 0 && distance <= hl_max(1, length / 3);
    if (is_near && (!suggestion->best.data || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

HlStatus hl_suggestion_append(const HlSuggestion *suggestion, HlError *err) {
    if (!suggestion->best.data) {
        return HL_FAILED;
    }
    return hl_error_append(err, "; did you mean %.*s?", HL_STRING_ARGS(suggestion->best));
}

HlStatus hl_suggest_from(const char *wanted, const HlNameList *candidates, HlError *err) {
    HlSuggestion suggestion = {.wanted = hl_string(wanted)};
    for (size_t i = 0; i < candidates->count; i++) {
        hl_suggestion_consider(&suggestion, hl_string(candidates->items[i]));
    }
    return hl_suggestion_append(&suggestion, err);
}
