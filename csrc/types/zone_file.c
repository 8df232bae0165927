/* TZif files (RFC 8536), whose last line is a POSIX rule for all later years. */
#include "types/calendar.h"
#include "types/time_scan.h"
#include "types/zone.h"

enum { HEADER_SIZE = 44, TYPE_SIZE = 6, YEARS_PER_ERA = 400 };

typedef struct {
    HlArena *arena;
    HL_LIST(HlZonePeriod) periods;
    HL_LIST(int64_t) starts;
} Periods;

static void add_period(Periods *all, int64_t start, HlZonePeriod period) {
    if (all->starts.count == 0 || start > all->starts.items[all->starts.count - 1]) {
        HL_APPEND(all->arena, &all->starts, start);
        HL_APPEND(all->arena, &all->periods, period);
    }
}

/* Takes the letters at the front of `text`. */
static void take_abbreviation(HlString *text, HlZonePeriod *period) {
    for (size_t i = 0; text->length > 0 && hl_is_letter(text->data[0]);
         *text = hl_string_skip(*text, 1)) {
        if (i + 1 < sizeof period->abbreviation) {
            period->abbreviation[i++] = text->data[0];
        }
    }
}

/* ---- The rule: PST8PDT,M3.2.0,M11.1.0/2 ---- */

/* A weekday of a month, on which the clocks change. Week 5 is the last. */
typedef struct {
    int64_t month;
    int64_t week;
    int64_t weekday;
    int64_t second;
} Change;

/* [-]hours[:minutes[:seconds]] */
static int64_t take_duration(HlString *text) {
    int sign = hl_take_sign(text) < 0 ? -1 : 1;
    int64_t total = 0;
    int64_t unit = 3600;
    do {
        int64_t part = 0;
        hl_take_digits(text, 3, &part);
        total += part * unit;
        unit /= 60;
    } while (hl_take_byte(text, ':'));
    return sign * total;
}

static HlZonePeriod take_period(HlString *text, int32_t default_offset) {
    HlZonePeriod period = {0};
    HlString number;
    if (hl_take_byte(text, '<')) {
        hl_string_split(text, '>', &number);
    }
    take_abbreviation(text, &period);
    bool has_offset = text->length > 0 && text->data[0] != ',';
    period.offset = has_offset ? (int32_t)-take_duration(text) : default_offset;
    return period;
}

static bool take_change(HlString *text, Change *change) {
    bool is_valid = hl_take_word(text, HL_LITERAL(",M")) &&
                    hl_take_digits(text, 2, &change->month) && hl_take_byte(text, '.') &&
                    hl_take_digits(text, 1, &change->week) && hl_take_byte(text, '.') &&
                    hl_take_digits(text, 1, &change->weekday);
    change->second = hl_take_byte(text, '/') ? take_duration(text) : (int64_t)2 * 3600;
    return is_valid && change->month >= 1 && change->month <= 12;
}

/* As read on the clocks before it. */
static int64_t time_of_change(Change change, int year) {
    int64_t first = hl_days_from_civil((HlCivilDate){year, (int)change.month, 1});
    int64_t day = hl_floor_modulo(change.weekday - hl_weekday(first), 7) + (7 * (change.week - 1));
    day -= day >= hl_days_in_month(year, (int)change.month) ? 7 : 0;
    return ((first + day) * HL_SECONDS_PER_DAY) + change.second;
}

/* Spells out a whole era of the rule, so that every time is found by one search. Returns the time
 * from which they repeat. */
