/* Strings always stay where they are, and so do 64-bit numbers unless rows are picked from them. */
#include "types/hybrid_calendar.h"
#include "vector/arrow_decoder.h"

enum { MAX_INLINE_VIEW = 12 };

typedef struct {
    const HlArrowDecoder *decoder;
    const struct ArrowArray *array;
    size_t start; /* The array's own offset included. */
    HlSelection rows;
    HlArena *arena;
    HlError *err;
} Source;

HL_INLINE size_t position_of(const Source *source, size_t row) {
    return source->start + hl_selection_row(source->rows, row);
}

HL_INLINE bool load_bit(const uint8_t *bits, size_t position) {
    return (bits[position / 8] >> (position % 8)) & 1;
}

/* Arrow only recommends that buffers be aligned. */
HL_INLINE int64_t load_integer(const void *values, size_t position, size_t width, bool is_signed) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)values + (position * width), hl_min(width, sizeof bits));
    int unused = width < sizeof bits && is_signed ? 64 - (8 * (int)width) : 0;
    return (int64_t)(bits << unused) >> unused;
}

static void decode_validity(const Source *source, uint64_t *validity) {
    const uint8_t *bits = source->array->buffers[0];
    if (!bits || source->array->null_count == 0) {
        return;
    }
    if (!source->rows.rows && source->start % 8 == 0) {
        memcpy(validity, bits + (source->start / 8), (source->rows.count + 7) / 8);
        return;
    }
    for (size_t first = 0; first < source->rows.count; first += 64) {
        uint64_t word = 0;
        for (size_t i = hl_min(first + 64, source->rows.count); i-- > first;) {
            word = (word << 1) | load_bit(bits, position_of(source, i));
        }
        validity[first / 64] = word;
    }
}

HL_VECTORIZED static void widen_adjacent(const char *values, size_t count, int64_t *restrict out) {
    for (size_t i = 0; i < count; i++) {
        int32_t value = 0;
        memcpy(&value, values + (i * sizeof value), sizeof value);
        out[i] = value;
    }
}

HL_INLINE void widen(Source source, int64_t *restrict out, size_t width, bool is_signed) {
    const void *values = source.array->buffers[1];
    for (size_t i = 0; i < source.rows.count; i++) {
        out[i] = load_integer(values, position_of(&source, i), width, is_signed);
    }
}

/* Also moves doubles, and the low half of a decimal that is known to fit. */
static void decode_words(const Source *source, HlVector *out) {
    size_t width = (size_t)source->decoder->size;
    bool is_signed = source->decoder->storage != UNSIGNED;
    const int64_t *words = source->array->buffers[1];
    if (width == 8 && !source->rows.rows && (uintptr_t)words % 8 == 0) {
        out->values = (void *)(words + source->start);
    } else if (width == 4 && is_signed && !source->rows.rows) {
        widen_adjacent((const char *)words + (source->start * width), source->rows.count,
                       out->integers);
    } else if (width == 4 && is_signed) {
        widen(*source, out->integers, 4, true);
    } else if (width == 8) {
        widen(*source, out->integers, 8, true);
    } else if (width == 16) {
        widen(*source, out->integers, 16, true);
    } else {
        widen(*source, out->integers, width, is_signed);
    }
}

/* Each load takes a whole word and shifts out the next value's bytes, so the last are copied. */
static void decode_big_endian(Source source, HlVector *out) {
    size_t size = (size_t)source.decoder->size;
    size_t high_size = ((size - 1) % 8) + 1;
    const char *values = source.array->buffers[1];
    const char *end = values + ((size_t)(source.array->offset + source.array->length) * size);
    for (size_t i = 0; i < source.rows.count; i++) {
        const char *bytes = values + (position_of(&source, i) * size);
        char padded[sizeof(uint64_t)] = {0};
        if (HL_UNLIKELY((size_t)(end - bytes) < sizeof padded)) {
            bytes = memcpy(padded, bytes, size);
        }
        HlInt128 digits = (int64_t)__builtin_bswap64((uint64_t)load_integer(bytes, 0, 8, true)) >>
                          (64 - (8 * high_size));
        if (size > high_size) {
            digits = (digits * ((HlInt128)1 << 64)) +
                     __builtin_bswap64((uint64_t)load_integer(bytes + high_size, 0, 8, true));
        }
        hl_vector_set_decimal(out, i, digits);
    }
}

