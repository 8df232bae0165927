/* The footer is in Thrift's compact protocol. The numbers are those of parquet.thrift. */
#include "formats/parquet_footer.h"

#include "base/input.h"

enum { ENDING_SIZE = 8, MAX_DEPTH = 200, LONG_LIST = 15 };
enum { TRUE = 1, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT };
enum { BYTE_ARRAY = 6, FIXED_BINARY = 7, OPTIONAL = 1, REPEATED = 2 };

/* ---- Thrift ---- */

typedef struct {
    int64_t number;
    int type;
} Field;

HL_INLINE int read_byte(HlInput *input) { return (uint8_t)hl_input_take(input, 1).data[0]; }

/* `field` starts as zeros. False at the struct's end. */
HL_INLINE bool next_field(HlInput *input, Field *field) {
    int header = read_byte(input);
    field->type = header & 0x0F;
    if (field->type != 0) {
        field->number = header >> 4 ? field->number + (header >> 4)
                                    : (int16_t)hl_input_signed(input);
    }
    return field->type != 0;
}

HL_INLINE bool is(Field field, int number, int type) {
    return field.number == number && field.type == type;
}

static size_t start_list(HlInput *input, int *item_type) {
    int header = read_byte(input);
    uint64_t count = header >> 4 == LONG_LIST ? hl_input_unsigned(input) : (uint64_t)header >> 4;
    *item_type = header & 0x0F;
    if (count > (uint64_t)(input->end - input->at)) {
        hl_input_note_damage(input);
    }
    return input->is_damaged ? 0 : count;
}

/* Gives the length of a list or of bytes. */
static size_t skip(HlInput *input, int type, int depth) {
    size_t length = 0;
    if (type == I16 || type == I32 || type == I64) {
        (void)hl_input_unsigned(input);
    } else if (type == BYTE || type == DOUBLE || type == BINARY) {
        length = type == BINARY ? hl_input_unsigned(input) : (type == BYTE ? 1 : sizeof(double));
        (void)hl_input_take(input, length);
    } else if (type == LIST && depth < MAX_DEPTH) {
        length = start_list(input, &type);
        for (size_t i = 0; i < length && !input->is_damaged; i++) {
            skip(input, type <= FALSE ? BYTE : type, depth + 1);
        }
    } else if (type == STRUCT && depth < MAX_DEPTH) {
        for (Field field = {0}; next_field(input, &field);) {
            skip(input, field.type, depth + 1);
        }
    } else if (type > FALSE) {
        hl_input_note_damage(input);
    }
    return length;
}

/* ---- The schema ---- */

typedef struct {
    int64_t type;
    int64_t width; /* Of a value in its statistics, or zero if that varies. */
    size_t definition_levels;
    size_t repetition_levels;
} Leaf;

typedef struct {
    HlInput input;
    HlArena *arena;
    HL_LIST(Leaf) leaves;
} Footer;

/* Reads an element and all that is below it. */
static void read_element(Footer *footer, Leaf parent, int depth) {
    static const int64_t widths[] = {1, 4, 8, 12, 4, 8, 0};
    enum { TYPE = 1, LENGTH, REPETITION, CHILD_COUNT = 5 };
    HlInput *input = &footer->input;
    int64_t values[CHILD_COUNT + 1] = {[TYPE] = -1};
    for (Field field = {0}; next_field(input, &field);) {
        if (field.type == I32 && (uint64_t)field.number < HL_COUNT_OF(values)) {
            values[field.number] = hl_input_signed(input);
        } else {
            skip(input, field.type, 0);
        }
    }
    bool is_repeated = values[REPETITION] == REPEATED;
    Leaf self = {
        values[TYPE], (uint64_t)values[TYPE] < FIXED_BINARY ? widths[values[TYPE]] : values[LENGTH],
        parent.definition_levels + (depth == 0 || is_repeated || values[REPETITION] == OPTIONAL),
        parent.repetition_levels + (depth == 0 || is_repeated)};
    if (depth == MAX_DEPTH) {
        hl_input_note_damage(input);
    } else if (values[CHILD_COUNT] == 0 && self.type >= 0) {
        HL_APPEND(footer->arena, &footer->leaves, self);
    }
    for (int64_t i = 0; i < values[CHILD_COUNT] && !input->is_damaged; i++) {
        read_element(footer, self, depth + 1);
    }
}

