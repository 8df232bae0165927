#include "base/name_pattern.h"

static bool is_run(HlString pattern, size_t step) {
    return step < pattern.length && (pattern.data[step] == '*' || pattern.data[step] == '%');
}

static bool matches_choice(const char *name, HlString pattern) {
    size_t step = 0;
    size_t retry_step = 0;
    const char *retry_name = NULL;
    while (*name || is_run(pattern, step)) {
        if (is_run(pattern, step)) {
            retry_step = ++step;
            retry_name = name;
        } else if (step < pattern.length &&
                   (pattern.data[step] == '_' || pattern.data[step] == '.' ||
                    hl_to_lower(pattern.data[step]) == hl_to_lower(*name))) {
            step++;
            name++;
        } else if (retry_name) {
            name = ++retry_name;
            step = retry_step;
        } else {
            return false;
        }
    }
    return step == pattern.length;
}

bool hl_name_matches(const char *name, const char *pattern) {
    HlString choices = hl_string(pattern ? pattern : "*");
    for (HlString choice; hl_string_split(&choices, '|', &choice);) {
        if (matches_choice(name, hl_string_trim(choice))) {
            return true;
        }
    }
    return false;
}
