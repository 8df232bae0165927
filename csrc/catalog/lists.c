#include "catalog/lists.h"

HlStoreValue hl_store_names(HlArena *arena, const HlNameList *names) {
    if (names->count == 0) {
        return hl_store_text("[]");
    }
    HlBuffer json = {.arena = arena};
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        hl_buffer_append_byte(&json, i == 0 ? '[' : ',');
        hl_buffer_append_text(&json, name ? "\"" : "null");
        for (; name && *name; name++) {
            if ((unsigned char)*name < ' ' || *name == '"' || *name == '\\') {
                hl_buffer_printf(&json, "\\u%04x", *name);
            } else {
                hl_buffer_append_byte(&json, *name);
            }
        }
        hl_buffer_append_text(&json, name ? "\"" : "");
    }
    hl_buffer_append_byte(&json, ']');
    return hl_store_text(hl_buffer_text(&json));
}

HlStoreValue hl_store_properties(HlArena *arena, const HlProperties *properties) {
    HlNameList fields = {0};
    for (size_t i = 0; i < properties->count; i++) {
        HL_APPEND(arena, &fields, properties->items[i].key);
        HL_APPEND(arena, &fields, properties->items[i].value);
    }
    return hl_store_names(arena, &fields);
}

HlStoreValue hl_store_columns(HlArena *arena, const HlColumnDefinitionList *columns) {
    HlNameList fields = {0};
    for (size_t i = 0; i < columns->count; i++) {
        HL_APPEND(arena, &fields, columns->items[i].name);
        HL_APPEND(arena, &fields, hl_type_to_text(arena, columns->items[i].type));
        HL_APPEND(arena, &fields, columns->items[i].comment);
    }
    return hl_store_names(arena, &fields);
}

/* Unescapes in place the string whose opening quote is at `json`, and gives what follows it. */
static char *take_string(char *json) {
    char *out = json++;
    while (*json && *json != '"') {
        bool is_escape = *json == '\\' && strnlen(json, 6) == 6;
        *out++ = (char)(is_escape ? hl_hex_digit(json[4]) * 16 + hl_hex_digit(json[5]) : *json);
        json += is_escape ? 6 : 1;
    }
    json += *json == '"';
    *out = '\0';
    return json;
}

HlNameList hl_store_next_names(HlStoreRow *row, HlArena *arena) {
    HlNameList names = {0};
    for (char *json = hl_store_next_text(row, arena); json && *json;) {
        if (*json == '"' || *json == 'n') {
            HL_APPEND(arena, &names, *json == '"' ? json : NULL);
        }
        json = *json == '"' ? take_string(json) : json + 1;
    }
    return names;
}

HlProperties hl_store_next_properties(HlStoreRow *row, HlArena *arena) {
    HlNameList fields = hl_store_next_names(row, arena);
    HlProperties properties = {0};
    for (size_t i = 0; i + 1 < fields.count; i += 2) {
        HL_APPEND(arena, &properties, {fields.items[i], fields.items[i + 1]});
    }
    return properties;
}

HlStatus hl_store_next_columns(HlStoreRow *row, HlArena *arena, HlColumnDefinitionList *columns,
                               HlError *err) {
    HlNameList fields = hl_store_next_names(row, arena);
    for (size_t i = 0; i + 2 < fields.count; i += 3) {
        HlColumnDefinition column = {.name = fields.items[i], .comment = fields.items[i + 2]};
        HL_TRY(hl_parse_type_text(arena, fields.items[i + 1], &column.type, err));
        HL_APPEND(arena, columns, column);
    }
    return HL_OK;
}

typedef struct {
    HlArena *arena;
    HlNameList *names;
} Listing;

static HlStatus read_name(void *context, HlStoreRow *row, HlError *) {
    Listing *listing = context;
    HL_APPEND(listing->arena, listing->names, hl_store_next_text(row, listing->arena));
    return HL_OK;
}

HlStatus hl_store_query_names(HlStore *store, const char *sql, const HlStoreValue *parameters,
                              HlArena *arena, HlNameList *names, HlError *err) {
    return hl_store_query(store, sql, parameters, read_name, &(Listing){arena, names}, err);
}