HL_INLINE void decode_strings(Source source, HlString *restrict out, size_t width) {
    const void *offsets = source.array->buffers[1];
    const char *bytes = source.array->buffers[2] ? source.array->buffers[2] : "";
    for (size_t i = 0; i < source.rows.count; i++) {
        size_t position = position_of(&source, i);
        int64_t start = load_integer(offsets, position, width, false);
        out[i] = (HlString){bytes + start,
                            (size_t)(load_integer(offsets, position + 1, width, false) - start)};
    }
}

static HlString decode_view(const struct ArrowArray *array, const char *view) {
    size_t length = (size_t)load_integer(view, 0, 4, false);
    if (length <= MAX_INLINE_VIEW) {
        return (HlString){view + 4, length};
    }
    return (HlString){(const char *)array->buffers[2 + load_integer(view, 2, 4, false)] +
                          load_integer(view, 3, 4, false),
                      length};
}

HL_INLINE void decode_ticks(Source source, HlTime *restrict out, int64_t per_second) {
    for (size_t i = 0; i < source.rows.count; i++) {
        int64_t ticks = load_integer(source.array->buffers[1], position_of(&source, i), 8, true);
        int64_t rest = ticks % per_second;
        out[i] = (HlTime){.seconds = hl_floor_divide(ticks, per_second),
                          .nanoseconds = (rest < 0 ? rest + per_second : rest) *
                                         (HL_NANOSECONDS_PER_SECOND / per_second)};
    }
}

static void decode_int96(Source source, HlTime *restrict out) {
    const char *values = source.array->buffers[1];
    for (size_t i = 0; i < source.rows.count; i++) {
        out[i] = hl_time_from_int96(values + (position_of(&source, i) * HL_INT96_SIZE));
    }
}

/* The rarer layouts, a value at a time. */
static HlStatus decode_value(const Source *source, HlVector *out, size_t row) {
    const char *values = source->array->buffers[1];
    size_t position = position_of(source, row);
    size_t size = (size_t)source->decoder->size;
    switch (source->decoder->storage) {
    case BITS:
        out->booleans[row] = load_bit((const uint8_t *)values, position);
        break;
    case FLOATS: {
        float value = 0;
        memcpy(&value, values + (position * sizeof value), sizeof value);
        out->doubles[row] = value;
        break;
    }
    case SIGNED:
        if (size < sizeof(HlInt128)) {
            out->wide_integers[row] = load_integer(values, position, size, true);
        } else {
            memcpy(&out->wide_integers[row], values + (position * size), sizeof(HlInt128));
        }
        break;
    case UNSIGNED:
        out->wide_integers[row] = (uint64_t)load_integer(values, position, 8, false);
        break;
    case FIXED_STRINGS:
        out->strings[row] = (HlString){size ? values + (position * size) : "", size};
        break;
    case STRING_VIEWS:
        out->strings[row] = decode_view(source->array, values + (position * VIEW_SIZE));
        break;
    case DATE_TICKS:
        out->integers[row] = hl_floor_divide(load_integer(values, position, 8, true),
                                             (int64_t)size * HL_SECONDS_PER_DAY);
        break;
    case ORC_TIME: /* As it is stored, since only the file's reader knows its writer's zone. */
        memcpy(&out->times[row], values + (position * size), sizeof(HlTime));
        break;
    default:
        out->integers[row] = load_integer(values, 4 * position, 4, true);
        if (load_integer(values, (4 * position) + 1, 4, true) ||
            load_integer(values, (2 * position) + 1, 8, true)) {
            return hl_fail(source->err, HL_ERROR_RUNTIME,
                           "an interval of months cannot also have days or a time");
        }
    }
    return HL_OK;
}

