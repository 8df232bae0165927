#include "catalog/partition.h"

#include <time.h>

#include "catalog/layout.h"
#include "catalog/lists.h"

/* ---- Names ---- */

static HlString replaced(HlArena *arena, HlString text, HlString old, HlString new) {
    HlBuffer result = {.arena = arena};
    for (size_t found = 0; (found = hl_string_find(text, old, 0)) != HL_NOT_FOUND;
         text = hl_string_skip(text, found + old.length)) {
        hl_buffer_append(&result, text.data, found);
        hl_buffer_append_string(&result, new);
    }
    if (result.length == 0) {
        return text;
    }
    hl_buffer_append_string(&result, text);
    return (HlString){result.data, result.length};
}

const char *hl_partition_value_of(HlArena *arena, HlString text) {
    return hl_string_to_text(arena,
                             replaced(arena, text, HL_LITERAL("\0"), HL_LITERAL(HL_PARTITION_NUL)));
}

HlString hl_partition_text_of(HlArena *arena, const char *value) {
    return replaced(arena, hl_string(value), HL_LITERAL(HL_PARTITION_NUL), HL_LITERAL("\0"));
}

/* The characters are those of Hive's FileUtils.escapePathName. */
static void append_escaped(HlBuffer *name, const char *text) {
    for (; *text; text++) {
        if (strncmp(text, HL_PARTITION_NUL, 2) == 0) {
            hl_buffer_append_text(name, "%00");
            text++;
        } else if ((unsigned char)*text < ' ' || strchr("\"#%'*/:=?\\\x7F{[]^", *text)) {
            hl_buffer_printf(name, "%%%02X", *text);
        } else {
            hl_buffer_append_byte(name, *text);
        }
    }
}

const char *hl_partition_unescape(HlArena *arena, HlString escaped) {
    char *text = hl_string_to_text(arena, escaped);
    char *out = strchr(text, '%');
    if (!out) {
        return text;
    }
    for (const char *next = out; *next; next++) {
        if (*next != '%' || hl_hex_digit(next[1]) < 0 || hl_hex_digit(next[2]) < 0) {
            *out++ = *next;
            continue;
        }
        char byte = (char)((hl_hex_digit(next[1]) * 16) + hl_hex_digit(next[2]));
        out = byte ? mempcpy(out, &byte, 1)
                   : mempcpy(out, HL_PARTITION_NUL, strlen(HL_PARTITION_NUL));
        next += 2;
    }
    *out = '\0';
    return text;
}

const char *hl_partition_name(HlArena *arena, const HlTable *table, const char *const *values) {
    HlBuffer name = {.arena = arena};
    for (size_t i = 0; i < table->partition_columns.count && values[i]; i++) {
        hl_buffer_append_text(&name, i > 0 ? "/" : "");
        append_escaped(&name, table->partition_columns.items[i].name);
        hl_buffer_append_byte(&name, '=');
        append_escaped(&name, values[i][0] ? values[i] : HL_DEFAULT_PARTITION);
    }
    return hl_buffer_text(&name);
}

bool hl_partition_parse_name(HlArena *arena, HlString folder_name, HlProperty *parsed) {
    size_t equals = hl_string_find(folder_name, HL_LITERAL("="), 0);
    if (equals == HL_NOT_FOUND) {
        return false;
    }
    *parsed = (HlProperty){hl_partition_unescape(arena, hl_string_slice(folder_name, 0, equals)),
                           hl_partition_unescape(arena, hl_string_skip(folder_name, equals + 1))};
    return true;
}

static const char **values_of(HlArena *arena, const HlTable *table, const char *name) {
    const char **values = HL_NEW_ARRAY(arena, const char *, table->partition_columns.count);
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        name += strcspn(name, "=");
        name += *name == '=';
        values[i] = hl_partition_unescape(arena, (HlString){name, strcspn(name, "/")});
    }
    return values;
}

HlPartition *hl_partition_new(HlArena *arena, const HlTable *table, const char **values) {
    HlPartition *partition = HL_NEW(arena, HlPartition);
    *partition = (HlPartition){.name = hl_partition_name(arena, table, values),
                               .values = values,
                               .create_time = time(NULL)};
    if (table->location) {
        partition->location = hl_arena_printf(arena, "%s%s%s", table->location,
                                              table->location[0] ? "/" : "", partition->name);
    }
    return partition;
}

/* ---- Reading ---- */

