#include "base/map.h"
#include "functions/row.h"
#include "io/file_system.h"

static HlStatus bind_in_file(HlBinding *binding, HlError *err) {
    HlCell constant;
    if (!hl_binding_constant(binding, 1, &constant)) {
        return hl_binding_fail(binding, err, "the path may not be NULL");
    }
    HlString text;
    HL_TRY(hl_path_read(binding->arena, hl_string_to_text(binding->arena, hl_cell_string(constant)),
                        &text, err));
    HlMap *lines = HL_NEW(binding->arena, HlMap);
    for (size_t start = 0, end = 0; start < text.length; start = ++end) {
        while (end < text.length && text.data[end] != '\n' && text.data[end] != '\r') {
            end++;
        }
        hl_map_put(lines, binding->arena, hl_string_slice(text, start, end), lines);
        end += hl_string_starts_with(hl_string_skip(text, end), HL_LITERAL("\r\n"));
    }
    binding->data = lines;
    binding->evaluated_count = 1;
    return HL_OK;
}

static HlStatus in_file_row(HlRow *row) {
    return hl_return_boolean(row, hl_map_get(row->call->binding->data, hl_arg_string(row, 0)));
}

static HlStatus in_file_batch(HlCall *call) { return hl_each_row(call, in_file_row); }

const HlFunction hl_in_file_functions[] = {
    {
        .signature = "in_file(text text, path const string) -> boolean",
        .bind = bind_in_file,
        .run = in_file_batch,
        .summary = "Whether the text is one of the lines of a local file.",
        .example = {"in_file('a', '/dev/null')", "false"},
    },
    {0},
};
