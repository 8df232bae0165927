#include "base/properties.h"

static HlProperty *find(const HlProperties *properties, const char *key) {
    for (size_t i = 0; i < properties->count; i++) {
        if (hl_text_equals(properties->items[i].key, key)) {
            return &properties->items[i];
        }
    }
    return NULL;
}

const char *hl_properties_get(const HlProperties *properties, const char *key,
                              const char *fallback) {
    const HlProperty *property = find(properties, key);
    return property ? property->value : fallback;
}

bool hl_properties_get_boolean(const HlProperties *properties, const char *key, bool fallback) {
    HlString value = hl_string_trim(hl_string(hl_properties_get(properties, key, "")));
    /* Hadoop's Configuration ignores a value that is neither word. */
    return fallback ? !hl_string_equals_ignoring_case(value, "false")
                    : hl_string_equals_ignoring_case(value, "true");
}

void hl_properties_set(HlProperties *properties, HlArena *arena, const char *key,
                       const char *value) {
    HlProperty *property = find(properties, key);
    if (!property) {
        HL_APPEND(
            arena, properties,
            {hl_string_to_text(arena, hl_string(key)), hl_string_to_text(arena, hl_string(value))});
    } else if (!hl_text_equals(property->value, value)) {
        property->value = hl_string_to_text(arena, hl_string(value));
    }
}

void hl_properties_set_all(HlProperties *properties, HlArena *arena, const HlProperties *others) {
    for (size_t i = 0; i < others->count; i++) {
        hl_properties_set(properties, arena, others->items[i].key, others->items[i].value);
    }
}

void hl_properties_remove(HlProperties *properties, const char *key) {
    HlProperty *property = find(properties, key);
    if (property) {
        const HlProperty *last = &properties->items[--properties->count];
        memmove(property, property + 1, (size_t)(last - property) * sizeof *property);
    }
}