typedef struct {
    HlArena *arena;
    HlStore *store;
    const HlTable *table;
    HL_LIST(HlTableLayout *) layouts; /* By number, each read when it is first needed. */
    HlPartitionList *partitions;
} Reading;

static HlStatus find_layout(Reading *reading, int64_t number, const HlTableLayout **found,
                            HlError *err) {
    while ((int64_t)reading->layouts.count <= number) {
        HL_APPEND(reading->arena, &reading->layouts, NULL);
    }
    HlTableLayout **layout = &reading->layouts.items[number];
    if (!*layout) {
        *layout = HL_NEW(reading->arena, HlTableLayout);
        HL_TRY(hl_layout_read(reading->store, reading->arena, reading->table->id, number, *layout,
                              err));
    }
    *found = *layout;
    return HL_OK;
}

static HlStatus read_partition(void *context, HlStoreRow *row, HlError *err) {
    Reading *reading = context;
    HlArena *arena = reading->arena;
    HlPartition partition = {.name = hl_store_next_text(row, arena)};
    partition.values = values_of(arena, reading->table, partition.name);
    partition.location = hl_store_next_text(row, arena);
    int64_t layout = hl_store_next_integer(row);
    if (layout != reading->table->layout_number) {
        HL_TRY(find_layout(reading, layout, &partition.layout, err));
    }
    partition.create_time = hl_store_next_integer(row);
    partition.properties = hl_store_next_properties(row, arena);
    HL_APPEND(arena, reading->partitions, partition);
    return HL_OK;
}

static HlStatus read_range(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                           const char *first, const char *last, HlPartitionList *partitions,
                           HlError *err) {
    Reading reading = {arena, hl_catalog_store(catalog, table->is_temporary), table,
                       .partitions = partitions};
    HlStoreValue range[] = {hl_store_integer(table->id), hl_store_text(first), hl_store_text(last)};
    return hl_store_query(reading.store,
                          "SELECT name, location, layout, create_time, properties FROM partitions "
                          "WHERE table_id = ? AND name BETWEEN ? AND ? ORDER BY name",
                          range, read_partition, &reading, err);
}

HlStatus hl_catalog_list_partitions(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                    HlPartitionList *partitions, HlError *err) {
    return read_range(catalog, arena, table, "", "\xFF", partitions, err);
}

HlStatus hl_catalog_list_partitions_under(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                          const char *const *values, HlPartitionList *partitions,
                                          HlError *err) {
    size_t count = 0;
    while (count < table->partition_columns.count && values[count]) {
        count++;
    }
    if (count == 0) {
        return hl_catalog_list_partitions(catalog, arena, table, partitions, err);
    }
    const char *name = hl_partition_name(arena, table, values);
    if (count == table->partition_columns.count) {
        return read_range(catalog, arena, table, name, name, partitions, err);
    }
    return read_range(catalog, arena, table, hl_arena_printf(arena, "%s/", name),
                      hl_arena_printf(arena, "%s/\xFF", name), partitions, err);
}

HlStatus hl_catalog_find_partition(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                   const char *name, HlPartition **partition, HlError *err) {
    HlPartitionList found = {0};
    HL_TRY(read_range(catalog, arena, table, name, name, &found, err));
    *partition = found.items;
    return HL_OK;
}

/* ---- Writing ---- */

HlStatus hl_catalog_put_partition(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                  const HlPartition *partition, HlError *err) {
    HlStore *store = hl_catalog_store(catalog, table->is_temporary);
    HlArenaMark mark = hl_arena_mark(arena);
    int64_t layout = table->layout_number;
    if (partition->layout) {
        HL_TRY(hl_layout_store(store, arena, table->id, partition->layout, &layout, err));
    }
    HlStoreValue row[] = {hl_store_integer(table->id),
                          hl_store_text(partition->name),
                          hl_store_text(partition->location),
                          hl_store_integer(layout),
                          hl_store_integer(partition->create_time),
                          hl_store_properties(arena, &partition->properties)};
    HL_TRY(hl_store_change(store, "REPLACE INTO partitions VALUES (?, ?, ?, ?, ?, ?)", row, err));
    hl_arena_rewind(arena, mark);
    return HL_OK;
}

HlStatus hl_catalog_remove_partition(HlCatalog *catalog, const HlTable *table,
                                     const HlPartition *partition, HlError *err) {
    HlStoreValue key[] = {hl_store_integer(table->id), hl_store_text(partition->name)};
    return hl_store_change(hl_catalog_store(catalog, table->is_temporary),
                           "DELETE FROM partitions WHERE table_id = ? AND name = ?", key, err);
}
