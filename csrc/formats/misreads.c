#include "formats/misreads.h"

#include <stdio.h>

#include "base/thread.h"
#include "base/utf8.h"
#include "formats/text_file.h"
#include "vector/text.h"

enum { EXCERPT_LENGTH = 60 };

struct HlMisreads {
    HlMonitor *monitor;
    HlArena *arena; /* Holds the first one's path and description. */
    size_t count;
    const char *path;
    uint64_t offset;
    size_t column;
    const char *description;
    bool is_zero;
};

HlMisreads *hl_misreads_new(HlArena *arena) {
    HlMisreads misreads = {hl_monitor_new(arena), hl_arena_new_child(arena)};
    return hl_arena_copy(arena, &misreads, sizeof misreads);
}

/* ---- Guessing the cause ---- */

const char *hl_likely_delimiter(HlString line) {
    static const char bytes[] = "\1\t|;,";
    static const char *const spellings[] = {"\\001", "\\t", "|", "\\073", ","};
    const char *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < HL_COUNT_OF(spellings); i++) {
        size_t count = 0;
        for (size_t position = 0; position < line.length; position++) {
            count += line.data[position] == bytes[i];
        }
        best = count > most ? spellings[i] : best;
        most = hl_max(most, count);
    }
    return best;
}

static bool is_null_word(HlString text) {
    static const char *const words[] = {"null", "na",  "n/a", "#n/a", "none",
                                        "nil",  "nan", "-",   "\\N"};
    bool is_found = false;
    for (size_t i = 0; i < HL_COUNT_OF(words); i++) {
        is_found |= hl_string_equals_ignoring_case(text, words[i]);
    }
    return is_found;
}

static bool has_digit(HlString text) {
    bool is_found = false;
    for (size_t i = 0; i < text.length; i++) {
        is_found |= hl_is_digit(text.data[i]);
    }
    return is_found;
}

static const char *spelling_advice(const HlType *type, HlString text) {
    double number = 0;
    if (type->kind != HL_BOOLEAN && !has_digit(text)) {
        return "It has no digit. If the line is a total or the like, SET TBLPROPERTIES "
               "('skip.footer.line.count'='1'); otherwise check the order of the columns";
    }
    if (type->kind == HL_BOOLEAN) {
        return "A BOOLEAN must be spelled true or false: declare the column STRING and compare it";
    }
    if (type->kind == HL_DATE) {
        return "A DATE must be a real day spelled yyyy-MM-dd: declare the column STRING and "
               "convert it, as with from_unixtime(unix_timestamp(x, 'dd/MM/yyyy'), 'yyyy-MM-dd')";
    }
    if (!hl_type_is_numeric(type)) {
        return "A TIMESTAMP must be spelled yyyy-MM-dd HH:mm:ss[.f]: give other patterns in the "
               "SerDe property 'timestamp.formats'";
    }
    return hl_parse_double(text, false, &number)
               ? "The number does not fit the type: declare a wider one, or DOUBLE"
               : "A number can have no thousands separator, decimal comma or unit: declare the "
                 "column STRING and CAST what regexp_replace leaves";
}

