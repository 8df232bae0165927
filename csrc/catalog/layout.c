#include "catalog/layout.h"

#include "catalog/lists.h"

#define FIELDS                                                                      \
    "columns, input_format, output_format, serde, serde_properties, bucket_count, " \
    "bucket_columns, sort_columns"
#define VALUES "?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9"

HlStatus hl_layout_store(HlStore *store, HlArena *arena, int64_t table_id,
                         const HlTableLayout *layout, int64_t *number, HlError *err) {
    HlProperties orders = {0};
    for (size_t i = 0; i < layout->bucketing.sort_columns.count; i++) {
        HlSortColumn column = layout->bucketing.sort_columns.items[i];
        HL_APPEND(arena, &orders, {column.name, column.descending ? "DESC" : "ASC"});
    }
    HlStoreValue row[] = {
        hl_store_integer(table_id),
        hl_store_columns(arena, &layout->columns),
        hl_store_text(layout->format.input_format),
        hl_store_text(layout->format.output_format),
        hl_store_text(layout->format.serde),
        hl_store_properties(arena, &layout->format.serde_properties),
        hl_store_integer((int64_t)layout->bucketing.count),
        hl_store_names(arena, &layout->bucketing.columns),
        hl_store_properties(arena, &orders),
    };
    HL_TRY(hl_store_query_integer(
        store, "SELECT number FROM layouts WHERE table_id = ?1 AND (" FIELDS ") IS (" VALUES ")",
        row, number, err));
    if (*number > 0) {
        return HL_OK;
    }
    HL_TRY(hl_store_change(store,
                           "INSERT INTO layouts SELECT ?1, count(*) + 1, " VALUES
                           " FROM layouts WHERE table_id = ?1",
                           row, err));
    return hl_store_query_integer(store, "SELECT count(*) FROM layouts WHERE table_id = ?", row,
                                  number, err);
}

typedef struct {
    HlArena *arena;
    HlTableLayout *layout;
} Reading;

static HlStatus read_layout(void *context, HlStoreRow *row, HlError *err) {
    HlArena *arena = ((Reading *)context)->arena;
    HlTableLayout *layout = ((Reading *)context)->layout;
    HL_TRY(hl_store_next_columns(row, arena, &layout->columns, err));
    layout->format.input_format = hl_store_next_text(row, arena);
    layout->format.output_format = hl_store_next_text(row, arena);
    layout->format.serde = hl_store_next_text(row, arena);
    layout->format.serde_properties = hl_store_next_properties(row, arena);
    layout->bucketing.count = (size_t)hl_store_next_integer(row);
    layout->bucketing.columns = hl_store_next_names(row, arena);
    HlProperties orders = hl_store_next_properties(row, arena);
    for (size_t i = 0; i < orders.count; i++) {
        HL_APPEND(arena, &layout->bucketing.sort_columns,
                  {orders.items[i].key, hl_text_equals(orders.items[i].value, "DESC")});
    }
    return HL_OK;
}

HlStatus hl_layout_read(HlStore *store, HlArena *arena, int64_t table_id, int64_t number,
                        HlTableLayout *layout, HlError *err) {
    HlStoreValue key[] = {hl_store_integer(table_id), hl_store_integer(number)};
    *layout = (HlTableLayout){0};
    return hl_store_query(store, "SELECT " FIELDS " FROM layouts WHERE table_id = ? AND number = ?",
                          key, read_layout, &(Reading){arena, layout}, err);
}
