/* A batch is only borrowed, and Arrow's consumers keep what they are given, so values are copied.
 */
#include "base/buffer.h"
#include "base/utf8.h"
#include "types/hybrid_calendar.h"
#include "vector/arrow.h"

/* In a list of slots: a NULL, or a value that lies under one. */
#define ABSENT UINT32_MAX

typedef enum {
    NOTHING,
    BITS,
    INTEGERS,
    FLOATS,
    DECIMALS,
    STRINGS,
    TEXT, /* Strings that are made valid. */
    TICKS,
    INT96,
    ORC_TIME,
    SECONDS,
    LIST,
    STRUCT,
    UNION
} Storage;

typedef struct Node {
    const HlType *type;
    const char *name;
    const char *format;
    Storage storage;
    size_t width; /* Of a value, an offset or a tag. */
    int64_t ticks_per_second;
    bool is_required;
    bool refuses_first_null;
    bool drops_overflows;
    HL_LIST(struct Node *) children;

    size_t length;
    size_t null_count;
    HlBuffer validity;
    HlBuffer values;
    HlBuffer bytes;
} Node;

struct HlArrowBuilder {
    HlArena *arena;
    HlArena *scratch;
    HlArrowOptions options;
    Node *root;
    atomic_size_t references; /* A consumer may release each schema and array on its own. */
};

/* ---- Choosing the Arrow types ---- */

static Node *node_new(HlArena *arena, const char *name, const char *format, Storage storage,
                      size_t width) {
    Node node = {.name = hl_string_to_text(arena, hl_string(name)),
                 .format = format,
                 .storage = storage,
                 .width = width,
                 .validity = {arena},
                 .values = {arena},
                 .bytes = {arena}};
    hl_buffer_append_repeated(&node.values, 0, storage == STRINGS || storage == LIST ? width : 0);
    return hl_arena_copy(arena, &node, sizeof node);
}

static Node *plan_time(const HlArrowBuilder *builder, const HlType *type, const char *name) {
    HlArena *arena = builder->arena;
    bool is_interval = type->kind == HL_INTERVAL_TIME;
    HlArrowTimestamps unit = is_interval ? HL_ARROW_NANOSECONDS : builder->options.timestamps;
    if (is_interval && builder->options.is_for_file) {
        return node_new(arena, name, "d:28,9", SECONDS, sizeof(HlInt128));
    }
    if (unit == HL_ARROW_ORC && type->kind == HL_TIMESTAMP) {
        return node_new(arena, name, "w:16", ORC_TIME, sizeof(HlTime));
    }
    unit = unit == HL_ARROW_ORC ? HL_ARROW_NANOSECONDS : unit;
    if (unit == HL_ARROW_INT96) {
        return node_new(arena, name, "w:12", INT96, HL_INT96_SIZE);
    }
    static const struct {
        char letter;
        int64_t per_second;
    } units[] = {[HL_ARROW_MILLISECONDS] = {'m', 1000},
                 [HL_ARROW_MICROSECONDS] = {'u', 1000000},
                 [HL_ARROW_NANOSECONDS] = {'n', 1000000000}};
    const char *format = hl_arena_printf(arena, "ts%c:%s", units[unit].letter,
                                         type->kind == HL_TIMESTAMP_LOCAL ? "UTC" : "");
    Node *node = node_new(arena, name, is_interval ? "tDn" : format, TICKS, sizeof(int64_t));
    node->ticks_per_second = units[unit].per_second;
    /* As ParquetTimestampUtils.getInt64 does. */
    node->drops_overflows = builder->options.is_for_file &&
                            builder->options.timestamps == HL_ARROW_NANOSECONDS;
    return node;
}

static Node *plan(const HlArrowBuilder *builder, const HlType *type, const char *name);

static Node *plan_map(const HlArrowBuilder *builder, const HlType *type, const char *name) {
    HlArena *arena = builder->arena;
    Node *map = node_new(arena, name, "+m", LIST, sizeof(int32_t));
    Node *entries =
        plan(builder,
             hl_type_nested(arena, HL_STRUCT, type->children, (const char *[]){"key", "value"}, 2),
             "entries");
    entries->is_required = entries->children.items[0]->is_required = true;
    HL_APPEND(arena, &map->children, entries);
    return map;
}

