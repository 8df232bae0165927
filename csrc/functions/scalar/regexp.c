/* Functions that take a regular expression. */
#include "base/bytes.h"
#include "base/map.h"
#include "functions/regex.h"
#include "functions/row.h"

static HlStatus open_regexes(HlCall *call) {
    HlRegex *regexes[] = {hl_regex_new(call->lasting, call->binding->environment, 0),
                          hl_regex_new(call->lasting, call->binding->environment, 0)};
    call->state = hl_arena_copy(call->lasting, regexes, sizeof regexes);
    return HL_OK;
}

/* Starts a search of the first argument for the second. */
HL_INLINE HlStatus start_search(HlRow *row, HlString *text, HlRegex **regex) {
    *regex = *(HlRegex **)row->call->state;
    *text = hl_arg_string(row, 0);
    HL_TRY(hl_regex_compile(*regex, hl_arg_string(row, 1), row->call->err));
    return hl_regex_start(*regex, text, row->call->arena, row->call->err);
}

/* Some of Hive's functions refuse a malformed constant pattern even if no row reaches them. */
static HlStatus check_pattern(HlBinding *binding, HlError *err) {
    HlCell pattern;
    HlError cause;
    if (hl_binding_constant(binding, 1, &pattern) &&
        hl_regex_compile(hl_regex_new(binding->arena, binding->environment, 0),
                         hl_cell_string(pattern), &cause) != HL_OK) {
        return hl_binding_fail(binding, err, "%s", cause.message);
    }
    return HL_OK;
}

static HlStatus rlike_row(HlRow *row) {
    HlString text;
    HlRegex *regex = NULL;
    bool is_found = false;
    if (hl_arg_string(row, 1).length >
        0) { /* GenericUDFRegExp matches nothing with an empty pattern. */
        HL_TRY(start_search(row, &text, &regex));
        HL_TRY(hl_regex_find(regex, &is_found, row->call->err));
    }
    return hl_return_boolean(row, is_found);
}

static HlStatus rlike_batch(HlCall *call) { return hl_each_row(call, rlike_row); }

static HlStatus extract_row(HlRow *row) {
    HlString text;
    HlRegex *regex = NULL;
    bool is_found = false;
    HL_TRY(start_search(row, &text, &regex));
    HL_TRY(hl_regex_find(regex, &is_found, row->call->err));
    if (!is_found) {
        return hl_return_string(row, HL_LITERAL(""));
    }
    int64_t group = hl_arg_count(row) > 2 ? hl_arg_integer(row, 2) : 1;
    if ((size_t)group > hl_regex_group_count(regex)) {
        return hl_call_fail(row->call, "No group %d in '%.*s'; 0 is the whole match", (int)group,
                            HL_STRING_ARGS(hl_arg_string(row, 1)));
    }
    return hl_return_optional_string(row, hl_regex_group(regex, (size_t)group));
}

static HlStatus extract_batch(HlCall *call) { return hl_each_row(call, extract_row); }

static HlStatus replace_row(HlRow *row) {
    HlString text;
    HlRegex *regex = NULL;
    HL_TRY(start_search(row, &text, &regex));
    HL_TRY(hl_regex_replace(regex, hl_arg_string(row, 2), SIZE_MAX, hl_row_buffer(row),
                            row->call->err));
    return hl_return_buffer(row);
}

static HlStatus replace_batch(HlCall *call) { return hl_each_row(call, replace_row); }

/* Finds the separators 64 bytes at a time. */
HL_INLINE HlStatus split_at_byte(HlRow *row, HlString text, char separator) {
    HlVector *list = row->call->result;
    size_t first = list->child_length;
    size_t end = first;
    size_t start = 0;
    for (size_t base = 0; base <= text.length; base += 64) {
        if (end + 64 > list->children[0].capacity) {
            HL_TRY(
                hl_vector_reserve(&list->children[0], end + 64, row->call->arena, row->call->err));
        }
        HlString *restrict pieces = list->children[0].strings;
        size_t left = text.length - base;
        uint64_t ends = hl_bytes_match(text.data + base, hl_min(left, 64), separator) |
                        ((uint64_t)(left < 64) << (left % 64));
        for (; ends; ends &= ends - 1) {
            size_t position = base + (size_t)__builtin_ctzll(ends);
            pieces[end++] = (HlString){text.data + start, position - start};
            start = position + 1;
        }
    }
    return hl_return_list(row, end - first, &first);
}

static HlStatus split_row(HlRow *row) {
    HlString rest;
    HlRegex *regex = NULL;
    size_t entry = 0;
    HL_TRY(start_search(row, &rest, &regex));
    HlString literal = hl_regex_literal(regex);
    if (literal.length == 1) {
        return split_at_byte(row, rest, literal.data[0]);
    }
    HL_TRY(hl_return_list(row, 0, &entry));
    while (rest.data) {
        HL_TRY(hl_return_entry(row, &entry));
        HL_TRY(hl_regex_split(regex, &rest, &row->call->result->children[0].strings[entry],
                              row->call->err));
    }
    return HL_OK;
}

static HlStatus split_batch(HlCall *call) { return hl_each_row(call, split_row); }

