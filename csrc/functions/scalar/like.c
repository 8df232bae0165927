#include "base/utf8.h"
#include "functions/row.h"

/* A backslash escapes only the two wildcards. */
static bool is_escape(HlString pattern, size_t position) {
    return pattern.data[position] == '\\' && position + 1 < pattern.length &&
           (pattern.data[position + 1] == '%' || pattern.data[position + 1] == '_');
}

/* After a mismatch only the latest % need take more, since it can take whatever an earlier could.
 */
static bool matches(HlString text, HlString pattern) {
    size_t here = 0;
    size_t step = 0;
    size_t retry_here = 0;
    size_t retry_step = HL_NOT_FOUND;
    while (here < text.length) {
        size_t literal = step < pattern.length ? step + is_escape(pattern, step) : step;
        if (step < pattern.length && pattern.data[step] == '%') {
            retry_step = ++step;
            retry_here = here;
        } else if (step < pattern.length && pattern.data[step] == '_') {
            hl_utf8_next(text, &here);
            step++;
        } else if (step < pattern.length && pattern.data[literal] == text.data[here]) {
            step = literal + 1;
            here++;
        } else if (retry_step != HL_NOT_FOUND) {
            hl_utf8_next(text, &retry_here);
            here = retry_here;
            step = retry_step;
        } else {
            return false;
        }
    }
    while (step < pattern.length && pattern.data[step] == '%') {
        step++;
    }
    return step == pattern.length;
}

static HlStatus like_row(HlRow *row) {
    return hl_return_boolean(row, matches(hl_arg_string(row, 0), hl_arg_string(row, 1)));
}

static HlStatus like_batch(HlCall *call) { return hl_each_row(call, like_row); }

/* The usual constant pattern is literal pieces with a % between each two, and needs only searches.
 */
typedef HL_LIST(HlString) Pieces;

static HlStatus like_pieces_row(HlRow *row) {
    const Pieces *pieces = row->call->binding->data;
    HlString text = hl_arg_string(row, 0);
    if (!hl_string_starts_with(text, pieces->items[0])) {
        return hl_return_boolean(row, false);
    }
    size_t position = pieces->items[0].length;
    for (size_t i = 1; i + 1 < pieces->count; i++) {
        position = hl_string_find(text, pieces->items[i], position);
        if (position == HL_NOT_FOUND) {
            return hl_return_boolean(row, false);
        }
        position += pieces->items[i].length;
    }
    return hl_return_boolean(
        row, hl_string_ends_with(hl_string_skip(text, position), pieces->items[pieces->count - 1]));
}

static HlStatus like_pieces_batch(HlCall *call) { return hl_each_row(call, like_pieces_row); }

static HlStatus bind_like(HlBinding *binding, HlError *) {
    HlCell constant;
    if (!hl_binding_constant(binding, 1, &constant)) {
        return HL_OK;
    }
    HlString pattern = hl_cell_string(constant);
    if (!memchr(pattern.data, '%', pattern.length) || memchr(pattern.data, '_', pattern.length) ||
        memchr(pattern.data, '\\', pattern.length)) {
        return HL_OK;
    }
    Pieces *pieces = HL_NEW(binding->arena, Pieces);
    for (HlString piece; hl_string_split(&pattern, '%', &piece);) {
        HL_APPEND(binding->arena, pieces, piece);
    }
    binding->data = pieces;
    binding->run = like_pieces_batch;
    binding->evaluated_count = 1;
    return HL_OK;
}

const HlFunction hl_like_functions[] = {
    {
        .signature = "like(text string, pattern string) -> boolean",
        .bind = bind_like,
        .run = like_batch,
        .summary = "Whether the whole text fits the pattern, in which _ is any character and % is "
                   "any run of them.",
        .example = {"'hello' LIKE 'h_l%'", "true"},
    },
    {0},
};
