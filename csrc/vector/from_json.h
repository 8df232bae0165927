/* JSON values into vectors, as HiveJsonReader converts them for json_read and the JSON SerDe. */
#pragma once

#include "types/json.h"
#include "vector/vector.h"

typedef struct HlJsonRules {
    bool ignores_unknown_fields;
    bool stringifies;     /* A STRING takes an array or an object, as its text. */
    bool reads_positions; /* _col0 names a struct's first field. */
    bool has_raw_binary;  /* Otherwise it is in base64. */
                          /* Optional: tried before the usual forms of a timestamp. */
    bool (*parse_timestamp)(void *context, HlString text, HlTime *time);
    /* Optional: told of each string that is read as a number, and is none. */
    void (*note_misread)(void *context, const HlType *type, HlString text);
    void *context;
} HlJsonRules;

/* Strings stay borrowed from the JSON text. A value of the wrong shape is an error. */
HlStatus hl_vector_set_json(HlVector *target, size_t slot, const HlJsonValue *value,
                            const HlJsonRules *rules, HlArena *arena, HlError *err);

/* The field that a member's name stands for, or HL_NOT_FOUND. `likely` is tried first. */
size_t hl_json_find_field(const HlType *type, HlString name, size_t likely,
                          const HlJsonRules *rules);
