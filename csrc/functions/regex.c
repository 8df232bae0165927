#include "functions/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/buffer.h"

struct HlRegex {
    HlBuffer pattern;
    pcre2_code *code;
    pcre2_match_data *match;
    bool is_machine_code;
};

static void free_compiled(void *resource) {
    HlRegex *regex = resource;
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    regex->match = NULL;
    regex->code = NULL;
}

HlRegex *hl_regex_new(HlArena *arena) {
    HlRegex *regex = HL_NEW(arena, HlRegex);
    regex->pattern.arena = arena;
    hl_arena_defer(arena, free_compiled, regex);
    return regex;
}

static HlStatus fail(const HlRegex *regex, int code, HlError *err) {
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(code, cause, sizeof cause);
    return hl_fail(err, HL_ERROR_RUNTIME, "in the regular expression '%.*s': %s",
                   HL_STRING_ARGS(regex->pattern), cause);
}

HlStatus hl_regex_compile(HlRegex *regex, HlString pattern, HlError *err) {
    if (regex->code && hl_string_equals(pattern, (HlString){hl_buffer_text(&regex->pattern),
                                                            regex->pattern.length})) {
        return HL_OK;
    }
    free_compiled(regex);
    regex->pattern.length = 0;
    hl_buffer_append_string(&regex->pattern, pattern);
    int code = 0;
    PCRE2_SIZE offset = 0;
    regex->code = pcre2_compile((PCRE2_SPTR)pattern.data, pattern.length,
                                PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &code, &offset, NULL);
    if (!regex->code) {
        return fail(regex, code, err);
    }
    regex->is_machine_code = pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE) == 0;
    regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL);
    return regex->match ? HL_OK : fail(regex, PCRE2_ERROR_NOMEMORY, err);
}

HlStatus hl_regex_search(HlRegex *regex, HlString text, size_t start, bool *is_found,
                         HlError *err) {
    int code = (regex->is_machine_code ? pcre2_jit_match : pcre2_match)(
        regex->code, (PCRE2_SPTR)text.data, text.length, start, 0, regex->match, NULL);
    *is_found = code >= 0;
    return *is_found || code == PCRE2_ERROR_NOMATCH ? HL_OK : fail(regex, code, err);
}
