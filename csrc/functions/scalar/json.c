/* Reading JSON. */
#include "functions/memo.h"
#include "functions/tuple.h"
#include "syntax/query.h"
#include "types/json_write.h"
#include "vector/from_json.h"

#define EVERY_INDEX SIZE_MAX

/* A name, or if its data is null a subscript. */
typedef struct {
    HlString name;
    size_t index;
} Step;

typedef struct {
    bool takes_array;
    bool takes_object;
    HL_LIST(Step) steps;
} Path;

/* What a path has led to so far: some values, which may stand for the array of them. */
typedef struct {
    HlBuffer values;
    bool is_array;
} Matches;

typedef struct {
    HlJsonParser parser;
    HlMemo memo;
    Path path;
    Matches matches[2];
} State;

static HlStatus open_lenient_parser(HlCall *call) {
    State *state = call->state;
    state->parser = (HlJsonParser){.values = {.arena = call->lasting}, .is_lenient = true};
    state->matches[0].values.arena = state->matches[1].values.arena = call->lasting;
    return HL_OK;
}

/* UDFJson looks for [1] and [*] anywhere between two dots, and ignores all else. */
static void parse_subscripts(HlArena *arena, HlString text, Path *path) {
    for (HlString piece; hl_string_split(&text, ']', &piece) && text.data;) {
        const char *bracket = memrchr(piece.data, '[', piece.length);
        HlString inside = bracket ? hl_string_skip(piece, (size_t)(bracket + 1 - piece.data))
                                  : HL_LITERAL("");
        size_t index = 0;
        size_t length = 0;
        for (; length < inside.length && hl_is_digit(inside.data[length]); length++) {
            index = hl_min((index * 10) + (size_t)(inside.data[length] - '0'), INT32_MAX);
        }
        if (hl_string_equals(inside, HL_LITERAL("*")) || (length && length == inside.length)) {
            HL_APPEND(arena, &path->steps, (Step){.index = length ? index : EVERY_INDEX});
        }
    }
}

static bool is_name_byte(char byte) {
    return hl_is_letter(byte) || hl_is_digit(byte) || hl_is_space(byte) || byte == '_' ||
           byte == '-' || byte == ':';
}

static Path parse_path(HlArena *arena, HlString text) {
    if (hl_string_equals(text, HL_LITERAL("$"))) {
        return (Path){.takes_array = true, .takes_object = true};
    }
    bool has_dot = hl_string_starts_with(text, HL_LITERAL("$."));
    if (!has_dot && !hl_string_starts_with(text, HL_LITERAL("$["))) {
        return (Path){0};
    }
    text = hl_string_skip(text, 1 + has_dot);
    Path path = {.takes_array = hl_string_starts_with(text, HL_LITERAL("["))};
    path.takes_object = !path.takes_array;
    HlString piece;
    for (bool has_name = path.takes_object; hl_string_split(&text, '.', &piece); has_name = true) {
        size_t length = 0;
        while (length < piece.length && is_name_byte(piece.data[length])) {
            length++;
        }
        if (has_name && length == 0) {
            return (Path){0};
        }
        if (has_name) {
            HL_APPEND(arena, &path.steps, (Step){.name = hl_string_slice(piece, 0, length)});
        }
        parse_subscripts(arena, piece, &path);
    }
    return path;
}

HL_INLINE size_t match_count(const Matches *matches) {
    return matches->values.length / sizeof(HlJsonValue *);
}

HL_INLINE const HlJsonValue *match_at(const Matches *matches, size_t index) {
    return ((const HlJsonValue *const *)matches->values.data)[index];
}

HL_INLINE void add_match(Matches *matches, const HlJsonValue *value) {
    hl_buffer_append(&matches->values, &value, sizeof value);
}

static void add_elements(Matches *matches, const HlJsonValue *array, size_t index) {
    size_t position = 0;
    for (const HlJsonValue *element = array + 1;
         array->kind == HL_JSON_ARRAY && element < hl_json_next(array) && position <= index;
         element = hl_json_next(element), position++) {
        if (index == EVERY_INDEX || position == index) {
            add_match(matches, element);
        }
    }
}

