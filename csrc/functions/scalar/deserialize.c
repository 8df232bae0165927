/* Reading the messages of a metastore's notification log. */
#include "functions/row.h"
#include "io/compression.h"
#include "types/base64.h"

enum { PIECE_SIZE = 4096 };

static HlStatus read_bytes(void *context, char *bytes, size_t capacity, size_t *size, HlError *) {
    HlString *rest = context;
    *size = hl_min(capacity, rest->length);
    memcpy(bytes, rest->data, *size);
    *rest = hl_string_skip(*rest, *size);
    return HL_OK;
}

static HlStatus inflate_message(HlString message, HlArena *scratch, HlBuffer *out, HlError *err) {
    HlBuffer decoded = {.arena = scratch};
    HlString bytes;
    hl_base64_decode_leniently(message, &decoded);
    HL_TRY(hl_buffer_finish(&decoded, &bytes, err));
    HlByteSource source = hl_decompressing_source(
        scratch, HL_GZIP, (HlByteSource){&bytes, read_bytes}, "the message");
    char *room = NULL;
    for (size_t size = 1; size > 0 && (room = hl_buffer_reserve(out, PIECE_SIZE));
         out->length += size) {
        HL_TRY(source.read(source.context, room, PIECE_SIZE, &size, err));
    }
    return HL_OK;
}

static HlStatus deserialize_row(HlRow *row) {
    HlString format = hl_arg_string(row, 1);
    if (hl_string_equals(format, HL_LITERAL("json-0.2"))) {
        return hl_return_string(row, hl_arg_string(row, 0));
    }
    if (!hl_string_equals(format, HL_LITERAL("gzip")) &&
        !hl_string_equals(format, HL_LITERAL("gzip(json-2.0)"))) {
        return hl_call_fail(row->call,
                            "the format must be gzip, gzip(json-2.0) or json-0.2, not '%.*s'",
                            HL_STRING_ARGS(format));
    }
    HlArena *arena = row->call->arena;
    HlArenaMark mark = hl_arena_mark(arena);
    HL_TRY(inflate_message(hl_arg_string(row, 0), arena, hl_row_buffer(row), row->call->err));
    hl_arena_rewind(arena, mark);
    return hl_return_buffer(row);
}

static HlStatus deserialize_batch(HlCall *call) { return hl_each_row(call, deserialize_row); }

const HlFunction hl_deserialize_functions[] = {
    {
        .signature = "deserialize(message text, format text) -> string",
        .run = deserialize_batch,
        .summary =
            "The text of a message that was compressed with gzip and then written in base 64.",
        .example = {"deserialize('H4sIAAAAAAAAA8vILEsFAPi7bdwEAAAA', 'gzip')", "hive"},
    },
    {0},
};
