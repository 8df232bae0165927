#include "base/utf8.h"
#include "functions/pacer.h"
#include "functions/row.h"

/* A backslash escapes only the two wildcards. */
static bool is_escape(HlString pattern, size_t position) {
    return pattern.data[position] == '\\' && position + 1 < pattern.length &&
           (pattern.data[position + 1] == '%' || pattern.data[position + 1] == '_');
}

/* After a mismatch only the latest % need take more, since it can take whatever an earlier could.
 */
static HlStatus match(const HlCall *call, HlString text, HlString pattern, bool *is_like) {
    HlPacer pacer = hl_call_pacer(call);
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
        } else if (retry_step == pattern.length) {
            *is_like = true;
            return HL_OK;
        } else if (retry_step != HL_NOT_FOUND) {
            HL_TRY(hl_pace(&pacer, step - retry_step + 1, call->err));
            hl_utf8_next(text, &retry_here);
            /* It can match only where the next literal is. */
            if (pattern.data[retry_step] != '_') {
                size_t next = retry_step + is_escape(pattern, retry_step);
                retry_here =
                    hl_string_find(text, hl_string_slice(pattern, next, next + 1), retry_here);
            }
            here = retry_here;
            step = retry_step;
        } else {
            *is_like = false;
            return HL_OK;
        }
    }
    while (step < pattern.length && pattern.data[step] == '%') {
        step++;
    }
    *is_like = step == pattern.length;
    return HL_OK;
}

/* The usual constant pattern is literal pieces with a % between each two, and needs only searches.
 */
typedef HL_LIST(HlString) Pieces;

HL_INLINE bool matches_pieces(HlString text, const Pieces *pieces) {
    HlString first = pieces->items[0];
    HlString last = pieces->items[pieces->count - 1];
    if (pieces->count == 1) {
        return hl_string_equals(text, first);
    }
    if (first.length && !hl_string_starts_with(text, first)) {
        return false;
    }
    size_t position = first.length;
    for (size_t i = 1; i + 1 < pieces->count; i++) {
        position = hl_string_find(text, pieces->items[i], position);
        if (position == HL_NOT_FOUND) {
            return false;
        }
        position += pieces->items[i].length;
    }
    return !last.length || hl_string_ends_with(hl_string_skip(text, position), last);
}

/* Gives each argument its pieces, or none. */
static HlStatus bind_like(HlBinding *binding, HlError *) {
    Pieces *pieces = HL_NEW_ARRAY(binding->arena, Pieces, binding->argument_count);
    for (size_t i = 1; i < binding->argument_count; i++) {
        HlCell constant;
        HlString pattern = hl_binding_constant(binding, i, &constant) ? hl_cell_string(constant)
                                                                      : (HlString){0};
        if (pattern.data && !memchr(pattern.data, '_', pattern.length) &&
            !memchr(pattern.data, '\\', pattern.length)) {
            for (HlString piece; hl_string_split(&pattern, '%', &piece);) {
                HL_APPEND(binding->arena, &pieces[i], piece);
            }
        }
    }
    binding->data = pieces;
    binding->evaluated_count -= binding->argument_count == 2 && pieces[1].count;
    return HL_OK;
}

HL_INLINE HlStatus match_argument(const HlRow *row, size_t argument, bool *is_like) {
    const Pieces *pieces = (const Pieces *)row->call->binding->data + argument;
    if (pieces->count == 0) {
        return match(row->call, hl_arg_string(row, 0), hl_arg_string(row, argument), is_like);
    }
    *is_like = matches_pieces(hl_arg_string(row, 0), pieces);
    return HL_OK;
}

static HlStatus like_row(HlRow *row) {
    bool is_like = false;
    HL_TRY(match_argument(row, 1, &is_like));
    return hl_return_boolean(row, is_like);
}

static HlStatus like_batch(HlCall *call) { return hl_each_row(call, like_row); }

/* The `decisive` answer if any pattern gives it, and otherwise the other. */
HL_INLINE HlStatus return_verdict(HlRow *row, bool decisive) {
    bool is_like = !decisive;
    for (size_t i = 1; is_like != decisive && i < row->call->binding->argument_count; i++) {
        HL_TRY(match_argument(row, i, &is_like));
    }
    return hl_return_boolean(row, is_like);
}

static HlStatus like_any_row(HlRow *row) { return return_verdict(row, true); }

static HlStatus like_any_batch(HlCall *call) { return hl_each_row(call, like_any_row); }

static HlStatus like_all_row(HlRow *row) { return return_verdict(row, false); }

static HlStatus like_all_batch(HlCall *call) { return hl_each_row(call, like_all_row); }

const HlFunction hl_like_functions[] = {
    {
        .signature = "like(text string, pattern string) -> boolean",
        .bind = bind_like,
        .run = like_batch,
        .summary = "Whether the whole text fits the pattern, in which _ is any character and % is "
                   "any run of them.",
        .example = {"'hello' LIKE 'h_l%'", "true"},
    },
    {
        .signature = "likeany(text text, pattern text, more text...) -> boolean",
        .bind = bind_like,
        .run = like_any_batch,
        .summary = "Whether the text is like any of the patterns; NULL if any is NULL.",
        .example = {"'hello' LIKE ANY ('x%', '%o')", "true"},
    },
    {
        .signature = "likeall(text text, pattern text, more text...) -> boolean",
        .bind = bind_like,
        .run = like_all_batch,
        .summary = "Whether the text is like all of the patterns; NULL if any is NULL.",
        .example = {"'hello' LIKE ALL ('x%', '%o')", "false"},
    },
    {0},
};
