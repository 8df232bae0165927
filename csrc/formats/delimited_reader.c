#include "formats/delimited.h"
#include "formats/misreads.h"
#include "formats/text_file.h"
#include "formats/timestamp_formats.h"
#include "types/base64.h"
#include "vector/compare.h"
#include "vector/text.h"

typedef struct {
    const HlFileSchema *schema;
    HlDelimitedOptions options;
    const HlTimestampFormats *timestamp_formats;
    HlLineReader *line_reader;
    HlLines lines;

    /* While a column is being read: */
    HlArena *scratch;
    size_t line;
    HlMisread misread;
} Reader;

static HlStatus reader_open(void *state, const HlFileSchema *schema, HlSelection, HlArena *arena,
                            HlError *err) {
    Reader *reader = state;
    HL_TRY(hl_delimited_options(schema, &reader->options, err));
    reader->schema = schema;
    HL_TRY(hl_timestamp_formats(schema, arena, &reader->timestamp_formats, err));
    HlString delimiter = reader->options.long_delimiter;
    const char *last_byte = delimiter.data ? &delimiter.data[delimiter.length - 1]
                                           : reader->options.separators;
    return hl_line_reader_new(arena, schema, *last_byte, &reader->line_reader, err);
}

static HlStatus reader_start(void *state, HlSplit split, HlError *err) {
    const Reader *reader = state;
    return hl_line_reader_start(reader->line_reader, split, err);
}

/* An odd number of escapes before a byte makes it plain. */
static bool is_escaped(const HlDelimitedOptions *options, const char *start, const char *byte) {
    const char *run = byte;
    while (options->has_escape && run > start && run[-1] == options->escape) {
        run--;
    }
    return (byte - run) % 2 == 1;
}

/* `field` runs up to a byte that the line reader found. */
static bool ends_field(const HlDelimitedOptions *options, HlString field) {
    return options->long_delimiter.data
               ? hl_string_ends_with((HlString){field.data, field.length + 1},
                                     options->long_delimiter)
               : !is_escaped(options, field.data, field.data + field.length);
}

/* Each line's last position is left where it is as well, since the next line starts from it. */
static void drop_false_delimiters(const HlDelimitedOptions *options, HlLines *lines) {
    for (size_t line = 0; line < lines->count; line++) {
        uint32_t kept = lines->starts[line];
        for (uint32_t i = kept + 1; i <= lines->ends[line]; i++) {
            if (i == lines->ends[line] || ends_field(options, hl_lines_between(lines, kept, i))) {
                lines->positions[++kept] = lines->positions[i];
            }
        }
        lines->ends[line] = kept;
    }
}

static HlStatus reader_next(void *state, HlArena *scratch, size_t *row_count, HlError *err) {
    Reader *reader = state;
    HL_TRY(hl_line_reader_next(reader->line_reader, scratch, &reader->lines, err));
    if (reader->options.has_escape || reader->options.long_delimiter.data) {
        drop_false_delimiters(&reader->options, &reader->lines);
    }
    *row_count = reader->lines.count;
    return HL_OK;
}

/* ---- Values that need more than one conversion from text ---- */

static HlStatus unescape(const Reader *reader, HlString *text, HlError *err) {
    const HlDelimitedOptions *options = &reader->options;
    if (!options->has_escape || !memchr(text->data, options->escape, text->length)) {
        return HL_OK;
    }
    char *plain = hl_arena_try_allocate(reader->scratch, text->length, err);
    if (!plain) {
        return HL_FAILED;
    }
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++) {
        char byte = text->data[i];
        if (byte == options->escape && i + 1 < text->length) {
            byte = text->data[++i];
            if (byte == 'n' || byte == 'r') {
                byte = byte == 'n' ? '\n' : '\r';
            }
        }
        plain[length++] = byte;
    }
    *text = (HlString){plain, length};
    return HL_OK;
}

/* An empty field is the usual way to leave a value out. */
static void note_misread(Reader *reader, size_t line, const HlType *type, HlString text) {
    if (text.length > 0) {
        hl_misread_add(&reader->misread, (HlMisread){.line = line, .type = type, .text = text});
    }
}

static HlStatus read_primitive(Reader *reader, HlVector *target, size_t slot, HlString text,
                               HlError *err) {
    HlTypeKind kind = target->type->kind;
    HlBuffer decoded = {.arena = reader->scratch};
    if (kind == HL_BINARY && reader->options.has_base64 && hl_base64_decode(text, &decoded)) {
        HL_TRY(hl_buffer_finish(&decoded, &text, err));
    } else if (hl_type_is_text(target->type)) {
        HL_TRY(unescape(reader, &text, err));
    } else if (kind == HL_TIMESTAMP && reader->timestamp_formats &&
               hl_timestamp_formats_parse(reader->timestamp_formats, text, &target->times[slot])) {
        return HL_OK;
    } else if (kind == HL_BOOLEAN && reader->options.has_extended_booleans && text.length == 1 &&
               text.data[0] && strchr("tT1fF0", text.data[0])) {
        text = strchr("tT1", text.data[0]) ? HL_LITERAL("true") : HL_LITERAL("false");
    }
    if (!hl_vector_parse_slot(target, slot, text, HL_TEXT_FIELD)) {
        note_misread(reader, reader->line, target->type, text);
    }
    return HL_OK;
}

