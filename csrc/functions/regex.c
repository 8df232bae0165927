#include "functions/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdio.h>

#include "base/utf8.h"
#include "functions/pacer.h"

enum {
    PROGRAM_COUNT = 64,
    FIRST_STACK_SIZE = 32 << 10,
    MAX_STACK_SIZE = 64 << 20,
    MAX_SHOWN_PATTERN = 200,
    /* PCRE2 counts backtracking for each starting place. Within these two, a search ends soon. */
    QUICK_TEXT_SIZE = 8 << 10,
    QUICK_MATCH_LIMIT = 20000,
    MATCH_LIMIT = 10000000,
    STEPS_PER_CALLOUT = 256,
};

typedef struct {
    HlArena *arena;
    bool is_ready;
    HlString pattern;
    HlRegexTranslation translation;
    size_t *group_numbers; /* PCRE2's, for each of Java's. */
    pcre2_code *code;      /* Null for a literal. */
    bool is_machine_code;
    pcre2_code *watched; /* Slower, but can be stopped. Null until a search needs it. */
    bool is_too_large_to_watch;
    pcre2_match_data *match;
    size_t *offsets; /* The start and end of each group. */
} Program;

struct HlRegex {
    HlArena *arena;
    unsigned flags;
    Program *programs[PROGRAM_COUNT]; /* The latest, in a ring. */
    size_t compiled_count;
    Program *current;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    HlPacer pacer;
    HlError *err; /* Of the search in progress. */
    HlString text;
    size_t next_start;
};

static void free_code(void *resource) {
    Program *program = resource;
    pcre2_match_data_free(program->match);
    pcre2_code_free(program->code);
    pcre2_code_free(program->watched);
}

static void free_context(void *resource) {
    HlRegex *regex = resource;
    pcre2_jit_stack_free(regex->stack);
    pcre2_match_context_free(regex->context);
}

HlRegex *hl_regex_new(HlArena *arena, const HlEnvironment *environment, unsigned flags) {
    HlRegex *regex = HL_NEW(arena, HlRegex);
    *regex = (HlRegex){.arena = arena, .flags = flags, .pacer = {environment}};
    hl_arena_defer(arena, free_context, regex);
    return regex;
}

static HlStatus name_pattern(HlString pattern, HlError *err) {
    HlString shown = hl_string_slice(pattern, 0, hl_utf8_offset(pattern, MAX_SHOWN_PATTERN));
    return hl_error_append(err, ", in the regular expression '%.*s%s'", HL_STRING_ARGS(shown),
                           shown.length < pattern.length ? "..." : "");
}

static HlStatus fail(int code, HlError *err) {
    if (code == PCRE2_ERROR_MATCHLIMIT || code == PCRE2_ERROR_JIT_STACKLIMIT) {
        return hl_fail(err, HL_ERROR_RUNTIME,
                       "the search was stopped because it backtracks too much; look for nested "
                       "repetition such as (a+)+");
    }
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(code, cause, sizeof cause);
    return hl_fail(err, HL_ERROR_RUNTIME, "%s", cause);
}

static pcre2_code *compile(const HlRegex *regex, const Program *program, uint32_t options,
                           int *fault) {
    HlString source = program->translation.pattern;
    options |= regex->flags & HL_REGEX_WHOLE ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0;
    return pcre2_compile((PCRE2_SPTR)source.data, source.length, PCRE2_UTF | options, fault,
                         &(PCRE2_SIZE){0}, NULL);
}

static int watch(pcre2_callout_block *, void *context) {
    HlRegex *regex = context;
    return hl_pace(&regex->pacer, STEPS_PER_CALLOUT, regex->err) == HL_OK ? 0 : PCRE2_ERROR_CALLOUT;
}

static HlStatus generate_code(HlRegex *regex, Program *program, HlError *err) {
    int code = 0;
    program->code = compile(regex, program, 0, &code);
    if (!program->code) {
        return fail(code, err);
    }
    hl_arena_defer(program->arena, free_code, program);
    program->is_machine_code = pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0;
    program->match = pcre2_match_data_create_from_pattern(program->code, NULL);
    regex->context = regex->context ? regex->context : pcre2_match_context_create(NULL);
    regex->stack = regex->stack ? regex->stack
                                : pcre2_jit_stack_create(FIRST_STACK_SIZE, MAX_STACK_SIZE, NULL);
    if (!program->match || !regex->context) {
        return fail(PCRE2_ERROR_NOMEMORY, err);
    }
    pcre2_jit_stack_assign(regex->context, NULL, regex->stack);
    pcre2_set_match_limit(regex->context, QUICK_MATCH_LIMIT);
    pcre2_set_callout(regex->context, watch, regex);
    program->offsets = pcre2_get_ovector_pointer(program->match);
    for (size_t group = 1; group <= program->translation.groups.count; group++) {
        char name[32];
        snprintf(name, sizeof name, HL_REGEX_GROUP_NAME, group);
        program->group_numbers[group] =
            (size_t)pcre2_substring_number_from_name(program->code, (PCRE2_SPTR)name);
    }
    return HL_OK;
}