static HlStatus decode_primitives(const Source *source, HlVector *out) {
    Storage storage = source->decoder->storage;
    int64_t size = source->decoder->size;
    if (((storage == SIGNED || storage == UNSIGNED) && out->type->layout == HL_LAYOUT_INT64) ||
        (storage == FLOATS && size == 8)) {
        decode_words(source, out);
    } else if (storage == BIG_ENDIAN_DIGITS) {
        decode_big_endian(*source, out);
    } else if (storage == STRINGS && size == 4) {
        decode_strings(*source, out->strings, 4);
    } else if (storage == STRINGS) {
        decode_strings(*source, out->strings, 8);
    } else if (storage == INT96) {
        decode_int96(*source, out->times);
    } else if (storage == TICKS && size == HL_NANOSECONDS_PER_SECOND) {
        decode_ticks(*source, out->times, HL_NANOSECONDS_PER_SECOND);
    } else if (storage == TICKS && size == 1000000) {
        decode_ticks(*source, out->times, 1000000);
    } else if (storage == TICKS) {
        decode_ticks(*source, out->times, size);
    } else {
        for (size_t i = 0; i < source->rows.count; i++) {
            if (hl_bit_get(out->validity, i)) {
                HL_TRY(decode_value(source, out, i));
            }
        }
    }
    return HL_OK;
}

static size_t list_offset(const Source *source, size_t position) {
    size_t size = (size_t)source->decoder->size;
    return source->decoder->storage == FIXED_LIST
               ? position * size
               : (size_t)load_integer(source->array->buffers[1], position, size, false);
}

/* The children are decoded from the first entry that a row has to the last. */
static HlStatus decode_lists(const Source *source, HlVector *out) {
    size_t first = SIZE_MAX;
    size_t end = 0;
    for (size_t i = 0; i < source->rows.count; i++) {
        first = hl_min(first, list_offset(source, position_of(source, i)));
        end = hl_max(end, list_offset(source, position_of(source, i) + 1));
    }
    for (size_t i = 0; i < source->rows.count; i++) {
        size_t offset = list_offset(source, position_of(source, i));
        out->ranges[i] =
            (HlRange){(uint32_t)(offset - first),
                      (uint32_t)(list_offset(source, position_of(source, i) + 1) - offset)};
    }
    out->child_length = end - first;
    bool is_map = source->decoder->storage == MAP;
    const struct ArrowArray *parent = is_map ? source->array->children[0] : source->array;
    for (size_t i = 0; i < out->type->child_count; i++) {
        HL_TRY(hl_arrow_decode(source->decoder->children[i], parent->children[i],
                               first + (is_map ? (size_t)parent->offset : 0),
                               hl_select_all(out->child_length), source->arena, &out->children[i],
                               source->err));
    }
    return HL_OK;
}

static HlStatus decode_fields(const Source *source, HlVector *out) {
    const HlArrowDecoder *decoder = source->decoder;
    for (size_t i = 0; decoder->storage != STRUCT && i < source->rows.count; i++) {
        out->integers[i] =
            decoder->alternative_of_tag
                [((const uint8_t *)source->array->buffers[0])[position_of(source, i)] % TAG_COUNT];
    }
    for (size_t field = 0; field < out->type->child_count; field++) {
        Source child = *source;
        if (decoder->storage == DENSE_UNION) {
            uint32_t *rows = hl_arena_try_allocate(source->arena, source->rows.count * sizeof *rows,
                                                   source->err);
            if (!rows) {
                return HL_FAILED;
            }
            for (size_t i = 0; i < source->rows.count; i++) {
                rows[i] = out->integers[i] == (int64_t)field
                              ? (uint32_t)load_integer(source->array->buffers[1],
                                                       position_of(source, i), 4, false)
                              : 0;
            }
            child.start = 0;
            child.rows.rows = rows;
        }
        HL_TRY(hl_arrow_decode(decoder->children[field], source->array->children[field],
                               child.start, child.rows, source->arena, &out->children[field],
                               source->err));
    }
    for (size_t i = 0; decoder->storage != STRUCT && i < source->rows.count; i++) {
        hl_bit_assign(out->validity, i,
                      out->integers[i] != 0 || hl_bit_get(out->children[0].validity, i));
    }
    return HL_OK;
}