/* ---- Chunks ---- */

static void require(HlInput *input, bool holds) {
    if (!holds) {
        hl_input_note_damage(input);
    }
}

static void check_statistics(HlInput *input, Leaf leaf) {
    for (Field field = {0}; next_field(input, &field);) {
        size_t length = skip(input, field.type, 0);
        require(input, field.type != BINARY || length == 0 || (int64_t)length >= leaf.width);
    }
}

static void check_size_statistics(HlInput *input, Leaf leaf) {
    for (Field field = {0}; next_field(input, &field);) {
        size_t length = skip(input, field.type, 0);
        require(input, !is(field, 1, I64) || leaf.type == BYTE_ARRAY);
        require(input, !is(field, 2, LIST) || length == 0 || length == leaf.repetition_levels);
        require(input, !is(field, 3, LIST) || length == 0 || length == leaf.definition_levels);
    }
}

static void check_chunk_metadata(HlInput *input, Leaf leaf) {
    for (Field field = {0}; next_field(input, &field);) {
        if (is(field, 1, I32)) {
            require(input, hl_input_signed(input) == leaf.type);
        } else if (is(field, 12, STRUCT)) {
            check_statistics(input, leaf);
        } else if (is(field, 16, STRUCT)) {
            check_size_statistics(input, leaf);
        } else {
            skip(input, field.type, 0);
        }
    }
}

static void check_chunk(HlInput *input, Leaf leaf) {
    bool has_metadata = false;
    for (Field field = {0}; next_field(input, &field);) {
        require(input, !is(field, 8, STRUCT)); /* It is encrypted. */
        if (is(field, 3, STRUCT)) {
            has_metadata = true;
            check_chunk_metadata(input, leaf);
        } else {
            skip(input, field.type, 0);
        }
    }
    require(input, has_metadata);
}

static void check_row_group(Footer *footer) {
    HlInput *input = &footer->input;
    for (Field field = {0}; next_field(input, &field);) {
        if (!is(field, 1, LIST)) {
            skip(input, field.type, 0);
            continue;
        }
        require(input, start_list(input, &(int){0}) == footer->leaves.count);
        for (size_t i = 0; i < footer->leaves.count && !input->is_damaged; i++) {
            check_chunk(input, footer->leaves.items[i]);
        }
    }
}

static bool is_footer_sound(HlString bytes, HlArena *arena) {
    Footer footer = {hl_input(bytes), arena};
    HlInput *input = &footer.input;
    for (Field field = {0}; next_field(input, &field);) {
        if (is(field, 2, LIST)) {
            (void)start_list(input, &(int){0});
            read_element(&footer, (Leaf){0}, 0);
        } else if (is(field, 4, LIST)) {
            for (size_t count = start_list(input, &(int){0}); count > 0; count--) {
                check_row_group(&footer);
            }
        } else {
            skip(input, field.type, 0);
        }
    }
    return !input->is_damaged;
}

HlStatus hl_parquet_has_sound_chunks(const HlFile *file, uint64_t size, HlArena *arena,
                                     bool *is_sound, HlError *err) {
    uint32_t length = 0;
    *is_sound = false;
    if (size >= ENDING_SIZE) {
        HL_TRY(hl_file_read(file, size - ENDING_SIZE, &length, sizeof length, err));
    }
    if ((uint64_t)length + ENDING_SIZE > size) {
        return HL_OK;
    }
    HlArenaMark mark = hl_arena_mark(arena);
    char *bytes = hl_arena_try_allocate(arena, length, err);
    if (!bytes) {
        return HL_FAILED;
    }
    HL_TRY(hl_file_read(file, size - ENDING_SIZE - length, bytes, length, err));
    *is_sound = is_footer_sound((HlString){bytes, length}, arena);
    hl_arena_rewind(arena, mark);
    return HL_OK;
}