/* Like hl_string_split, but passes over escaped separators. With none left, the part is absent. */
static HlString take_part(const Reader *reader, HlString *rest, size_t level) {
    HlString whole = *rest;
    HlString part = {0};
    while (hl_string_split(rest, reader->options.separators[level], &part)) {
        part = (HlString){whole.data, (size_t)(part.data + part.length - whole.data)};
        if (!is_escaped(&reader->options, whole.data, part.data + part.length)) {
            break;
        }
    }
    return part;
}

static HlStatus read_value(Reader *reader, HlVector *target, size_t slot, HlString text,
                           size_t level, HlError *err);

/* LazyMap keeps the first of a repeated key, and drops a NULL one. */
static bool is_new_key(HlCell map) {
    size_t last = hl_cell_length(map) - 1;
    HlCell key = hl_cell_element(map, last);
    for (size_t i = 0; i < last; i++) {
        if (hl_cell_compare(hl_cell_element(map, i), key) == 0) {
            return false;
        }
    }
    return !hl_cell_is_null(key);
}

static HlStatus read_list(Reader *reader, HlVector *list, size_t slot, HlString rest, size_t level,
                          HlError *err) {
    size_t entry = 0;
    HL_TRY(hl_list_start(list, slot, 0, reader->scratch, &entry, err));
    for (bool is_empty = rest.length == 0; !is_empty && rest.data;) {
        HlString part = take_part(reader, &rest, level);
        HL_TRY(hl_list_extend(list, slot, reader->scratch, &entry, err));
        if (list->type->kind == HL_ARRAY) {
            HL_TRY(read_value(reader, &list->children[0], entry, part, level + 1, err));
            continue;
        }
        HL_TRY(read_value(reader, &list->children[0], entry, take_part(reader, &part, level + 1),
                          level + 2, err));
        HL_TRY(read_value(reader, &list->children[1], entry, part, level + 2, err));
        if (!is_new_key((HlCell){list, slot})) {
            list->ranges[slot].length--;
            list->child_length--;
        }
    }
    return HL_OK;
}

static HlStatus read_union(Reader *reader, HlVector *target, size_t slot, HlString rest,
                           size_t level, HlError *err) {
    int64_t *tag = &target->integers[slot];
    if (!hl_parse_integer(take_part(reader, &rest, level), tag) ||
        (size_t)*tag >= target->type->child_count) {
        hl_vector_set_null(target, slot);
        return HL_OK;
    }
    return read_value(reader, &target->children[*tag], slot, rest, level + 1, err);
}

static HlStatus read_value(Reader *reader, HlVector *target, size_t slot, HlString text,
                           size_t level, HlError *err) {
    bool is_present = text.data && !hl_string_equals(text, reader->options.null_text);
    hl_bit_assign(target->validity, slot, is_present);
    if (!is_present) {
        return HL_OK;
    }
    switch (target->type->layout) {
    case HL_LAYOUT_LIST:
        return read_list(reader, target, slot, text, level, err);
    case HL_LAYOUT_UNION:
        return read_union(reader, target, slot, text, level, err);
    case HL_LAYOUT_STRUCT:
        for (size_t i = 0; i < target->type->child_count; i++) {
            HL_TRY(read_value(reader, &target->children[i], slot, take_part(reader, &text, level),
                              level + 1, err));
        }
        return HL_OK;
    default:
        return read_primitive(reader, target, slot, text, err);
    }
}

/* ---- Columns ---- */

/* A short line is no surprise, unless it has only some other delimiter, or is blank. */
__attribute__((noinline)) static void note_missing(Reader *reader, size_t line,
                                                   const HlType *type) {
    HlString text = hl_lines_whole(&reader->lines, line);
    if (reader->lines.ends[line] == reader->lines.starts[line] + 1 &&
        (text.length == 0 || hl_likely_delimiter(text))) {
        hl_misread_add(&reader->misread, (HlMisread){.line = line, .type = type, .text = text});
    }
}

