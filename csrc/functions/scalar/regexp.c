/* Functions that take a regular expression. */
#include "functions/regex.h"
#include "functions/row.h"

static HlStatus open_regex(HlCall *call) {
    call->state = hl_regex_new(call->lasting);
    return HL_OK;
}

static HlStatus rlike_row(HlRow *row) {
    HlString pattern = hl_arg_string(row, 1);
    bool is_found = false;
    if (pattern.length > 0) { /* GenericUDFRegExp matches nothing with an empty pattern. */
        HL_TRY(hl_regex_compile(row->call->state, pattern, row->call->err));
        HL_TRY(
            hl_regex_search(row->call->state, hl_arg_string(row, 0), 0, &is_found, row->call->err));
    }
    return hl_return_boolean(row, is_found);
}

static HlStatus rlike_batch(HlCall *call) { return hl_each_row(call, rlike_row); }

const HlFunction hl_regexp_functions[] = {
    {
        .signature = "rlike(text string, pattern string) -> boolean",
        .aliases = "regexp",
        .open = open_regex,
        .run = rlike_batch,
        .summary = "Whether a regular expression matches anywhere in the text.",
        .example = {"'foobar' RLIKE 'o+b'", "true"},
    },
    {0},
};
