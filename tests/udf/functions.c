/* The functions that test_c.py and leaks.py call. */
#include <hivelite_udf.h>
#include <stdlib.h>
#include <string.h>

/* ---- Copies a value of any type ---- */

static int copy_value(HlUdfCall *call, const HlColumn *from, size_t row, HlColumn *to, size_t out) {
    if (hl_udf_is_null(from, row)) {
        return hl_udf_set_null(to, out);
    }
    size_t first = out;
    HlRange entries = {(uint32_t)row, 1};
    switch (from->type->layout) {
    case HL_LAYOUT_BOOL:
        return hl_udf_set_boolean(to, out, hl_udf_boolean(from, row));
    case HL_LAYOUT_INT64:
        return hl_udf_set_integer(to, out, hl_udf_integer(from, row));
    case HL_LAYOUT_INT128:
        return hl_udf_set_time(to, out, hl_udf_time(from, row));
    case HL_LAYOUT_DOUBLE:
        return hl_udf_set_double(to, out, hl_udf_double(from, row));
    case HL_LAYOUT_STRING:
        return hl_udf_set_string(to, out, hl_udf_string(from, row));
    case HL_LAYOUT_UNION: {
        int64_t tag = hl_udf_integer(from, row);
        hl_udf_set_integer(to, out, tag);
        return copy_value(call, &from->children[tag], row, &to->children[tag], out);
    }
    case HL_LAYOUT_LIST:
        entries = hl_udf_range(from, row);
        if (call->host->start_list(call, to, out, entries.length, &first) != HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
        break;
    case HL_LAYOUT_STRUCT:
        break;
    }
    int code = HL_UDF_OK;
    for (size_t child = 0; child < from->type->child_count; child++) {
        for (size_t i = 0; i < entries.length && code == HL_UDF_OK; i++) {
            code = copy_value(call, &from->children[child], entries.offset + i,
                              &to->children[child], first + i);
        }
    }
    return code;
}

static int copy_row(HlUdfCall *call, size_t row) {
    return copy_value(call, call->arguments, row, call->result, row);
}

static int bind_same_type(HlUdfCall *call) {
    call->result->type = call->arguments[0].type;
    return HL_UDF_OK;
}

HL_UDF(same, .signature = "(value any) -> ?", .bind = bind_same_type, .row = copy_row);

/* ---- Prepares a constant, and keeps memory for each thread ---- */

static _Atomic int64_t held_count;

static int bind_limit(HlUdfCall *call) {
    if (!call->arguments[1].values) {
        return call->host->fail(call, "the limit must be a constant");
    }
    int64_t *limit = call->bound = call->host->allocate_lasting(call, sizeof *limit);
    if (!limit) {
        return HL_UDF_ERROR;
    }
    *limit = hl_udf_integer(&call->arguments[1], 0);
    return HL_UDF_OK;
}

static int open_state(HlUdfCall *call) {
    call->state = malloc(1);
    held_count++;
    return HL_UDF_OK;
}

static void close_state(HlUdfCall *call) {
    free(call->state);
    held_count--;
}

static int check_limit(HlUdfCall *call, size_t row) {
    int64_t n = hl_udf_integer(call->arguments, row);
    return n < *(const int64_t *)call->bound ? hl_udf_set_integer(call->result, row, n)
                                             : call->host->fail(call, "%ld is too large", (long)n);
}

HL_UDF(below, .signature = "(n bigint, limit bigint) -> bigint", .bind = bind_limit,
       .open = open_state, .close = close_state, .row = check_limit);

static int count_held(HlUdfCall *call, size_t row) {
    return hl_udf_set_integer(call->result, row, held_count);
}

HL_UDF(held, .signature = "() -> bigint", .row = count_held);

/* ---- An aggregate whose groups own memory ---- */

static int keep_longest(HlUdfCall *call, void *group, const void *data, size_t size) {
    HlString *longest = group;
    if (longest->data && size <= longest->length) {
        return HL_UDF_OK;
    }
    held_count += !longest->data;
    char *copy = realloc((char *)longest->data, size + 1);
    if (!copy) {
        return call->host->fail(call, "there is no memory");
    }
    *longest = (HlString){memcpy(copy, data, size), size};
    return HL_UDF_OK;
}

static int longest_iterate(HlUdfCall *call, void *group, size_t row) {
    HlString text = hl_udf_string(call->arguments, row);
    return keep_longest(call, group, text.data, text.length);
}

static int longest_partial(HlUdfCall *, void *group, HlString *partial) {
    const HlString *longest = group;
    *partial = longest->data ? *longest : (HlString){"", 0};
    return HL_UDF_OK;
}

static int longest_terminate(HlUdfCall *call, void *group, size_t row) {
    const HlString *longest = group;
    return longest->data ? call->host->from_text(call, call->result, row, *longest)
                         : hl_udf_set_null(call->result, row);
}

static void longest_destroy(const HlUdf *, void *group) {
    const HlString *longest = group;
    held_count -= longest->data != NULL;
    free((char *)longest->data);
}

HL_UDF(longest, .signature = "(text string) -> string", .group_size = sizeof(HlString),
       .iterate = longest_iterate, .terminate_partial = longest_partial, .merge = keep_longest,
       .terminate = longest_terminate, .destroy = longest_destroy);

/* ---- An aggregate that cannot merge ---- */

static int rising_iterate(HlUdfCall *call, void *group, size_t row) {
    int64_t *next = group;
    *next += *next == hl_udf_integer(call->arguments, row);
    return HL_UDF_OK;
}

static int rising_terminate(HlUdfCall *call, void *group, size_t row) {
    return hl_udf_set_integer(call->result, row, *(int64_t *)group);
}

HL_UDF(rising, .signature = "(n bigint) -> bigint", .group_size = sizeof(int64_t),
       .iterate = rising_iterate, .terminate = rising_terminate);

/* ---- Table functions ---- */

static int count_next(HlUdfCall *call, size_t row, size_t out) {
    int64_t n = (int64_t)call->position++;
    return n < hl_udf_integer(call->arguments, row) ? hl_udf_set_integer(call->result, out, n)
                                                    : HL_UDF_DONE;
}

static int give_footer(HlUdfCall *call, size_t out) {
    return call->position++ == 0 ? hl_udf_set_integer(call->result, out, -1) : HL_UDF_DONE;
}

HL_UDF(count_to, .signature = "(n bigint) -> bigint", .next = count_next);
HL_UDF(with_footer, .signature = "(n bigint) -> bigint", .next = count_next, .finish = give_footer,
       .flags = HL_UDF_CALLING_THREAD);

/* ---- Mistakes ---- */

static int fail_silently(HlUdfCall *, size_t) { return HL_UDF_ERROR; }

HL_UDF(silent, .signature = "() -> int", .row = fail_silently);
HL_UDF(narrow, .signature = "(n bigint) -> tinyint", .row = copy_row);
HL_UDF(no_callback, .signature = "() -> int");
HL_UDF(no_signature, .row = copy_row);
HL_UDF(bad_signature, .signature = "(n integre) -> int", .row = copy_row);
HL_UDF_LINKAGE const HlUdf hl_udf_export_too_new = {.abi_version = HL_UDF_ABI_VERSION + 1};