/* A name is looked up in each object of an array, and arrays that it finds there are merged. */
static void gather_member(Matches *to, const HlJsonValue *element, HlString name) {
    const HlJsonValue *member = element->kind == HL_JSON_OBJECT ? hl_json_member(element, name)
                                                                : NULL;
    if (member && member->kind == HL_JSON_ARRAY) {
        add_elements(to, member, EVERY_INDEX);
    } else if (member && member->kind != HL_JSON_NULL) {
        add_match(to, member);
    }
}

static void follow_name(const Matches *from, HlString name, Matches *to) {
    const HlJsonValue *first = match_at(from, 0);
    to->is_array = true;
    if (from->is_array || match_count(from) > 1) {
        for (size_t i = 0; i < match_count(from); i++) {
            gather_member(to, match_at(from, i), name);
        }
    } else if (first->kind == HL_JSON_ARRAY) {
        for (const HlJsonValue *element = first + 1; element < hl_json_next(first);
             element = hl_json_next(element)) {
            gather_member(to, element, name);
        }
    } else if (first->kind == HL_JSON_OBJECT && (first = hl_json_member(first, name))) {
        to->is_array = false;
        add_match(to, first);
    }
}

static void follow_subscript(const Matches *from, size_t index, Matches *to) {
    to->is_array = false;
    for (size_t i = 0; i < match_count(from); i++) {
        if (!from->is_array) {
            add_elements(to, match_at(from, i), index);
        } else if (index == EVERY_INDEX || index == i) {
            add_match(to, match_at(from, i));
        }
    }
}

/* Its data is null for JSON's null. */
static HlStatus to_string(HlCall *call, const HlJsonValue *value, HlString *text) {
    *text = (HlString){0};
    return value && value->kind != HL_JSON_NULL
               ? hl_json_to_string(value, HL_JSON_AS_DOUBLE, call->arena, text, call->err)
               : HL_OK;
}

HL_INLINE HlStatus return_value(HlRow *row, const HlJsonValue *value) {
    if (value && value->kind == HL_JSON_STRING && !value->has_escapes) {
        return hl_return_string(row, value->text);
    }
    HlString text;
    HL_TRY(to_string(row->call, value, &text));
    return hl_return_optional_string(row, text);
}

static HlStatus return_matches(HlRow *row, const Matches *matches) {
    HlString text;
    if (match_count(matches) <= 1 && !(matches->is_array && match_count(matches))) {
        return return_value(row, match_count(matches) ? match_at(matches, 0) : NULL);
    }
    HlBuffer out = {.arena = row->call->arena};
    for (size_t i = 0; i < match_count(matches); i++) {
        hl_buffer_append_byte(&out, i ? ',' : '[');
        HL_TRY(hl_json_write(match_at(matches, i), HL_JSON_AS_DOUBLE, &out, row->call->err));
    }
    hl_buffer_append_byte(&out, ']');
    HL_TRY(hl_buffer_finish(&out, &text, row->call->err));
    return hl_return_string(row, text);
}

static HlStatus get_json_object_row(HlRow *row) {
    State *state = row->call->state;
    const Path *path = &state->path;
    if (hl_memo_update(&state->memo, row->call, hl_arg_string(row, 1))) {
        state->path = parse_path(state->memo.arena, state->memo.key);
    }
    const HlJsonValue *root = NULL;
    HL_TRY(hl_json_parse(&state->parser, hl_arg_string(row, 0), &root, row->call->err));
    if (!root ||
        !(root->kind == HL_JSON_ARRAY ? path->takes_array
                                      : root->kind == HL_JSON_OBJECT && path->takes_object)) {
        return hl_return_null(row);
    }
    size_t first = 0;
    while (root && root->kind == HL_JSON_OBJECT && first < path->steps.count &&
           path->steps.items[first].name.data) {
        root = hl_json_member(root, path->steps.items[first++].name);
    }
    if (!root ||
        first == path->steps.count) { /* The usual path is all names of objects' members. */
        return return_value(row, root);
    }
    Matches *matches = &state->matches[first % 2];
    matches->values.length = 0;
    matches->is_array = false;
    add_match(matches, root);
    for (size_t i = first; i < path->steps.count && match_count(matches); i++) {
        const Step *step = &path->steps.items[i];
        Matches *next = &state->matches[(i + 1) % 2];
        next->values.length = 0;
        if (step->name.data) {
            follow_name(matches, step->name, next);
        } else {
            follow_subscript(matches, step->index, next);
        }
        HL_TRY(hl_buffer_finish(&next->values, &(HlString){0}, row->call->err));
        matches = next;
    }
    return return_matches(row, matches);
}