/* A NULL's index may be anything, so none is let past `last`. */
HL_VECTORIZED static void decode_indices(Source source, uint32_t last, uint32_t *restrict out) {
    const void *indices = source.array->buffers[1];
    size_t width = (size_t)source.decoder->size;
    if (width == 4 && !source.rows.rows) {
        memcpy(out, (const char *)indices + (source.start * width), source.rows.count * width);
    } else {
        for (size_t i = 0; i < source.rows.count; i++) {
            size_t position = position_of(&source, i);
            out[i] = (uint32_t)(width == 4 ? load_integer(indices, position, 4, false)
                                           : load_integer(indices, position, width, false));
        }
    }
    for (size_t i = 0; i < source.rows.count; i++) {
        out[i] = out[i] < last ? out[i] : last;
    }
}

static HlStatus decode_dictionary(const Source *source, HlVector *out) {
    const uint64_t *validity = out->validity;
    uint32_t *rows =
        hl_arena_try_allocate(source->arena, source->rows.count * sizeof *rows, source->err);
    if (!rows) {
        return HL_FAILED;
    }
    decode_indices(*source, (uint32_t)source->array->dictionary->length - 1, rows);
    HL_TRY(hl_arrow_decode(source->decoder->dictionary, source->array->dictionary, 0,
                           (HlSelection){rows, source->rows.count}, source->arena, out,
                           source->err));
    hl_bits_intersect(out->validity, validity, source->rows.count);
    return HL_OK;
}

HlStatus hl_arrow_decode(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                         size_t start, HlSelection rows, HlArena *arena, HlVector *values,
                         HlError *err) {
    Source source = {decoder, array, start + (size_t)array->offset, rows, arena, err};
    *values = hl_vector_new(arena, decoder->type, hl_min(rows.count, HL_BATCH_ROWS));
    HL_TRY(hl_vector_reserve(values, rows.count, arena, err));
    if (decoder->storage == NOTHING || array->length == 0 || rows.count == 0) {
        memset(values->validity, 0, hl_bits_size(rows.count));
        return HL_OK;
    }
    if (decoder->storage < SPARSE_UNION) {
        decode_validity(&source, values->validity);
    }
    if (decoder->dictionary) {
        return decode_dictionary(&source, values);
    }
    if (decoder->storage >= STRUCT) {
        return decode_fields(&source, values);
    }
    return decoder->storage >= LIST ? decode_lists(&source, values)
                                    : decode_primitives(&source, values);
}

/* ---- Dictionaries that are kept ---- */

bool hl_arrow_decoder_has_string_entries(const HlArrowDecoder *decoder) {
    return decoder->dictionary && decoder->type->layout == HL_LAYOUT_STRING;
}

static size_t entry_count(const struct ArrowArray *array) {
    size_t length = (size_t)array->dictionary->length;
    return length + (array->null_count != 0 || length == 0);
}

HlStatus hl_arrow_decode_entries(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                                 HlArena *arena, HlVector *entries, HlError *err) {
    size_t length = (size_t)array->dictionary->length;
    HL_TRY(hl_arrow_decode(decoder->dictionary, array->dictionary, 0, hl_select_all(length), arena,
                           entries, err));
    if (entry_count(array) > length) {
        HL_TRY(hl_vector_reserve(entries, length + 1, arena, err));
        entries->strings[length] = HL_LITERAL("");
        hl_vector_set_null(entries, length);
    }
    entries->capacity = entry_count(array);
    return HL_OK;
}

HlStatus hl_arrow_decode_indices(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                                 size_t start, HlSelection rows, HlArena *arena,
                                 const uint32_t **indices, HlError *err) {
    Source source = {decoder, array, start + (size_t)array->offset, rows, arena, err};
    uint32_t last = (uint32_t)entry_count(array) - 1;
    uint32_t *out = hl_arena_try_allocate(arena, rows.count * sizeof *out, err);
    if (!out) {
        return HL_FAILED;
    }
    decode_indices(source, last, out);
    const uint8_t *validity = array->null_count != 0 ? array->buffers[0] : NULL;
    for (size_t i = 0; validity && i < rows.count; i++) {
        uint32_t is_null = (uint32_t)load_bit(validity, position_of(&source, i)) - 1;
        out[i] ^= (out[i] ^ last) & is_null; /* A branch would often be guessed wrong. */
    }
    *indices = out;
    return HL_OK;
}
