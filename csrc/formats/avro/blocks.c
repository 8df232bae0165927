#include "formats/avro/blocks.h"

#include "formats/avro/codec.h"
#include "formats/avro/wire.h"

enum {
    FIRST_HEADER_SIZE = 4 << 10,
    MAX_HEADER_SIZE = 64 << 20,
    SEARCH_SIZE = 64 << 10,
    ENOUGH_SIZE = 256 << 10
};

struct HlAvroBlocks {
    HlSplit split;
    HlAvroCodec *codec;
    char marker[HL_AVRO_SYNC_SIZE];
    uint64_t first_marker;
    uint64_t next_marker;
    HlBuffer stored;
    HlBuffer records;
};

/* As many of those bytes as the file has, borrowed until the next call. */
static HlStatus read_at(HlAvroBlocks *blocks, uint64_t offset, size_t size, HlString *bytes,
                        HlError *err) {
    size = hl_min(size, blocks->split.file_size - offset);
    blocks->stored.length = 0;
    char *room = hl_buffer_reserve(&blocks->stored, size);
    *bytes = (HlString){room, size};
    return room ? hl_file_read(blocks->split.file, offset, room, size, err)
                : hl_buffer_finish(&blocks->stored, bytes, err);
}

static HlString parse_header(HlInput *input, HlArena *arena, HlProperties *metadata) {
    *metadata = (HlProperties){0};
    (void)hl_input_take(input, strlen(HL_AVRO_MAGIC));
    for (size_t count = 0; (count = hl_avro_read_entry_count(input));) {
        for (; count > 0 && !input->is_damaged; count--) {
            const char *key = hl_string_to_text(arena, hl_avro_read_bytes(input));
            HL_APPEND(arena, metadata, {key, hl_string_to_text(arena, hl_avro_read_bytes(input))});
        }
    }
    return hl_input_take(input, HL_AVRO_SYNC_SIZE);
}

HlStatus hl_avro_blocks_open(HlArena *arena, const HlFileSchema *schema, HlSplit split,
                             HlAvroBlocks **opened, HlProperties *metadata, HlError *err) {
    HlAvroBlocks *blocks = *opened = HL_NEW(arena, HlAvroBlocks);
    *blocks = (HlAvroBlocks){split, .stored.arena = arena, .records.arena = arena};
    for (size_t size = FIRST_HEADER_SIZE; size <= MAX_HEADER_SIZE; size *= 4) {
        HlString header;
        HL_TRY(read_at(blocks, 0, size, &header, err));
        HlInput input = hl_input(header);
        HlString marker = parse_header(&input, arena, metadata);
        if (!input.is_damaged) {
            memcpy(blocks->marker, marker.data, sizeof blocks->marker);
            blocks->first_marker = (uint64_t)(marker.data - header.data);
            return hl_avro_codec_new(arena, schema,
                                     hl_properties_get(metadata, "avro.codec", "null"), false,
                                     &blocks->codec, err);
        }
    }
    return hl_fail(err, HL_ERROR_IO, "its header does not end");
}

/* Some writers' markers repeat a pattern, so a block's last bytes can seem to start one. */
static size_t find_marker(const HlAvroBlocks *blocks, HlString bytes) {
    HlString marker = {blocks->marker, HL_AVRO_SYNC_SIZE};
    size_t found = hl_string_find(bytes, marker, 0);
    if (found >= SEARCH_SIZE) {
        return HL_NOT_FOUND;
    }
    size_t last = hl_min(found + marker.length - 1, bytes.length - marker.length);
    while (!hl_string_starts_with(hl_string_skip(bytes, last), marker)) {
        last--;
    }
    return last;
}

HlStatus hl_avro_blocks_seek(HlAvroBlocks *blocks, HlSplit split, HlError *err) {
    blocks->split = split;
    blocks->next_marker = hl_max(split.start, blocks->first_marker);
    bool is_found = split.start <= blocks->first_marker;
    while (!is_found && blocks->next_marker < split.end) {
        HlString bytes;
        HL_TRY(read_at(blocks, blocks->next_marker, SEARCH_SIZE + (2 * HL_AVRO_SYNC_SIZE), &bytes,
                       err));
        size_t found = find_marker(blocks, bytes);
        is_found = found != HL_NOT_FOUND;
        blocks->next_marker += is_found ? found : SEARCH_SIZE;
    }
    return HL_OK;
}

static HlStatus append_block(HlAvroBlocks *blocks, size_t *count, HlError *err) {
    uint64_t start = blocks->next_marker + HL_AVRO_SYNC_SIZE;
    HlString bytes;
    HL_TRY(read_at(blocks, start, 2 * (size_t)HL_AVRO_MAX_LONG_SIZE, &bytes, err));
    HlInput input = hl_input(bytes);
    uint64_t record_count = (uint64_t)hl_input_signed(&input);
    uint64_t size = (uint64_t)hl_input_signed(&input);
    start += (uint64_t)(input.at - bytes.data);
    if (input.is_damaged || record_count > INT32_MAX || size > blocks->split.file_size ||
        start + size + HL_AVRO_SYNC_SIZE > blocks->split.file_size) {
        return hl_fail(err, HL_ERROR_IO, "a block runs past its end");
    }
    HL_TRY(read_at(blocks, start, size + HL_AVRO_SYNC_SIZE, &bytes, err));
    if (memcmp(bytes.data + size, blocks->marker, HL_AVRO_SYNC_SIZE) != 0) {
        return hl_fail(err, HL_ERROR_IO, "a block does not end in its marker");
    }
    blocks->next_marker = start + size;
    *count += record_count;
    return size > 0 ? hl_avro_codec_apply(blocks->codec, (HlString){bytes.data, size},
                                          &blocks->records, err)
                    : HL_OK;
}

HlStatus hl_avro_blocks_next(HlAvroBlocks *blocks, HlString *records, size_t *count, HlError *err) {
    blocks->records.length = *count = 0;
    while (blocks->next_marker <
               hl_min(blocks->split.end, blocks->split.file_size - HL_AVRO_SYNC_SIZE) &&
           blocks->records.length < ENOUGH_SIZE) {
        HL_TRY(append_block(blocks, count, err));
    }
    return hl_buffer_finish(&blocks->records, records, err);
}