static Node *plan_fields(const HlArrowBuilder *builder, const HlType *type, const char *name) {
    HlArena *arena = builder->arena;
    Node *node = node_new(arena, name, "+s", STRUCT, 0);
    if (type->kind == HL_UNION && builder->options.unions_as_structs) {
        HL_APPEND(arena, &node->children, plan(builder, hl_type(HL_TINYINT), "tag"));
    } else if (type->kind == HL_UNION) {
        node = node_new(arena, name, "+us:0", UNION, sizeof(int8_t));
        node->refuses_first_null = builder->options.is_for_file;
        for (size_t i = 1; i < type->child_count; i++) {
            node->format = hl_arena_printf(arena, "%s,%zu", node->format, i);
        }
    }
    for (size_t i = 0; i < type->child_count; i++) {
        HL_APPEND(arena, &node->children,
                  plan(builder, type->children[i],
                       type->names ? type->names[i] : hl_arena_printf(arena, "field%zu", i)));
    }
    return node;
}

static Node *plan_storage(const HlArrowBuilder *builder, const HlType *type, const char *name) {
    static const struct {
        const char *format;
        Storage storage;
        size_t width;
    } plain[] = {
        [HL_VOID] = {"n", NOTHING, 0},     [HL_BOOLEAN] = {"b", BITS, 0},
        [HL_TINYINT] = {"c", INTEGERS, 1}, [HL_SMALLINT] = {"s", INTEGERS, 2},
        [HL_INT] = {"i", INTEGERS, 4},     [HL_BIGINT] = {"l", INTEGERS, 8},
        [HL_FLOAT] = {"f", FLOATS, 4},     [HL_DOUBLE] = {"g", INTEGERS, 8},
        [HL_STRING] = {"u", STRINGS, 4},   [HL_VARCHAR] = {"u", STRINGS, 4},
        [HL_CHAR] = {"u", STRINGS, 4},     [HL_BINARY] = {"z", STRINGS, 4},
        [HL_DATE] = {"tdD", INTEGERS, 4},
    };
    HlArena *arena = builder->arena;
    switch (type->kind) {
    case HL_DECIMAL:
        return node_new(arena, name,
                        hl_arena_printf(arena, "d:%d,%d", type->precision, type->scale), DECIMALS,
                        sizeof(HlInt128));
    case HL_TIMESTAMP:
    case HL_TIMESTAMP_LOCAL:
    case HL_INTERVAL_TIME:
        return plan_time(builder, type, name);
    case HL_INTERVAL_MONTHS:
        return builder->options.is_for_file ? node_new(arena, name, "i", INTEGERS, 4)
                                            : node_new(arena, name, "tin", INTEGERS, 16);
    case HL_ARRAY: {
        Node *list = node_new(arena, name, "+l", LIST, sizeof(int32_t));
        HL_APPEND(arena, &list->children, plan(builder, type->children[0], "item"));
        return list;
    }
    case HL_MAP:
        return plan_map(builder, type, name);
    case HL_STRUCT:
    case HL_UNION:
        return plan_fields(builder, type, name);
    default:
        return node_new(arena, name, plain[type->kind].format, plain[type->kind].storage,
                        plain[type->kind].width);
    }
}

static Node *plan(const HlArrowBuilder *builder, const HlType *type, const char *name) {
    Node *node = plan_storage(builder, type, name);
    node->type = type;
    if (node->storage == STRINGS && type->kind != HL_BINARY && !builder->options.is_for_file) {
        node->storage = TEXT;
    }
    return node;
}

HlArrowBuilder *hl_arrow_builder_new(const HlType *const *types, const char *const *names,
                                     size_t column_count, HlArrowOptions options) {
    HlArena *arena = hl_arena_new(NULL);
    HlArrowBuilder *builder = HL_NEW(arena, HlArrowBuilder);
    *builder =
        (HlArrowBuilder){arena, hl_arena_new(NULL), options, node_new(arena, "", "+s", STRUCT, 0)};
    for (size_t i = 0; i < column_count; i++) {
        HL_APPEND(arena, &builder->root->children,
                  plan(builder, types[i], names ? names[i] : hl_arena_printf(arena, "_c%zu", i)));
    }
    return builder;
}

/* ---- Appending ---- */

typedef struct {
    const HlVector *vector;
    const uint32_t *slots;
    size_t count;
    HlArena *scratch;
    HlError *err;
} Source;

static uint32_t *new_slots(const Source *source, size_t count) {
    return hl_arena_try_allocate(source->scratch, count * sizeof(uint32_t), source->err);
}

/* Null if there is no room, which the buffer remembers. */
static char *append_zeros(HlBuffer *buffer, size_t size) {
    hl_buffer_append_repeated(buffer, 0, size);
    return buffer->failure ? NULL : buffer->data + buffer->length - size;
}

