#include "types/zone_names.h"

#include "types/time_scan.h"

enum { STANDARD, DAYLIGHT, GENERIC, FORM_COUNT };

/* Zones that are not here go by the abbreviations in the system's database. */
static const struct {
    const char *region;
    int standard_minutes;
    const char *names[2][FORM_COUNT]; /* By HlNameStyle. */
} zones[] = {
    {"UTC", 0, {{"UTC"}, {"Coordinated Universal Time"}}},
    {"Europe/London", 0, {{NULL, "BST"}, {NULL, "British Summer Time"}}},
    {"Etc/GMT", 0, {{"GMT"}, {"Greenwich Mean Time"}}},
    {"Europe/Lisbon",
     0,
     {{"WET", "WEST", "WET"},
      {"Western European Standard Time", "Western European Summer Time", "Western European Time"}}},
    {"Europe/Paris",
     60,
     {{"CET", "CEST", "CET"},
      {"Central European Standard Time", "Central European Summer Time", "Central European Time"}}},
    {"Europe/Bucharest",
     120,
     {{"EET", "EEST", "EET"},
      {"Eastern European Standard Time", "Eastern European Summer Time", "Eastern European Time"}}},
    {"Europe/Moscow",
     180,
     {{"MSK", "MSD", "MT"}, {"Moscow Standard Time", "Moscow Summer Time", "Moscow Time"}}},
    {"America/Halifax",
     -240,
     {{"AST", "ADT", "AT"}, {"Atlantic Standard Time", "Atlantic Daylight Time", "Atlantic Time"}}},
    {"America/New_York",
     -300,
     {{"EST", "EDT", "ET"}, {"Eastern Standard Time", "Eastern Daylight Time", "Eastern Time"}}},
    {"America/Chicago",
     -360,
     {{"CST", "CDT", "CT"}, {"Central Standard Time", "Central Daylight Time", "Central Time"}}},
    {"America/Denver",
     -420,
     {{"MST", "MDT", "MT"}, {"Mountain Standard Time", "Mountain Daylight Time", "Mountain Time"}}},
    {"America/Los_Angeles",
     -480,
     {{"PST", "PDT", "PT"}, {"Pacific Standard Time", "Pacific Daylight Time", "Pacific Time"}}},
    {"America/Anchorage",
     -540,
     {{"AKST", "AKDT", "AKT"}, {"Alaska Standard Time", "Alaska Daylight Time", "Alaska Time"}}},
    {"Pacific/Honolulu",
     -600,
     {{"HST", "HDT", "HST"},
      {"Hawaii-Aleutian Standard Time", "Hawaii-Aleutian Daylight Time", "Hawaii-Aleutian Time"}}},
    {"America/Sao_Paulo",
     -180,
     {{"BRT", "BRST", "BRT"}, {"Brasilia Standard Time", "Brasilia Summer Time", "Brasilia Time"}}},
    {"Asia/Kolkata", 330, {{"IST"}, {"India Standard Time"}}},
    {"Asia/Bangkok", 420, {{"ICT"}, {"Indochina Time"}}},
    {"Asia/Singapore", 480, {{"SGT"}, {"Singapore Standard Time"}}},
    {"Asia/Shanghai",
     480,
     {{"CST", "CDT", "CT"}, {"China Standard Time", "China Daylight Time", "China Time"}}},
    {"Asia/Hong_Kong",
     480,
     {{"HKT", "HKST", "HKT"},
      {"Hong Kong Standard Time", "Hong Kong Summer Time", "Hong Kong Time"}}},
    {"Asia/Tokyo",
     540,
     {{"JST", "JDT", "JT"}, {"Japan Standard Time", "Japan Daylight Time", "Japan Time"}}},
    {"Asia/Seoul",
     540,
     {{"KST", "KDT", "KT"}, {"Korean Standard Time", "Korean Daylight Time", "Korean Time"}}},
    {"Australia/Sydney",
     600,
     {{"AEST", "AEDT", "AET"},
      {"Australian Eastern Standard Time", "Australian Eastern Daylight Time",
       "Eastern Australia Time"}}},
    {"Pacific/Auckland",
     720,
     {{"NZST", "NZDT", "NZT"},
      {"New Zealand Standard Time", "New Zealand Daylight Time", "New Zealand Time"}}},
};

