#include "functions/formatter.h"
#include "functions/memo.h"
#include "functions/row.h"

typedef struct {
    HlMemo memo;
    HlFormatSteps steps;
} Format;

static HlStatus printf_row(HlRow *row) {
    HlCall *call = row->call;
    Format *format = call->state;
    if (hl_arg_is_null(row, 0)) {
        return hl_return_null(row);
    }
    if (hl_memo_update(&format->memo, call, hl_arg_string(row, 0))) {
        HL_TRY(hl_formatter_parse(format->memo.arena, format->memo.key, &format->steps, call->err));
    }
    HlBuffer *out = hl_row_buffer(row);
    for (size_t i = 0; i < format->steps.count; i++) {
        const HlFormatStep *step = &format->steps.items[i];
        if (step->argument >= hl_arg_count(row)) {
            return hl_call_fail(call, "the format specifier '%.*s' has no argument",
                                HL_STRING_ARGS(step->source));
        }
        hl_buffer_append_string(out, step->literal);
        HL_TRY(step->conversion ? hl_formatter_write(step, hl_arg(row, step->argument), call->arena,
                                                     out, call->err)
                                : HL_OK);
    }
    return hl_return_buffer(row);
}

static HlStatus printf_batch(HlCall *call) { return hl_each_row(call, printf_row); }

const HlFunction hl_printf_functions[] = {
    {
        .signature = "printf(format text, values primitive...) -> string",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = printf_batch,
        .state_size = sizeof(Format),
        .summary =
            "The values laid out by a format of Java's Formatter. A NULL value is shown as null.",
        .example = {"printf('%-4s|%05d|%,.2f', 'a', 42, 1234.5)", "a   |00042|1,234.50"},
    },
    {0},
};