static void append_bits(HlBuffer *bits, size_t length, const Source *source,
                        const uint8_t *values) {
    if (!append_zeros(bits, hl_bits_size(length + source->count) - bits->length)) {
        return;
    }
    uint64_t *words = (uint64_t *)bits->data;
    for (size_t i = 0; i < source->count; i++) {
        uint32_t slot = source->slots[i];
        words[(length + i) / 64] |= (uint64_t)(slot != ABSENT && (!values || values[slot]))
                                    << ((length + i) % 64);
    }
}

/* Every target is little-endian, so the first bytes of an integer are its narrower form. */
HL_INLINE void copy_integers(const Source *source, char *restrict out, size_t width,
                             size_t stride) {
    for (size_t i = 0; i < source->count; i++) {
        if (source->slots[i] != ABSENT) {
            memcpy(out + (i * stride), &source->vector->integers[source->slots[i]], width);
        }
    }
}

static HlStatus convert(const Node *node, HlCell cell, char *out, HlError *err) {
    if (node->storage == FLOATS) {
        *(float *)out = (float)hl_cell_double(cell);
    } else if (node->storage == DECIMALS) {
        *(HlInt128 *)out = hl_cell_decimal(cell).unscaled;
    } else if (node->storage == SECONDS) {
        *(HlInt128 *)out = hl_time_to_nanoseconds(hl_cell_time(cell));
    } else if (node->storage == INT96) {
        hl_time_to_int96(hl_cell_time(cell), out);
    } else if (node->storage == ORC_TIME) {
        *(HlTime *)out = hl_time_to_orc(hl_cell_time(cell));
    } else {
        HlTime time = hl_cell_time(cell);
        HlInt128 ticks = ((HlInt128)time.seconds * node->ticks_per_second) +
                         (time.nanoseconds * node->ticks_per_second / HL_NANOSECONDS_PER_SECOND);
        *(int64_t *)out = (int64_t)ticks;
        if (ticks != (int64_t)ticks) {
            return hl_fail(err, HL_ERROR_RUNTIME,
                           "%s has a value that 64 bits of nanoseconds cannot hold: they reach 292 "
                           "years either side of 1970",
                           node->name);
        }
    }
    return HL_OK;
}

static HlStatus append_fixed(const Node *node, const Source *source, char *out) {
    if (node->storage != INTEGERS) {
        for (size_t i = 0; i < source->count; i++) {
            if (source->slots[i] != ABSENT) {
                HL_TRY(convert(node, (HlCell){source->vector, source->slots[i]},
                               out + (i * node->width), source->err));
            }
        }
    } else if (node->width == 8) {
        copy_integers(source, out, 8, 8);
    } else if (node->width >= 4) {
        copy_integers(source, out, 4, node->width);
    } else {
        copy_integers(source, out, node->width, node->width);
    }
    return HL_OK;
}

static void append_strings(Node *node, const Source *source, int32_t *ends) {
    for (size_t i = 0; i < source->count; i++) {
        if (source->slots[i] != ABSENT) {
            hl_buffer_append_string(&node->bytes, source->vector->strings[source->slots[i]]);
        }
        ends[i] = (int32_t)node->bytes.length;
    }
}

/* A file's text may hold any bytes, and Arrow's consumers trust that it is UTF-8. */
static HlStatus append_text(Node *node, const Source *source, int32_t *ends) {
    size_t start = node->bytes.length;
    append_strings(node, source, ends);
    if (node->bytes.length == start || node->bytes.failure ||
        hl_utf8_is_ascii((HlString){node->bytes.data + start, node->bytes.length - start})) {
        return HL_OK;
    }
    node->bytes.length = start;
    for (size_t i = 0; i < source->count; i++) {
        if (source->slots[i] != ABSENT) {
            HlString text = source->vector->strings[source->slots[i]];
            HL_TRY(hl_utf8_repair(&text, source->scratch, source->err));
            hl_buffer_append_string(&node->bytes, text);
        }
        ends[i] = (int32_t)node->bytes.length;
    }
    return HL_OK;
}

static HlStatus append(Node *node, Source source);

