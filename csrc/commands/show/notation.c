#include <stdlib.h>

#include "commands/show/show.h"
#include "formats/format.h"

void hl_add_row(HlArena *arena, HlNameList *cells, const char *first, const char *second,
                const char *third) {
    HL_APPEND(arena, cells, first);
    HL_APPEND(arena, cells, second);
    HL_APPEND(arena, cells, third);
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(((const HlProperty *)left)->key, ((const HlProperty *)right)->key);
}

HlProperties hl_sorted_properties(HlArena *arena, const HlProperties *properties) {
    HlProperties sorted = {0};
    hl_properties_set_all(&sorted, arena, properties);
    hl_properties_remove(&sorted, HL_FETCHED_AVRO_SCHEMA);
    hl_properties_remove(&sorted, HL_VIEW_HAS_HIVE_NAMES);
    if (sorted.count > 1) {
        qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_keys);
    }
    return sorted;
}

const char *hl_java_list(HlArena *arena, const char *const *items, size_t count) {
    HlBuffer text = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        hl_buffer_printf(&text, "%s%s", i > 0 ? ", " : "", items[i]);
    }
    return hl_arena_printf(arena, "[%s]", hl_buffer_text(&text));
}

const char *hl_java_map(HlArena *arena, const HlProperties *properties) {
    HlProperties sorted = hl_sorted_properties(arena, properties);
    HlBuffer text = {.arena = arena};
    for (size_t i = 0; i < sorted.count; i++) {
        hl_buffer_printf(&text, "%s%s=%s", i > 0 ? ", " : "", sorted.items[i].key,
                         sorted.items[i].value);
    }
    return hl_arena_printf(arena, "{%s}", hl_buffer_text(&text));
}

const char *hl_sort_columns_text(HlArena *arena, const HlBucketing *bucketing) {
    HlNameList orders = {0};
    for (size_t i = 0; i < bucketing->sort_columns.count; i++) {
        HlSortColumn column = bucketing->sort_columns.items[i];
        HL_APPEND(
            arena, &orders,
            hl_arena_printf(arena, "Order(col:%s, order:%d)", column.name, !column.descending));
    }
    return hl_java_list(arena, orders.items, orders.count);
}

const char *hl_skewed_values_text(HlArena *arena, const HlSkew *skew) {
    HlNameList tuples = {0};
    for (size_t i = 0; i < skew->values.count; i += skew->columns.count) {
        HL_APPEND(arena, &tuples, hl_java_list(arena, &skew->values.items[i], skew->columns.count));
    }
    return hl_java_list(arena, tuples.items, tuples.count);
}

HlProperties hl_serde_parameters(HlArena *arena, const HlStorageFormat *format) {
    HlProperties parameters = {0};
    if (format->serde) {
        hl_properties_set(&parameters, arena, "serialization.format", "1");
    }
    hl_properties_set_all(&parameters, arena, &format->serde_properties);
    return parameters;
}