static HlStatus compile_program(HlRegex *regex, Program *program, HlString pattern, HlError *err) {
    HlArena *arena = program->arena;
    hl_arena_reset(arena);
    *program = (Program){.arena = arena, .offsets = HL_NEW_ARRAY(arena, size_t, 2)};
    HL_TRY(hl_regex_translate(arena, pattern, regex->flags, &program->translation, err));
    program->pattern = (HlString){hl_string_to_text(arena, pattern), pattern.length};
    program->group_numbers = HL_NEW_ARRAY(arena, size_t, program->translation.groups.count + 1);
    HL_TRY(program->translation.literal.length ? HL_OK : generate_code(regex, program, err));
    program->is_ready = true;
    return HL_OK;
}

HL_INLINE bool is_program_for(const Program *program, HlString pattern) {
    return program && program->is_ready && hl_string_equals(program->pattern, pattern);
}

HlStatus hl_regex_compile(HlRegex *regex, HlString pattern, HlError *err) {
    if (is_program_for(regex->current, pattern)) {
        return HL_OK;
    }
    for (size_t i = 0; i < PROGRAM_COUNT; i++) {
        if (is_program_for(regex->current = regex->programs[i], pattern)) {
            return HL_OK;
        }
    }
    Program **slot = &regex->programs[regex->compiled_count++ % PROGRAM_COUNT];
    if (!*slot) {
        *slot = HL_NEW(regex->arena, Program);
        (*slot)->arena = hl_arena_new_child(regex->arena);
    }
    regex->current = *slot;
    return compile_program(regex, *slot, pattern, err) == HL_OK ? HL_OK
                                                                : name_pattern(pattern, err);
}

size_t hl_regex_group_count(const HlRegex *regex) {
    return regex->current->translation.groups.count;
}

HlString hl_regex_literal(const HlRegex *regex) { return regex->current->translation.literal; }

HlStatus hl_regex_start(HlRegex *regex, HlString *text, HlArena *arena, HlError *err) {
    HL_TRY(hl_utf8_repair(text, arena, err));
    regex->text = *text;
    regex->next_start = 0;
    return HL_OK;
}

static int search_watched(HlRegex *regex, HlError *err) {
    Program *program = regex->current;
    if (!program->watched && !program->is_too_large_to_watch) {
        program->watched = compile(regex, program, PCRE2_AUTO_CALLOUT, &(int){0});
        program->is_too_large_to_watch = !program->watched;
        pcre2_jit_compile(program->watched, PCRE2_JIT_COMPLETE);
    }
    regex->err = err;
    pcre2_set_match_limit(regex->context, MATCH_LIMIT);
    int code = pcre2_match(program->watched ? program->watched : program->code,
                           (PCRE2_SPTR)regex->text.data, regex->text.length, regex->next_start,
                           PCRE2_NO_UTF_CHECK, program->match, regex->context);
    pcre2_set_match_limit(regex->context, QUICK_MATCH_LIMIT);
    return code;
}

HL_INLINE int search(HlRegex *regex, HlError *err) {
    const Program *program = regex->current;
    HlString text = regex->text;
    int code = text.length - regex->next_start > QUICK_TEXT_SIZE || !program->is_machine_code
                   ? PCRE2_ERROR_MATCHLIMIT
                   : pcre2_jit_match(program->code, (PCRE2_SPTR)text.data, text.length,
                                     regex->next_start, PCRE2_NO_UTF_CHECK, program->match,
                                     regex->context);
    return code == PCRE2_ERROR_MATCHLIMIT ? search_watched(regex, err) : code;
}

