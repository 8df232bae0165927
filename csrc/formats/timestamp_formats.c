#include "formats/timestamp_formats.h"

/* Up to the next comma that has no backslash before it. */
static HlString take_pattern(const char **rest, HlArena *arena) {
    HlBuffer pattern = {.arena = arena};
    for (; **rest && **rest != ','; ++*rest) {
        *rest += (*rest)[0] == '\\' && (*rest)[1];
        hl_buffer_append_byte(&pattern, **rest);
    }
    *rest += **rest == ',';
    return hl_string(hl_buffer_text(&pattern));
}

HlStatus hl_timestamp_formats(const HlFileSchema *schema, HlArena *arena,
                              const HlTimestampFormats **found, HlError *err) {
    const char *rest = hl_schema_property(schema, "timestamp.formats", "");
    HlTimestampFormats *formats = *rest ? HL_NEW(arena, HlTimestampFormats) : NULL;
    *found = formats;
    while (formats && *rest) {
        HlString text = take_pattern(&rest, arena);
        HlJavaPattern pattern;
        if (hl_string_equals_ignoring_case(text, "millis")) {
            formats->takes_milliseconds = true;
        } else if (hl_string_equals_ignoring_case(text, "iso8601")) {
            HL_TRY(hl_java_pattern_compile(
                arena,
                HL_LITERAL(
                    "uuuu-MM-dd['T'HH[:mm[:ss[.SSSSSSSSS][.SSSSSS][.SSS][.SS][.S]]][XXX][XX][X]]"),
                HL_JAVA_SMART, schema->environment->now, &pattern, err));
            HL_APPEND(arena, &formats->patterns, pattern);
        } else if (hl_java_pattern_compile(arena, text, HL_JAVA_SMART, schema->environment->now,
                                           &pattern, err) == HL_OK) {
            HL_APPEND(arena, &formats->patterns, pattern);
        } else {
            return hl_error_append(err, ", in timestamp.formats");
        }
    }
    return HL_OK;
}

bool hl_timestamp_formats_parse(const HlTimestampFormats *formats, HlString text, HlTime *time) {
    int64_t milliseconds = 0;
    if (formats->takes_milliseconds && hl_parse_integer(text, &milliseconds)) {
        *time = hl_time_from_nanoseconds((HlInt128)milliseconds * 1000000);
        return true;
    }
    for (size_t i = 0; i < formats->patterns.count; i++) {
        if (hl_java_pattern_parse(&formats->patterns.items[i], text, &hl_zone_utc, time)) {
            return true;
        }
    }
    return false;
}