static HlStatus get_json_object_batch(HlCall *call) {
    return hl_each_row(call, get_json_object_row);
}

static HlStatus json_tuple_row(HlRow *row) {
    State *state = row->call->state;
    const HlJsonValue *root = NULL;
    size_t slot = 0;
    HL_TRY(hl_arg_is_null(row, 0)
               ? HL_OK
               : hl_json_parse(&state->parser, hl_arg_string(row, 0), &root, row->call->err));
    HL_TRY(hl_return_list(row, 1, &slot));
    for (size_t i = 1; i < hl_arg_count(row); i++) {
        bool may_have = root && root->kind == HL_JSON_OBJECT && !hl_arg_is_null(row, i);
        HlString text;
        HL_TRY(to_string(row->call, may_have ? hl_json_member(root, hl_arg_string(row, i)) : NULL,
                         &text));
        hl_tuple_set(row, slot, i, text);
    }
    return HL_OK;
}

static HlStatus json_tuple_batch(HlCall *call) { return hl_each_row(call, json_tuple_row); }

static HlStatus bind_json_read(HlBinding *binding, HlError *err) {
    HlCell name;
    HlError cause;
    binding->evaluated_count = 1;
    if (!hl_binding_constant(binding, 1, &name)) {
        return hl_binding_fail(binding, err, "the type may not be NULL");
    }
    return hl_parse_type_text(binding->arena,
                              hl_string_to_text(binding->arena, hl_cell_string(name)),
                              &binding->result_type, &cause) == HL_OK
               ? HL_OK
               : hl_binding_fail(binding, err, "%s", cause.message);
}

static HlStatus json_read_row(HlRow *row) {
    HlCall *call = row->call;
    HlJsonParser *parser = call->state;
    const HlJsonValue *root = NULL;
    if (hl_string_trim(hl_arg_string(row, 0)).length == 0) {
        return hl_return_null(row);
    }
    parser->values.arena = call->lasting;
    HL_TRY(hl_json_parse(parser, hl_arg_string(row, 0), &root, call->err));
    if (!root) {
        return hl_call_fail(call, "malformed JSON at byte %zu: %s", parser->position + 1,
                            parser->fault);
    }
    return hl_vector_set_json(call->result, row->index, root, &(HlJsonRules){0}, call->arena,
                              call->err);
}

static HlStatus json_read_batch(HlCall *call) { return hl_each_row(call, json_read_row); }

const HlFunction hl_json_functions[] = {
    {
        .signature = "get_json_object(json string, path string) -> string",
        .open = open_lenient_parser,
        .run = get_json_object_batch,
        .state_size = sizeof(State),
        .summary = "What a path of $, .name, [index] and [*] leads to; NULL if there is nothing, "
                   "or if the JSON is malformed.",
        .example = {"get_json_object('{\"a\": [{\"b\": 1}, {\"b\": 2}]}', '$.a[1].b')", "2"},
    },
    {
        .signature = "json_tuple(json primitive, name primitive, more primitive...) -> ?",
        .flags = HL_FUNCTION_TABLE | HL_FUNCTION_SEES_NULLS,
        .bind = hl_bind_tuple,
        .open = open_lenient_parser,
        .run = json_tuple_batch,
        .state_size = sizeof(State),
        .summary = "One row with the named members of a JSON object, as strings.",
        .example = {"json_tuple('{\"a\": 1, \"b\": \"x\"}', 'b', 'c')", "x\tNULL"},
    },
    {
        .signature = "json_read(json ~string, type const ~string) -> ?",
        .bind = bind_json_read,
        .run = json_read_batch,
        .state_size = sizeof(HlJsonParser),
        .summary = "The JSON as a value of the type. JSON that does not fit the type is an error.",
        .example = {"json_read('{\"a\": [1, 2]}', 'struct<a:array<int>>').a[1]", "2"},
    },
    {0},
};