HlStatus hl_regex_find(HlRegex *regex, bool *is_found, HlError *err) {
    const Program *program = regex->current;
    HlString text = regex->text;
    size_t *offsets = program->offsets;
    if (!program->code) {
        offsets[0] = hl_string_find(text, program->translation.literal, regex->next_start);
        regex->next_start = offsets[1] = offsets[0] + program->translation.literal.length;
        *is_found = offsets[0] != HL_NOT_FOUND;
        return HL_OK;
    }
    HL_TRY(hl_pace(&regex->pacer, text.length + 64, err));
    int code = regex->next_start > text.length ? PCRE2_ERROR_NOMATCH : search(regex, err);
    *is_found = code >= 0;
    if (*is_found) {
        regex->next_start = offsets[1];
        if (offsets[0] == offsets[1]) {
            regex->next_start += hl_max(1, hl_utf8_offset(hl_string_skip(text, offsets[1]), 1));
        }
    } else if (code == PCRE2_ERROR_CALLOUT) {
        return HL_FAILED;
    } else if (code != PCRE2_ERROR_NOMATCH) {
        (void)fail(code, err);
        return name_pattern(program->pattern, err);
    }
    return HL_OK;
}

HlString hl_regex_group(const HlRegex *regex, size_t group) {
    const size_t *offsets = regex->current->offsets + (2 * regex->current->group_numbers[group]);
    return offsets[0] == PCRE2_UNSET ? (HlString){0}
                                     : hl_string_slice(regex->text, offsets[0], offsets[1]);
}

/* Takes what follows a $. A number has as many digits as still name a group. */
static size_t take_group(const HlRegex *regex, HlString *rest) {
    size_t end = rest->length && rest->data[0] == '{' ? hl_string_find(*rest, HL_LITERAL("}"), 0)
                                                      : HL_NOT_FOUND;
    if (end != HL_NOT_FOUND) {
        size_t group =
            hl_regex_find_group(&regex->current->translation, hl_string_slice(*rest, 1, end));
        *rest = hl_string_skip(*rest, end + 1);
        return group ? group : HL_NOT_FOUND;
    }
    size_t group = HL_NOT_FOUND;
    for (; rest->length && hl_is_digit(rest->data[0]); *rest = hl_string_skip(*rest, 1)) {
        size_t longer = (group == HL_NOT_FOUND ? 0 : group * 10) + (size_t)(rest->data[0] - '0');
        if (longer > hl_regex_group_count(regex)) {
            break;
        }
        group = longer;
    }
    return group;
}

static HlStatus expand(const HlRegex *regex, HlString replacement, HlBuffer *out, HlError *err) {
    for (HlString rest = replacement; rest.length;) {
        char byte = rest.data[0];
        rest = hl_string_skip(rest, 1);
        size_t group = byte == '$' ? take_group(regex, &rest) : 0;
        if (group == HL_NOT_FOUND || (byte == '\\' && !rest.length)) {
            return hl_fail(
                err, HL_ERROR_RUNTIME, "in the replacement '%.*s', %s", HL_STRING_ARGS(replacement),
                byte == '$' ? "a $ names no group; for a dollar sign, put a backslash before it"
                            : "the last backslash escapes nothing");
        }
        if (byte == '$') {
            hl_buffer_append_string(out, hl_regex_group(regex, group));
        } else if (byte == '\\') {
            hl_buffer_append_byte(out, rest.data[0]);
            rest = hl_string_skip(rest, 1);
        } else {
            hl_buffer_append_byte(out, byte);
        }
    }
    return HL_OK;
}

HlStatus hl_regex_replace(HlRegex *regex, HlString replacement, size_t limit, HlBuffer *out,
                          HlError *err) {
    const size_t *offsets = regex->current->offsets;
    size_t copied = 0;
    for (size_t count = 0; count < limit && !out->failure; count++) {
        bool is_found = false;
        HL_TRY(hl_regex_find(regex, &is_found, err));
        if (!is_found) {
            break;
        }
        hl_buffer_append_string(out, hl_string_slice(regex->text, copied, offsets[0]));
        HL_TRY(expand(regex, replacement, out, err));
        copied = offsets[1];
    }
    hl_buffer_append_string(out, hl_string_skip(regex->text, copied));
    return HL_OK;
}

HlStatus hl_regex_split(HlRegex *regex, HlString *rest, HlString *piece, HlError *err) {
    const size_t *offsets = regex->current->offsets;
    bool is_found = false;
    do { /* An empty match at the very start gives no piece. */
        HL_TRY(hl_regex_find(regex, &is_found, err));
    } while (is_found && offsets[1] == 0);
    *piece = is_found ? (HlString){rest->data, (size_t)(regex->text.data + offsets[0] - rest->data)}
                      : *rest;
    *rest = is_found ? hl_string_skip(regex->text, offsets[1]) : (HlString){0};
    return HL_OK;
}