static int32_t offset_of(size_t zone, size_t form) {
    return (zones[zone].standard_minutes * 60) + (form == DAYLIGHT ? 3600 : 0);
}

HlString hl_zone_name(const HlTimeZone *zone, const HlZonePeriod *period, HlNameStyle style,
                      bool is_generic) {
    size_t form = period->is_daylight ? DAYLIGHT : STANDARD;
    for (size_t i = 0; i < HL_COUNT_OF(zones); i++) {
        const char *abbreviation = zones[i].names[HL_NAME_SHORT][form];
        if (abbreviation && period->offset == offset_of(i, form) &&
            (hl_text_equals(abbreviation, period->abbreviation) ||
             hl_text_equals(zones[i].region, zone->id))) {
            const char *generic = is_generic ? zones[i].names[style][GENERIC] : NULL;
            return hl_string(generic ? generic : zones[i].names[style][form]);
        }
    }
    return hl_string(period->abbreviation);
}

bool hl_take_zone_name(HlString *text, HlZoneMention *mention) {
    for (size_t i = 0; i < HL_COUNT_OF(zones); i++) {
        for (size_t form = 0; form < (size_t)2 * FORM_COUNT; form++) {
            const char *name = zones[i].names[form / FORM_COUNT][form % FORM_COUNT];
            HlString rest = *text;
            if (name && hl_take_word(&rest, hl_string(name)) &&
                (rest.length == 0 || !hl_is_letter(rest.data[0]))) {
                *text = rest;
                *mention = (HlZoneMention){hl_zone_find(hl_string(zones[i].region)),
                                           offset_of(i, form % FORM_COUNT)};
                return true;
            }
        }
    }
    return false;
}

bool hl_take_offset(HlString *text, bool has_colons, size_t least_parts, size_t most_parts,
                    int32_t *offset) {
    HlString rest = *text;
    int sign = hl_take_sign(&rest);
    int64_t size = 0;
    size_t count = 0;
    for (int64_t unit = 3600, part = 0; sign && count < most_parts; unit /= 60, count++) {
        HlString after = rest;
        if ((count > 0 && has_colons && !hl_take_byte(&after, ':')) ||
            hl_take_digits(&after, 2, &part) < 2 || part > 59) {
            break;
        }
        size += part * unit;
        rest = after;
    }
    bool is_valid = count >= least_parts && size <= HL_MAX_ZONE_OFFSET;
    *offset = is_valid ? (int32_t)(sign * size) : 0;
    *text = is_valid ? rest : *text;
    return is_valid;
}

/* TimestampTZUtil also takes an hour of one digit. */
static bool take_id_offset(HlString *text, int32_t *offset) {
    const char *bytes = text->data;
    if (text->length < strlen("+8:00") || bytes[2] != ':') {
        return hl_take_offset(text, true, 2, 3, offset);
    }
    const char padded[] = {bytes[0], '0', bytes[1], ':', bytes[3], bytes[4]};
    bool is_valid = hl_take_offset(&(HlString){padded, sizeof padded}, true, 2, 2, offset);
    *text = hl_string_skip(*text, is_valid ? strlen("+8:00") : 0);
    return is_valid;
}

bool hl_take_zone_id(HlString *text, HlZoneMention *mention) {
    *mention = (HlZoneMention){0};
    if (hl_take_word(text, HL_LITERAL("GMT")) || hl_take_word(text, HL_LITERAL("UTC")) ||
        hl_take_word(text, HL_LITERAL("UT"))) {
        take_id_offset(text, &mention->offset);
        return true;
    }
    if (take_id_offset(text, &mention->offset)) {
        return true;
    }
    size_t length = 0;
    while (length < text->length && (hl_is_letter(text->data[length]) ||
                                     (length > 0 && (hl_is_digit(text->data[length]) ||
                                                     memchr("/_+-", text->data[length], 4))))) {
        length++;
    }
    mention->region = hl_zone_find((HlString){text->data, length});
    *text = hl_string_skip(*text, mention->region ? length : 0);
    return mention->region != NULL;
}
