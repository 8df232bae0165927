#include "types/time_layout.h"

#include "types/time_scan.h"

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND };

static bool append(HlTimeLayout *layout, HlString text) {
    if (layout->length + text.length >= HL_TIME_LAYOUT_SIZE) {
        return false;
    }
    memcpy(layout->text + layout->length, text.data, text.length);
    layout->length += text.length;
    return true;
}

bool hl_time_layout_add_text(HlTimeLayout *layout, HlString text) {
    return hl_bytes_find_any(text, "0123456789") == text.length && append(layout, text);
}

bool hl_time_layout_add_field(HlTimeLayout *layout, HlTimeField field, size_t digit_count) {
    static const HlTimeField fields[] = {HL_FIELD_YEAR, HL_FIELD_MONTH,  HL_FIELD_DAY,
                                         HL_FIELD_HOUR, HL_FIELD_MINUTE, HL_FIELD_SECOND};
    for (unsigned i = YEAR; i <= SECOND; i++) {
        if (fields[i] == (field == HL_FIELD_YEAR_OF_ERA ? HL_FIELD_YEAR : field) &&
            !(layout->fields & (1U << i))) {
            layout->fields |= 1U << i;
            layout->places[i] = (uint8_t)layout->length;
            return digit_count == (i == YEAR ? 4 : 2) &&
                   append(layout, (HlString){"0000", digit_count});
        }
    }
    return false;
}

HL_INLINE bool has_shape(const HlTimeLayout *layout, const char *text) {
    uint32_t matches = 0;
    for (size_t i = 0; i < HL_TIME_LAYOUT_SIZE; i += HL_BYTES_SIZE) {
        HlBytes wanted = hl_bytes_load(layout->text + i);
        HlBytes bytes = hl_bytes_load(text + i);
        matches |=
            hl_bytes_mask((bytes == wanted) | ((wanted == '0') & (bytes >= '0') & (bytes <= '9')))
            << i;
    }
    return (~matches & ((1U << layout->length) - 1)) == 0;
}

HL_INLINE int read_pair(const char *digits) { return ((digits[0] - '0') * 10) + (digits[1] - '0'); }

bool hl_time_layout_read(const HlTimeLayout *layout, HlString text, HlTime *local) {
    char spare[HL_TIME_LAYOUT_SIZE];
    bool has_gap = layout->fields & (layout->fields + 1);
    if (text.length != layout->length || has_gap || !(layout->fields & (1U << DAY)) ||
        !has_shape(layout, hl_bytes_padded(text, sizeof spare, spare))) {
        return false;
    }
    int values[HL_TIME_LAYOUT_FIELDS];
    for (unsigned i = YEAR; i <= SECOND; i++) {
        values[i] = layout->fields & (1U << i) ? read_pair(text.data + layout->places[i]) : 0;
    }
    HlCivilDate date = {(values[YEAR] * 100) + read_pair(text.data + layout->places[YEAR] + 2),
                        values[MONTH], values[DAY]};
    *local = hl_time_from_days(hl_days_of_date(date));
    local->seconds += (values[HOUR] * 3600) + (values[MINUTE] * 60) + values[SECOND];
    return date.year > 0 && hl_date_is_valid(date) && values[HOUR] < 24 && values[MINUTE] < 60 &&
           values[SECOND] < 60;
}

bool hl_time_layout_write(const HlTimeLayout *layout, HlTime local, char *out) {
    HlTimeParts parts = hl_time_parts(local);
    unsigned clock = parts.second_of_day;
    const unsigned values[] = {(unsigned)parts.date.year, (unsigned)parts.date.month,
                               (unsigned)parts.date.day,  clock / 3600,
                               clock / 60 % 60,           clock % 60};
    memcpy(out, layout->text, HL_TIME_LAYOUT_SIZE);
#pragma GCC unroll 6
    for (unsigned i = YEAR; i <= SECOND; i++) {
        if (layout->fields & (1U << i)) {
            hl_write_digits(out + layout->places[i], values[i], i == YEAR ? 4 : 2);
        }
    }
    return parts.date.year > 0 && parts.date.year <= 9999;
}
