/* Parsing JSON, as strictly as Jackson does, into a flat list of values that borrow the text.
 *
 * A container is followed by its contents, and each member of an object is a name and then a value:
 *
 *     for (name = object + 1; name < hl_json_next(object); name = hl_json_next(name + 1))
 *     for (element = array + 1; element < hl_json_next(array); element = hl_json_next(element)) */
#pragma once

#include "base/buffer.h"

enum { HL_JSON_MAX_DEPTH = 1000, HL_JSON_MAX_RECENT_NAMES = 256 };

typedef enum HlJsonKind {
    HL_JSON_NULL,
    HL_JSON_BOOLEAN,
    HL_JSON_INTEGER,
    HL_JSON_REAL, /* A number with a fraction or an exponent. */
    HL_JSON_STRING,
    HL_JSON_ARRAY,
    HL_JSON_OBJECT,
} HlJsonKind;

typedef struct HlJsonValue {
    HlString text;   /* As written, but a string's is without its quotes. */
    uint32_t extent; /* How many values this one is, with all that it contains. */
    uint8_t kind;
    bool has_escapes;
    bool is_recent; /* It is the name that was last seen in this place of an outermost object. */
} HlJsonValue;

typedef struct HlJsonParser {
    HlBuffer values; /* Set its arena; the rest starts as zeros. */
    /* Lets a string hold raw control characters, and a backslash escape any character. */
    bool is_lenient;
    struct HlJsonLead *leads; /* Optional; see hl_json_expect_alike. */
    size_t position;          /* Where the value ended, or where the fault is. */
    const char *fault;        /* Such as "expected a colon". */
} HlJsonParser;

/* Reads the first value of `text`, and ignores what follows it. `*root` is null if it is malformed,
 * and lasts until the next parse. Only a lack of memory is an error. */
HlStatus hl_json_parse(HlJsonParser *parser, HlString text, const HlJsonValue **root, HlError *err);

/* For a series of objects that mostly have the same members in the same order: the parser keeps
 * each name, and compares where it would have scanned. A malformed text makes it forget them. */
void hl_json_expect_alike(HlJsonParser *parser);

/* What follows a value and its contents. */
HL_INLINE const HlJsonValue *hl_json_next(const HlJsonValue *value) {
    return value + value->extent;
}

/* Appends a string's characters, with its escapes decoded. */
void hl_json_unescape(const HlJsonValue *string, HlBuffer *out);
/* A scalar's characters: borrowed from the text, or if there are escapes decoded in `arena`. */
HlStatus hl_json_text(const HlJsonValue *value, HlArena *arena, HlString *text, HlError *err);

bool hl_json_string_equals(const HlJsonValue *string, HlString text);
/* An object's last member of that name, or null. */
const HlJsonValue *hl_json_member(const HlJsonValue *object, HlString name);
