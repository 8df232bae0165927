/* Parsed JSON, as it comes out after Jackson has read it into Java's objects: with no spaces, one
 * member for each name, and numbers as Java prints them. */
#pragma once

#include "types/json.h"

/* The Java class that holds a number with a fraction or an exponent. */
typedef enum HlJsonReals { HL_JSON_AS_DOUBLE, HL_JSON_AS_BIG_DECIMAL } HlJsonReals;

typedef struct HlJsonMember {
    HlString name;
    const HlJsonValue *value;
} HlJsonMember;

typedef HL_LIST(HlJsonMember *) HlJsonMembers;

/* A name that is repeated keeps its first place and its last value. */
HlStatus hl_json_list_members(const HlJsonValue *object, HlArena *arena, HlJsonMembers *members,
                              HlError *err);

/* What it allocates on the way comes from the buffer's arena. */
HlStatus hl_json_write(const HlJsonValue *value, HlJsonReals reals, HlBuffer *out, HlError *err);
/* The same, but a string is neither quoted nor escaped. The text is borrowed if it can be. */
HlStatus hl_json_to_string(const HlJsonValue *value, HlJsonReals reals, HlArena *arena,
                           HlString *text, HlError *err);