static int64_t add_rule(Periods *all, HlString rule) {
    HlZonePeriod standard = take_period(&rule, 0);
    HlZonePeriod daylight = take_period(&rule, standard.offset + 3600);
    daylight.is_daylight = true;
    Change to_daylight;
    Change to_standard;
    if (!take_change(&rule, &to_daylight) || !take_change(&rule, &to_standard)) {
        return INT64_MAX;
    }
    int64_t last_known = all->starts.count > 1 ? all->starts.items[all->starts.count - 1] : 0;
    int first_year = hl_civil_from_days(last_known / HL_SECONDS_PER_DAY).year;
    for (int year = first_year; year <= first_year + YEARS_PER_ERA + 2; year++) {
        int64_t daylight_start = time_of_change(to_daylight, year) - standard.offset;
        int64_t standard_start = time_of_change(to_standard, year) - daylight.offset;
        if (standard_start < daylight_start) {
            add_period(all, standard_start, standard);
        }
        add_period(all, daylight_start, daylight);
        add_period(all, standard_start, standard);
    }
    return hl_days_from_civil((HlCivilDate){first_year + YEARS_PER_ERA + 2, 1, 1}) *
           HL_SECONDS_PER_DAY;
}

/* ---- The table ---- */

typedef struct {
    size_t change_count;
    size_t type_count;
    const char *times;
    const char *type_numbers;
    const char *types;
    HlString names;
} Table;

static int64_t read_signed(const char *bytes, size_t size) {
    uint64_t value = bytes[0] & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++) {
        value = (value << 8) | (uint8_t)bytes[i];
    }
    return (int64_t)value;
}

/* A file has a table with 4-byte times and then one with 8-byte times. */
static bool take_table(HlString *file, size_t time_size, Table *table) {
    enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, CHANGES, TYPES, NAME_BYTES, COUNT_COUNT };
    if (file->length < HEADER_SIZE || !hl_string_starts_with(*file, HL_LITERAL("TZif"))) {
        return false;
    }
    size_t counts[COUNT_COUNT];
    for (size_t i = 0; i < COUNT_COUNT; i++) {
        counts[i] = (uint32_t)read_signed(file->data + HEADER_SIZE - (4 * (COUNT_COUNT - i)), 4);
    }
    size_t size = HEADER_SIZE + (counts[CHANGES] * (time_size + 1)) + (counts[TYPES] * TYPE_SIZE) +
                  counts[NAME_BYTES] + (counts[LEAP_SECONDS] * (time_size + 4)) +
                  counts[STANDARD_FLAGS] + counts[UT_FLAGS];
    if (size > file->length || counts[TYPES] == 0) {
        return false;
    }
    *table = (Table){counts[CHANGES], counts[TYPES], .times = file->data + HEADER_SIZE};
    table->type_numbers = table->times + (counts[CHANGES] * time_size);
    table->types = table->type_numbers + counts[CHANGES];
    table->names = (HlString){table->types + (counts[TYPES] * TYPE_SIZE), counts[NAME_BYTES]};
    *file = hl_string_skip(*file, size);
    return true;
}

static HlZonePeriod period_of_type(const Table *table, size_t number) {
    const char *type = table->types + (hl_min(number, table->type_count - 1) * TYPE_SIZE);
    HlZonePeriod period = {.offset = (int32_t)read_signed(type, 4), .is_daylight = type[4] != 0};
    HlString name = hl_string_skip(table->names, hl_min((uint8_t)type[5], table->names.length));
    take_abbreviation(&name, &period);
    return period;
}

bool hl_zone_parse_file(HlArena *arena, HlString file, HlTimeZone *zone) {
    Table table;
    if (!take_table(&file, 4, &table) || !take_table(&file, 8, &table)) {
        return false;
    }
    Periods all = {.arena = arena};
    add_period(&all, INT64_MIN, period_of_type(&table, 0));
    for (size_t i = 0; i < table.change_count; i++) {
        add_period(&all, read_signed(table.times + (8 * i), 8),
                   period_of_type(&table, (uint8_t)table.type_numbers[i]));
    }
    int64_t repeats_from = add_rule(&all, hl_string_trim(file));

    const HlZonePeriod *periods = all.periods.items;
    int64_t *local_starts =
        hl_arena_copy(arena, all.starts.items, all.starts.count * sizeof *local_starts);
    for (size_t i = 1; i < all.starts.count; i++) {
        local_starts[i] += periods[i].offset > periods[i - 1].offset ? periods[i].offset
                                                                     : periods[i - 1].offset;
    }
    *zone =
        (HlTimeZone){NULL, all.starts.count, periods, all.starts.items, local_starts, repeats_from};
    return true;
}