/* One row's map. Its keys are indexed only if there come to be many. */
typedef struct {
    HlRow *row;
    size_t first;
    HlMap slots; /* Each plus one. */
} MapBuilder;

enum { MAX_KEYS_TO_SCAN = 32 };

/* The key's slot, or else the slot after the last. */
static size_t find_key(MapBuilder *map, HlString key) {
    const HlVector *result = map->row->call->result;
    const HlString *keys = result->children[0].strings;
    if (result->child_length - map->first <= MAX_KEYS_TO_SCAN) {
        size_t slot = map->first;
        while (slot < result->child_length && !hl_string_equals(keys[slot], key)) {
            slot++;
        }
        return slot;
    }
    for (size_t slot = map->first + map->slots.count; slot < result->child_length; slot++) {
        hl_map_put(&map->slots, map->row->call->arena, keys[slot], (void *)(slot + 1));
    }
    size_t found = (size_t)hl_map_get(&map->slots, key);
    return found ? found - 1 : result->child_length;
}

/* A repeated key keeps its first place and its last value. */
static HlStatus add_pair(MapBuilder *map, HlRegex *separator, HlString pair) {
    HlCall *call = map->row->call;
    HlString key;
    HL_TRY(hl_regex_start(separator, &pair, call->arena, call->err));
    HL_TRY(hl_regex_split(separator, &pair, &key, call->err));
    size_t slot = find_key(map, key);
    HL_TRY(slot == call->result->child_length ? hl_return_entry(map->row, &slot) : HL_OK);
    call->result->children[0].strings[slot] = key;
    call->result->children[1].strings[slot] = pair;
    hl_bit_assign(call->result->children[1].validity, slot, pair.data);
    return HL_OK;
}

static HlString delimiter(const HlRow *row, size_t argument, HlString fallback) {
    return argument < hl_arg_count(row) && !hl_arg_is_null(row, argument)
               ? hl_arg_string(row, argument)
               : fallback;
}

static HlStatus str_to_map_row(HlRow *row) {
    HlRegex *const *regexes = row->call->state;
    HlError *err = row->call->err;
    MapBuilder map = {.row = row};
    HL_TRY(hl_return_list(row, 0, &map.first));
    if (hl_arg_is_null(row, 0)) {
        return HL_OK;
    }
    HlString rest = hl_arg_string(row, 0);
    HL_TRY(hl_regex_compile(regexes[0], delimiter(row, 1, HL_LITERAL(",")), err));
    HL_TRY(hl_regex_compile(regexes[1], delimiter(row, 2, HL_LITERAL(":")), err));
    HL_TRY(hl_regex_start(regexes[0], &rest, row->call->arena, err));
    /* String.split drops the empty pieces that end a text, unless the text is empty. */
    bool is_empty_text = rest.length == 0;
    for (bool owes_empty = false; rest.data;) {
        HlString pair;
        HL_TRY(hl_regex_split(regexes[0], &rest, &pair, err));
        if (pair.length || is_empty_text) {
            HL_TRY(owes_empty ? add_pair(&map, regexes[1], HL_LITERAL("")) : HL_OK);
            HL_TRY(add_pair(&map, regexes[1], pair));
        }
        owes_empty = pair.length == 0;
    }
    return HL_OK;
}

static HlStatus str_to_map_batch(HlCall *call) { return hl_each_row(call, str_to_map_row); }

const HlFunction hl_regexp_functions[] = {
    {
        .signature = "rlike(text text, pattern text) -> boolean",
        .aliases = "regexp",
        .bind = check_pattern,
        .open = open_regexes,
        .run = rlike_batch,
        .summary = "Whether a regular expression matches anywhere in the text.",
        .example = {"'foobar' RLIKE 'o+b'", "true"},
    },
    {
        .signature = "regexp_extract(text string, pattern string, group int?) -> string",
        .open = open_regexes,
        .run = extract_batch,
        .summary =
            "A group of the first match, by default group 1; an empty string if there is no match.",
        .example = {"regexp_extract('100-200', '([0-9]+)-([0-9]+)', 2)", "200"},
    },
    {
        .signature = "regexp_replace(text string, pattern string, replacement string) -> string",
        .open = open_regexes,
        .run = replace_batch,
        .summary = "The text with each match replaced. In the replacement, $1 is the first group.",
        .example = {"regexp_replace('100-200', '([0-9])0+', '<$1>')", "<1>-<2>"},
    },
    {
        .signature = "split(text ~string, pattern ~string) -> array<string>",
        .bind = check_pattern,
        .open = open_regexes,
        .run = split_batch,
        .summary = "The pieces of the text between the matches of a regular expression.",
        .example = {"split('a,b;c', '[,;]')", "[\"a\",\"b\",\"c\"]"},
    },
    {
        .signature =
            "str_to_map(text text, between_pairs text?, after_key text?) -> map<string,string>",
        .flags = HL_FUNCTION_SEES_NULLS,
        .open = open_regexes,
        .run = str_to_map_batch,
        .summary = "The pairs in the text, split by two regular expressions, by default a comma "
                   "and a colon. NULL gives an empty map.",
        .example = {"str_to_map('a:1,b')", "{\"a\":\"1\",\"b\":null}"},
    },
    {0},
};
