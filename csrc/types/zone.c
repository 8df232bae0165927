/* Zones' names, and the process's cache of them. */
#include "types/zone.h"

#include <stdatomic.h>
#include <stdio.h>

#include "base/tzdata.h"
#include "base/words.h"
#include "types/time_scan.h"

static const int64_t always = INT64_MIN;

const HlTimeZone hl_zone_utc = {"UTC",   1,       &(const HlZonePeriod){.abbreviation = "UTC"},
                                &always, &always, INT64_MAX};

/* ---- The cache: lists that only grow, with no lock for a fork to inherit ---- */

typedef struct Entry {
    HlTimeZone zone;
    struct Entry *next;
    HlArena *arena; /* Holds the entry, and is never freed. */
} Entry;

enum { BUCKET_COUNT = 128 };
typedef _Atomic(Entry *) Bucket;

static Bucket regions[BUCKET_COUNT];
static Bucket offsets[BUCKET_COUNT];

static const HlTimeZone *find_cached(Bucket *cache, HlString id) {
    if (hl_string_equals(id, HL_LITERAL("UTC"))) {
        return &hl_zone_utc;
    }
    for (const Entry *entry = atomic_load(&cache[hl_hash_text(id) % BUCKET_COUNT]); entry;
         entry = entry->next) {
        if (hl_string_equals(id, hl_string(entry->zone.id))) {
            return &entry->zone;
        }
    }
    return NULL;
}

/* Two threads may both add a zone, which is harmless. */
static const HlTimeZone *add_to_cache(Bucket *cache, HlArena *arena, HlString id, HlTimeZone zone) {
    Entry *entry = HL_NEW(arena, Entry);
    *entry = (Entry){zone, NULL, arena};
    entry->zone.id = hl_string_to_text(arena, id);
    while (!atomic_compare_exchange_weak(&cache[hl_hash_text(id) % BUCKET_COUNT], &entry->next,
                                         entry)) {
    }
    return &entry->zone;
}

/* ---- Regions and offsets ---- */

static const HlTimeZone *find_region(HlString id) {
    const HlTimeZone *cached = find_cached(regions, id);
    if (cached) {
        return cached;
    }
    HlArena *arena = hl_arena_new(NULL);
    HlTimeZone zone;
    if (hl_zone_parse_file(arena, hl_tzdata_read(arena, id), &zone)) {
        return add_to_cache(regions, arena, id, zone);
    }
    hl_arena_free(arena);
    return NULL;
}

size_t hl_format_offset(int32_t offset, char *out) {
    int size = offset < 0 ? -offset : offset;
    (void)snprintf(out, HL_SCALAR_TEXT_SIZE, "%c%02d:%02d:%02d", offset < 0 ? '-' : '+',
                   size / 3600, size / 60 % 60, size % 60);
    return size % 60 ? strlen("+hh:mm:ss") : strlen("+hh:mm");
}

static const HlTimeZone *find_fixed(HlString prefix, int32_t offset) {
    char text[2 * HL_SCALAR_TEXT_SIZE];
    memcpy(text, prefix.data, prefix.length);
    HlString id = {text,
                   prefix.length + (offset ? hl_format_offset(offset, text + prefix.length) : 0)};
    id = id.length ? id : HL_LITERAL("Z");
    const HlTimeZone *cached = find_cached(offsets, id);
    if (cached) {
        return cached;
    }
    HlArena *arena = hl_arena_new(NULL);
    HlTimeZone zone = hl_zone_utc;
    zone.periods = hl_arena_copy(arena, &(HlZonePeriod){.offset = offset}, sizeof(HlZonePeriod));
    return add_to_cache(offsets, arena, id, zone);
}

/* As ZoneOffset.of: +h, +hh, +hh:mm, +hhmm, +hh:mm:ss or +hhmmss. */
static bool parse_offset(HlString text, int32_t *offset) {
    int sign = hl_take_sign(&text);
    int64_t parts[3] = {0};
    size_t digits = hl_take_digits(&text, 2, &parts[0]);
    bool is_valid = sign != 0 && (digits == 2 || (digits == 1 && text.length == 0));
    bool has_colons = text.length > 0 && text.data[0] == ':';
    for (size_t i = 1; is_valid && i < 3 && text.length > 0; i++) {
        is_valid = hl_take_byte(&text, ':') == has_colons &&
                   hl_take_digits(&text, 2, &parts[i]) == 2 && parts[i] < 60;
    }
    int64_t size = (parts[0] * 3600) + (parts[1] * 60) + parts[2];
    *offset = (int32_t)(sign * size);
    return is_valid && text.length == 0 && size <= HL_MAX_ZONE_OFFSET;
}

static bool is_one_of(HlString id, const char *const *names, size_t count) {
    while (count > 0 && !hl_string_equals(id, hl_string(names[count - 1]))) {
        count--;
    }
    return count > 0;
}

const HlTimeZone *hl_zone_find(HlString id) {
    static const char *const prefixes[] = {"", "GMT", "UTC", "UT"};
    static const char *const absent_from_java[] = {"EST", "MST", "HST", "ROC", "Factory"};
    if (hl_string_equals(id, HL_LITERAL("Z"))) {
        return find_fixed(HL_LITERAL(""), 0);
    }
    size_t length = 0;
    while (length < id.length && id.data[length] != '+' && id.data[length] != '-') {
        length++;
    }
    HlString prefix = hl_string_slice(id, 0, length);
    if (id.length > 0 && is_one_of(prefix, prefixes, HL_COUNT_OF(prefixes))) {
        int32_t offset = 0;
        return length == id.length || parse_offset(hl_string_skip(id, length), &offset)
                   ? find_fixed(prefix, offset)
                   : NULL;
    }
    return is_one_of(id, absent_from_java, HL_COUNT_OF(absent_from_java)) ? NULL : find_region(id);
}

/* ---- ZoneId.SHORT_IDS ---- */

static const char *const short_ids[][2] = {
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"EST", "-05:00"},
    {"HST", "-10:00"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"MST", "-07:00"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
};

const HlTimeZone *hl_zone_find_any(HlString id) {
    for (size_t i = 0; id.length == 3 && i < HL_COUNT_OF(short_ids); i++) {
        if (hl_string_equals(id, hl_string(short_ids[i][0]))) {
            return hl_zone_find(hl_string(short_ids[i][1]));
        }
    }
    return hl_zone_find(id);
}

const HlTimeZone *hl_zone_of_process(void) {
    const HlTimeZone *zone = find_region(hl_tzdata_process_zone());
    return zone ? zone : &hl_zone_utc;
}

/* ---- java.util.TimeZone ---- */

#define START_OF_1900 ((int64_t)-25567 * HL_SECONDS_PER_DAY)

const HlZonePeriod *hl_zone_legacy_period(const HlTimeZone *zone, HlTime instant) {
    const HlZonePeriod *last = &zone->periods[zone->period_count - 1];
    return instant.seconds >= START_OF_1900 ? hl_zone_period(zone, instant)
                                            : last - (last->is_daylight && last > zone->periods);
}

HlTime hl_zone_to_legacy_instant(const HlTimeZone *zone, HlTime local) {
    HlTime earlier = hl_zone_to_instant(zone, local);
    int32_t offset =
        hl_zone_legacy_period(zone, hl_time_add(earlier, hl_time_from_days(1)))->offset;
    HlTime later = {local.nanoseconds, local.seconds - offset};
    return hl_zone_legacy_period(zone, later)->offset == offset ? later : earlier;
}