static const char *guess_cause(const HlFileSchema *schema, const HlLines *lines,
                               const HlMisread *misread, size_t number, HlArena *arena) {
    HlString line = hl_lines_whole(lines, misread->line);
    HlString text = misread->text;
    HlString trimmed = hl_string_trim(text);
    const char *delimiter = hl_likely_delimiter(line);
    size_t field_count = lines->ends[misread->line] - lines->starts[misread->line];
    if (hl_string_trim(line).length == 0) {
        return "The line is blank, and each line is a row: remove it, or filter the row out";
    }
    if (field_count == 1 && schema->columns.count > 1 && delimiter) {
        return hl_arena_printf(arena,
                               "The line has none of the table's delimiter: declare ROW FORMAT "
                               "DELIMITED FIELDS TERMINATED BY '%s'",
                               delimiter);
    }
    if (is_null_word(text)) {
        return hl_arena_printf(arena, "If that stands for NULL, declare NULL DEFINED AS '%.*s'",
                               HL_STRING_ARGS(text));
    }
    size_t header = 0;
    size_t footer = 0;
    HlError err;
    (void)hl_text_skipped_lines(schema, &header, &footer, &err);
    if (hl_string_equals_ignoring_case(trimmed, schema->columns.items[misread->column].name) ||
        (number == header + 1 && !has_digit(line))) {
        return hl_arena_printf(
            arena,
            "The line looks like a header: SET TBLPROPERTIES ('skip.header.line.count'='%zu')",
            number);
    }
    for (uint32_t i = lines->starts[misread->line]; i < lines->ends[misread->line]; i++) {
        if (lines->text[lines->positions[i] + 1] == '"') {
            return "The line has quoted fields, which delimited text does not know: use ROW FORMAT "
                   "SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";
        }
    }
    HlVector value = hl_vector_new(arena, misread->type, 1);
    if (trimmed.length == 0 || hl_vector_parse_slot(&value, 0, trimmed, HL_TEXT_FIELD)) {
        return "The value is padded with spaces: declare the column STRING and CAST it";
    }
    const char *advice = spelling_advice(misread->type, trimmed);
    return field_count == schema->columns.count
               ? advice
               : hl_arena_printf(arena,
                                 "The line has %zu fields for %zu columns, so a value may hold a "
                                 "delimiter or a line break, or be missing. %s",
                                 field_count, schema->columns.count, advice);
}

/* ---- Gathering ---- */

static bool is_earliest(const HlMisreads *misreads, HlLinePlace place, size_t column) {
    int order = misreads->path ? strcmp(place.path, misreads->path) : -1;
    if (order != 0) {
        return order < 0;
    }
    return place.offset != misreads->offset ? place.offset < misreads->offset
                                            : column < misreads->column;
}

HlStatus hl_misreads_record(const HlFileSchema *schema, HlLineReader *reader, const HlLines *lines,
                            const HlMisread *misread, HlArena *scratch, HlError *err) {
    HlMisreads *misreads = schema->environment->misreads;
    if (misread->count == 0) {
        return HL_OK;
    }
    HlLinePlace place = hl_line_reader_place(reader, lines, misread->line);
    if (!place.path) {
        return HL_OK;
    }
    hl_monitor_lock(misreads->monitor);
    misreads->count += misread->count;
    bool is_wanted = is_earliest(misreads, place, misread->column);
    hl_monitor_unlock(misreads->monitor);
    if (!is_wanted) {
        return HL_OK;
    }

    size_t number = 0;
    HL_TRY(hl_line_reader_number(reader, misread->line, &number, err));
    const char *cause = misread->cause ? misread->cause
                                       : guess_cause(schema, lines, misread, number, scratch);
    HlString excerpt = {misread->text.data, hl_utf8_offset(misread->text, EXCERPT_LENGTH)};
    hl_monitor_lock(misreads->monitor);
    if (is_earliest(misreads, place, misread->column)) {
        hl_arena_reset(misreads->arena);
        misreads->path = hl_string_to_text(misreads->arena, hl_string(place.path));
        misreads->offset = place.offset;
        misreads->column = misread->column;
        misreads->is_zero = misread->is_zero;
        misreads->description = hl_arena_printf(
            misreads->arena, "line %zu, column %s (%s): '%.*s%s'. %s", number,
            schema->columns.items[misread->column].name, hl_type_name(scratch, misread->type),
            HL_STRING_ARGS(excerpt), excerpt.length < misread->text.length ? "..." : "", cause);
    }
    hl_monitor_unlock(misreads->monitor);
    return HL_OK;
}

void hl_misreads_report(const HlEnvironment *environment) {
    HlMisreads *misreads = environment->misreads;
    char message[HL_ERROR_MESSAGE_SIZE];
    hl_monitor_lock(misreads->monitor);
    bool has_any = misreads->count > 0 && misreads->path;
    if (has_any) {
        (void)snprintf(message, sizeof message,
                       "%zu %s read as %s, as in Hive. The first is in %s, %s", misreads->count,
                       misreads->count == 1 ? "value was" : "values were",
                       misreads->is_zero ? "0" : "NULL", misreads->path, misreads->description);
        misreads->count = 0;
    }
    hl_monitor_unlock(misreads->monitor);
    if (has_any) {
        environment->host->warn(environment->host->context, message);
    }
}