static HlStatus append_lists(const Node *node, const Source *source, int32_t *ends) {
    Node *child = node->children.items[0];
    Source entries = {source->vector->children, .scratch = source->scratch, .err = source->err};
    for (size_t i = 0; i < source->count; i++) {
        entries.count +=
            source->slots[i] == ABSENT ? 0 : source->vector->ranges[source->slots[i]].length;
        ends[i] = (int32_t)(child->length + entries.count);
    }
    if (child->length + entries.count > INT32_MAX) {
        return hl_fail(source->err, HL_ERROR_RUNTIME,
                       "%s has more entries than one Arrow array can hold", node->name);
    }
    uint32_t *slots = new_slots(source, entries.count);
    if (!slots) {
        return HL_FAILED;
    }
    entries.slots = slots;
    for (size_t i = 0; i < source->count; i++) {
        HlRange range = source->slots[i] == ABSENT ? (HlRange){0}
                                                   : source->vector->ranges[source->slots[i]];
        for (uint32_t entry = 0; entry < range.length; entry++) {
            *slots++ = range.offset + entry;
        }
    }
    if (node->type->kind == HL_ARRAY) {
        return append(child, entries);
    }
    child->length += entries.count;
    for (size_t i = 0; i < child->children.count; i++, entries.vector++) {
        HL_TRY(append(child->children.items[i], entries));
    }
    return child->children.items[0]->null_count == 0
               ? HL_OK
               : hl_fail(source->err, HL_ERROR_RUNTIME,
                         "%s has a map with a NULL key, which Arrow and Parquet cannot hold",
                         node->name);
}

static HlStatus append_fields(const Node *node, Source source) {
    const HlVector *parent = source.vector;
    const uint32_t *slots = source.slots;
    bool has_tag = node->children.count > parent->type->child_count;
    if (has_tag) {
        HL_TRY(append(node->children.items[0], source));
    }
    for (size_t field = 0; field < parent->type->child_count; field++) {
        if (parent->type->kind == HL_UNION) {
            uint32_t *chosen = new_slots(&source, source.count);
            if (!chosen) {
                return HL_FAILED;
            }
            for (size_t i = 0; i < source.count; i++) {
                chosen[i] = slots[i] != ABSENT && parent->integers[slots[i]] == (int64_t)field
                                ? slots[i]
                                : ABSENT;
            }
            source.slots = chosen;
        }
        source.vector = &parent->children[field];
        HL_TRY(append(node->children.items[has_tag + field], source));
    }
    return HL_OK;
}

/* Arrow's unions have no NULL of their own: it becomes the first alternative's. */
static HlStatus append_unions(const Node *node, const Source *source, char *tags) {
    for (size_t i = 0; node->refuses_first_null && i < source->count; i++) {
        HlCell cell = {source->vector, source->slots[i]};
        if (cell.slot != ABSENT && hl_cell_integer(cell) == 0 &&
            hl_cell_is_null(hl_cell_field(cell, 0))) {
            return hl_fail(
                source->err, HL_ERROR_UNSUPPORTED,
                "%s has the union {0:null}, which hivelite cannot tell from NULL in an ORC file",
                node->name);
        }
    }
    copy_integers(source, tags, 1, 1);
    return append_fields(node, *source);
}

static HlStatus append_values(Node *node, const Source *source, char *out) {
    switch (node->storage) {
    case NOTHING:
        return HL_OK;
    case BITS:
        append_bits(&node->values, node->length, source, source->vector->booleans);
        return HL_OK;
    case STRINGS:
        append_strings(node, source, (int32_t *)out);
        return HL_OK;
    case TEXT:
        return append_text(node, source, (int32_t *)out);
    case LIST:
        return append_lists(node, source, (int32_t *)out);
    case UNION:
        return append_unions(node, source, out);
    case STRUCT:
        return append_fields(node, *source);
    default:
        return append_fixed(node, source, out);
    }
}

/* Without `source.slots`, takes the vector's first rows. */
static HlStatus append(Node *node, Source source) {
    uint32_t *slots = new_slots(&source, source.count);
    if (!slots) {
        return HL_FAILED;
    }
    for (size_t i = 0; i < source.count; i++) {
        uint32_t slot = source.slots ? source.slots[i]
                                     : (uint32_t)hl_vector_cell(source.vector, i).slot;
        bool is_absent = slot == ABSENT || !hl_bit_get(source.vector->validity, slot);
        if (node->drops_overflows && !is_absent) {
            HlInt128 ticks = hl_time_to_nanoseconds(source.vector->times[slot]);
            is_absent = ticks != (int64_t)ticks;
        }
        slots[i] = is_absent ? ABSENT : slot;
        node->null_count += is_absent;
    }
    source.slots = slots;
    append_bits(&node->validity, node->length, &source, NULL);
    char *out = append_zeros(&node->values, source.count * node->width);
    if (out) {
        HL_TRY(append_values(node, &source, out));
    }
    node->length += source.count;
    HlString contents;
    HL_TRY(hl_buffer_finish(&node->validity, &contents, source.err));
    HL_TRY(hl_buffer_finish(&node->bytes, &contents, source.err));
    return hl_buffer_finish(&node->values, &contents, source.err);
}