/* With no branch, since NULLs defeat prediction. The fields' text is padded. */
static void find_nulls(HlString null_text, HlString *restrict fields, size_t count,
                       uint64_t *validity) {
    uint64_t null_word = 0;
    uint64_t mask = 0;
    memcpy(&null_word, null_text.data, hl_min(null_text.length, HL_WORD));
    memset(&mask, 0xFF, hl_min(null_text.length, HL_WORD));
    char are_null[HL_BATCH_ROWS];
    for (size_t i = 0; i < count; i++) {
        bool is_null = null_text.length > HL_WORD
                           ? hl_string_equals(fields[i], null_text)
                           : (fields[i].length == null_text.length) &
                                 ((hl_load_word(fields[i].data) & mask) == null_word);
        fields[i].length &= (size_t)is_null - 1;
        are_null[i] = (char)is_null;
    }
    for (size_t start = 0; start < count; start += 64) {
        validity[start / 64] &= ~hl_bytes_match(are_null + start, hl_min(count - start, 64), true);
    }
}

/* Finds a field in each selected line. One that is missing, or is the NULL text, becomes NULL and
 * empty. A delimiter starts `overhang` bytes before its position. */
HL_INLINE void find_fields(Reader *reader, size_t column, HlSelection rows, size_t overhang,
                           HlString *restrict fields, HlVector *values) {
    const HlLines lines = reader->lines;
    HlString null_text = reader->options.null_text;
    bool may_have_nulls = false;
    bool takes_rest = reader->options.last_column_takes_rest &&
                      column + 1 == reader->schema->columns.count;
    for (size_t i = 0; i < rows.count; i++) {
        size_t line = hl_selection_row(rows, i);
        size_t before = lines.starts[line] + column;
        if (HL_UNLIKELY(before >= lines.ends[line])) {
            hl_vector_set_null(values, i);
            fields[i] = (HlString){lines.text, 0};
            note_missing(reader, line, values->type);
            continue;
        }
        size_t after = takes_rest ? lines.ends[line] : before + 1;
        HlString field = hl_lines_between(&lines, before, after);
        field.length -= after < lines.ends[line] ? overhang : 0;
        fields[i] = field;
        may_have_nulls |= field.length == null_text.length;
    }
    if (may_have_nulls) {
        find_nulls(null_text, fields, rows.count, values->validity);
    }
}

static bool needs_more_than_parsing(const Reader *reader, const HlType *type) {
    return hl_type_is_nested(type) || type->kind == HL_BINARY ||
           (hl_type_is_text(type) && reader->options.has_escape) ||
           (type->kind == HL_TIMESTAMP && reader->timestamp_formats) ||
           (type->kind == HL_BOOLEAN && reader->options.has_extended_booleans);
}

static HlStatus convert_fields(Reader *reader, HlSelection rows, const HlString *fields,
                               HlVector *values, HlError *err) {
    if (needs_more_than_parsing(reader, values->type)) {
        for (size_t i = 0; i < rows.count; i++) {
            reader->line = hl_selection_row(rows, i);
            if (hl_bit_get(values->validity, i)) {
                HL_TRY(read_value(reader, values, i, fields[i], 1, err));
            }
        }
    } else if (values->type->kind != HL_STRING &&
               hl_vector_parse_padded_fields(values, fields, rows.count) > 0) {
        for (size_t word = 0; word < hl_bits_word_count(rows.count); word++) {
            for (uint64_t nulls = ~values->validity[word]; nulls; nulls &= nulls - 1) {
                size_t i = (word * 64) + (size_t)__builtin_ctzll(nulls);
                if (i < rows.count) {
                    note_misread(reader, hl_selection_row(rows, i), values->type, fields[i]);
                }
            }
        }
    }
    return HL_OK;
}

static HlStatus reader_read_column(void *state, size_t column, HlSelection rows, HlArena *scratch,
                                   HlVector *values, HlError *err) {
    Reader *reader = state;
    const HlType *type = reader->schema->columns.items[column].type;
    reader->scratch = scratch;
    reader->misread = (HlMisread){0};
    *values = hl_vector_new(scratch, type, rows.count);
    HlString *fields = type->layout == HL_LAYOUT_STRING
                           ? values->strings
                           : hl_arena_allocate(scratch, rows.count * sizeof *fields);
    if (reader->options.long_delimiter.data) {
        find_fields(reader, column, rows, reader->options.long_delimiter.length - 1, fields,
                    values);
    } else {
        find_fields(reader, column, rows, 0, fields, values);
    }
    HL_TRY(convert_fields(reader, rows, fields, values, err));
    reader->misread.column = column;
    return hl_misreads_record(reader->schema, reader->line_reader, &reader->lines, &reader->misread,
                              scratch, err);
}

static uint64_t reader_row_offset(const void *state, size_t row) {
    const Reader *reader = state;
    return hl_line_reader_place(reader->line_reader, &reader->lines, row).offset;
}

const HlReaderDef hl_delimited_reader = {
    .state_size = sizeof(Reader),
    .can_split = hl_text_can_split,
    .open = reader_open,
    .start = reader_start,
    .next = reader_next,
    .read_column = reader_read_column,
    .row_offset = reader_row_offset,
};