HlStatus hl_arrow_builder_append_batch(HlArrowBuilder *builder, const HlBatch *batch,
                                       HlError *err) {
    for (size_t i = 0; i < batch->column_count; i++) {
        HlArenaMark mark = hl_arena_mark(builder->scratch);
        HL_TRY(append(builder->root->children.items[i],
                      (Source){&batch->columns[i], NULL, batch->row_count, builder->scratch, err}));
        hl_arena_rewind(builder->scratch, mark);
    }
    builder->root->length += batch->row_count;
    return HL_OK;
}

HlStatus hl_arrow_builder_append(HlArrowBuilder *builder, const HlColumn *columns, size_t row_count,
                                 HlError *err) {
    hl_arena_reset(builder->scratch);
    HlBatch batch = hl_batch_new(builder->scratch, builder->root->children.count, row_count);
    for (size_t i = 0; i < batch.column_count; i++) {
        batch.columns[i] = *(const HlVector *)columns[i].engine;
    }
    return hl_arrow_builder_append_batch(builder, &batch, err);
}

size_t hl_arrow_builder_size(const HlArrowBuilder *builder) {
    return hl_arena_size(builder->arena);
}

/* ---- Handing over ---- */

static void drop_reference(HlArrowBuilder *builder) {
    if (atomic_fetch_sub(&builder->references, 1) == 1) {
        hl_arena_free(builder->arena);
    }
}

static void release_schema(struct ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (schema->children[i]->release) {
            release_schema(schema->children[i]);
        }
    }
    schema->release = NULL;
    drop_reference(schema->private_data);
}

static void release_array(struct ArrowArray *array) {
    for (int64_t i = 0; i < array->n_children; i++) {
        if (array->children[i]->release) {
            release_array(array->children[i]);
        }
    }
    array->release = NULL;
    drop_reference(array->private_data);
}

static void hand_over(HlArrowBuilder *builder, const Node *node, HlArrowData *data) {
    HlArena *arena = builder->arena;
    const void *buffers[] = {node->null_count ? node->validity.data : NULL, node->values.data,
                             node->bytes.data};
    size_t first = node->storage == UNION;
    size_t end = node->storage == NOTHING
                     ? 0
                     : 2 + (node->storage == STRINGS || node->storage == TEXT) -
                           (node->storage == STRUCT);
    size_t count = node->children.count;
    data->schema =
        (struct ArrowSchema){.format = node->format,
                             .name = node->name,
                             .flags = node->is_required ? 0 : ARROW_FLAG_NULLABLE,
                             .n_children = (int64_t)count,
                             .children = HL_NEW_ARRAY(arena, struct ArrowSchema *, count),
                             .release = release_schema,
                             .private_data = builder};
    data->array = (struct ArrowArray){
        .length = (int64_t)node->length,
        .null_count = node->storage == UNION ? 0 : (int64_t)node->null_count,
        .n_buffers = (int64_t)(end - first),
        .buffers = hl_arena_copy(arena, buffers + first, (end - first) * sizeof *buffers),
        .n_children = (int64_t)count,
        .children = HL_NEW_ARRAY(arena, struct ArrowArray *, count),
        .release = release_array,
        .private_data = builder};
    builder->references += 2;
    for (size_t i = 0; i < count; i++) {
        HlArrowData *child = HL_NEW(arena, HlArrowData);
        hand_over(builder, node->children.items[i], child);
        data->schema.children[i] = &child->schema;
        data->array.children[i] = &child->array;
    }
}

void hl_arrow_builder_finish(HlArrowBuilder *builder, HlArrowData *batch) {
    hl_arena_free(builder->scratch);
    hand_over(builder, builder->root, batch);
}

void hl_arrow_builder_discard(HlArrowBuilder *builder) {
    hl_arena_free(builder->scratch);
    hl_arena_free(builder->arena);
}

void hl_arrow_release(void *data) {
    HlArrowData *held = data;
    if (held->array.release) {
        held->array.release(&held->array);
    }
    if (held->schema.release) {
        held->schema.release(&held->schema);
    }
    *held = (HlArrowData){0};
}
