#include "functions/conform.h"

#include <math.h>

#include "functions/cast.h"
#include "vector/compare.h"
#include "vector/text.h"

typedef struct {
    const HlConformRules *rules;
    HlArena *arena;
    HlError *err;
} Conforming;

static HlStatus conform(const Conforming *work, const HlVector *source, size_t count,
                        const HlType *to, HlVector *result);

static HlStatus refuse(const Conforming *work, const HlType *from, const HlType *to) {
    return hl_fail(work->err, HL_ERROR_RUNTIME, "%s cannot be read as %s",
                   hl_type_name(work->arena, from), hl_type_name(work->arena, to));
}

/* A vector with the source's NULLs, or with no source nothing else. */
static HlStatus new_like(const Conforming *work, const HlVector *source, size_t count,
                         const HlType *type, HlVector *result) {
    *result = hl_vector_new(work->arena, type, 0);
    HL_TRY(hl_vector_reserve(result, count, work->arena, work->err));
    for (size_t word = 0; word < hl_bits_word_count(count); word++) {
        result->validity[word] = source ? source->validity[word] : 0;
    }
    return HL_OK;
}

/* ---- Primitive values ---- */

static bool fits(HlCell value, HlTypeKind kind, bool must_be_whole) {
    if (value.vector->type->kind == HL_DECIMAL) {
        return !must_be_whole || hl_decimal_normalize(hl_cell_decimal(value)).scale <= 0;
    }
    if (hl_type_is_integer(value.vector->type)) {
        return hl_cell_integer(value) == hl_integer_wrap(hl_cell_integer(value), kind);
    }
    double limit = ldexp(1, (8 << (kind - HL_TINYINT)) - 1);
    double whole = trunc(hl_cell_double(value));
    return whole >= -limit && whole < limit && (!must_be_whole || whole == hl_cell_double(value));
}

/* Booleans and decimals, as a file's reader spells them. */
static HlStatus spell(const Conforming *work, const HlVector *source, size_t count,
                      HlVector *texts) {
    HL_TRY(new_like(work, source, count, hl_type(HL_STRING), texts));
    for (size_t i = 0; i < count; i++) {
        HlCell value = {source, i};
        if (hl_cell_is_null(value)) {
            continue;
        }
        if (source->type->kind == HL_BOOLEAN) {
            texts->strings[i] = hl_string(hl_cell_boolean(value) ? "true" : "false");
            continue;
        }
        char *digits = hl_arena_try_allocate(work->arena, HL_SCALAR_TEXT_SIZE, work->err);
        if (!digits) {
            return HL_FAILED;
        }
        texts->strings[i] = (HlString){
            digits, hl_format_decimal(hl_decimal_normalize(hl_cell_decimal(value)), digits)};
    }
    return HL_OK;
}

/* Files keep intervals as months, and as decimal seconds. */
static HlStatus conform_interval(const Conforming *work, const HlVector *source, size_t count,
                                 const HlType *to, HlVector *result) {
    bool is_months = to->kind == HL_INTERVAL_MONTHS;
    HlVector numbers;
    HL_TRY(conform(work, source, count,
                   is_months ? hl_type(HL_INT) : hl_type_decimal(work->arena, 27, 9), &numbers));
    HL_TRY(new_like(work, &numbers, count, to, result));
    for (size_t i = 0; i < count; i++) {
        if (is_months) {
            result->integers[i] = numbers.integers[i];
        } else if (hl_bit_get(numbers.validity, i)) {
            result->times[i] = hl_time_from_nanoseconds(numbers.wide_integers[i]);
        }
    }
    return HL_OK;
}

/* A float or a decimal may be rounded. Any other value must come back as it was. */
static HlStatus check_nothing_lost(const Conforming *work, const HlVector *source, size_t count,
                                   const HlVector *result) {
    const HlType *to = result->type;
    bool may_round = hl_type_is_floating(to) || to->kind == HL_DECIMAL;
    HlVector back = *source;
    if (!may_round) {
        HL_TRY(hl_cast_vector(result, count, source->type, HL_CAST_EXPLICIT,
                              work->rules->environment, work->arena, &back, work->err));
    }
    for (size_t i = 0; i < count; i++) {
        HlCell given = {source, i};
        if (!hl_cell_is_null(given) && (!hl_bit_get(result->validity, i) ||
                                        hl_cell_compare(given, hl_vector_cell(&back, i)) != 0)) {
            HlBuffer text = {.arena = work->arena};
            hl_cell_write_text(given, &text);
            return hl_fail(work->err, HL_ERROR_RUNTIME, "%.100s does not fit the type %s",
                           hl_buffer_text(&text), hl_type_name(work->arena, to));
        }
    }
    return HL_OK;
}

static HlStatus conform_primitive(const Conforming *work, const HlVector *source, size_t count,
                                  const HlType *to, HlVector *result) {
    const HlType *from = source->type;
    if (hl_type_is_numeric(from) && to->kind >= HL_INTERVAL_MONTHS) {
        return conform_interval(work, source, count, to, result);
    }
    bool changes_sort = hl_type_is_numeric(from) != hl_type_is_numeric(to) ||
                        hl_type_is_text(from) != hl_type_is_text(to);
    if (!hl_cast_exists(from, to) || (work->rules->is_strict && changes_sort) ||
        (from->layout == HL_LAYOUT_STRING && to->layout != HL_LAYOUT_STRING &&
         !work->rules->parses_text)) {
        return refuse(work, from, to);
    }
    HlVector kept = *source;
    if (hl_type_is_text(to) &&
        (from->kind == HL_BOOLEAN ? work->rules->prints_booleans
                                  : from->kind == HL_DECIMAL && (work->rules->follows_parquet ||
                                                                 work->rules->follows_orc))) {
        HL_TRY(spell(work, source, count, &kept));
    } else if (hl_type_is_text(to) && from->kind == HL_FLOAT && work->rules->follows_orc) {
        kept.type = hl_type(HL_DOUBLE);
    } else if (hl_type_is_integer(to) && hl_type_is_numeric(from) && from->kind > to->kind) {
        HL_TRY(new_like(work, source, count, from, &kept));
        kept.values = source->values;
        for (size_t i = 0; i < count; i++) {
            if (hl_bit_get(kept.validity, i) &&
                !fits((HlCell){source, i}, to->kind, work->rules->follows_parquet)) {
                hl_vector_set_null(&kept, i);
            }
        }
    }
    HL_TRY(hl_cast_vector(&kept, count, to, HL_CAST_EXPLICIT, work->rules->environment, work->arena,
                          result, work->err));
    return work->rules->is_strict ? check_nothing_lost(work, source, count, result) : HL_OK;
}

/* ---- Nested values ---- */

/* Old Parquet writers disagree on whether a list's one-field group is its element, or holds it. */
static HlStatus conform_element(const Conforming *work, const HlVector *source, size_t count,
                                const HlType *to, HlVector *result) {
    const HlType *from = source->type;
    if (from->kind == HL_STRUCT && from->child_count == 1 && to->kind != HL_STRUCT) {
        return conform(work, &source->children[0], count, to, result);
    }
    if (to->kind == HL_STRUCT && to->child_count == 1 && from->kind != HL_STRUCT &&
        from->kind != HL_VOID) {
        HL_TRY(new_like(work, source, count, to, result));
        return conform(work, source, count, to->children[0], &result->children[0]);
    }
    return conform(work, source, count, to, result);
}

/* A list may repeat what a map takes for a key. The last such entry counts. */
static HlStatus drop_repeated_keys(const Conforming *work, size_t count, HlVector *map) {
    HlRange *ranges = hl_arena_try_allocate(work->arena, count * sizeof *ranges, work->err);
    if (!ranges) {
        return HL_FAILED;
    }
    HL_LIST(uint32_t) kept = {0};
    for (size_t i = 0; i < count; i++) {
        HlCell cell = {map, i};
        size_t length = hl_cell_is_null(cell) ? 0 : hl_cell_length(cell);
        ranges[i].offset = (uint32_t)kept.count;
        for (size_t entry = 0; entry < length; entry++) {
            size_t later = entry + 1;
            while (later < length && hl_cell_compare(hl_cell_element(cell, entry),
                                                     hl_cell_element(cell, later)) != 0) {
                later++;
            }
            if (later == length) {
                HL_APPEND(work->arena, &kept, map->ranges[i].offset + (uint32_t)entry);
            }
        }
        ranges[i].length = (uint32_t)kept.count - ranges[i].offset;
    }
    map->ranges = ranges;
    map->child_length = kept.count;
    for (size_t i = 0; i < map->type->child_count; i++) {
        HlVector chosen =
            hl_vector_slice(&map->children[i], (HlSelection){kept.items, kept.count}, work->arena);
        map->children[i] = hl_vector_flatten(&chosen, kept.count, work->arena);
    }
    return HL_OK;
}

static HlStatus conform_list(const Conforming *work, const HlVector *source, size_t count,
                             const HlType *to, HlVector *result) {
    const HlVector *entries = source->children;
    if (source->type->kind != to->kind) {
        bool is_list_of_pairs = to->kind == HL_MAP && entries->type->kind == HL_STRUCT &&
                                entries->type->child_count >= 2;
        if (!is_list_of_pairs) {
            return refuse(work, source->type, to);
        }
        entries = entries->children;
    }
    if (to->kind == HL_ARRAY) {
        return conform_element(work, entries, source->child_length, to->children[0],
                               result->children);
    }
    HL_TRY(conform(work, &entries[0], source->child_length, to->children[0], &result->children[0]));
    HL_TRY(conform(work, &entries[1], source->child_length, to->children[1], &result->children[1]));
    return source->type->kind == HL_MAP ? HL_OK : drop_repeated_keys(work, count, result);
}

/* A file without unions keeps one as a struct of `field0`, `field1`..., perhaps after a `tag`. */
static HlStatus find_tags(const Conforming *work, const HlVector *source, size_t count,
                          size_t first_field, HlVector *result) {
    const HlType *from = source->type;
    HlVector tags = from->kind == HL_UNION ? *source : source->children[0];
    if (from->kind == HL_STRUCT && first_field == 0) {
        HL_TRY(new_like(work, source, count, hl_type(HL_TINYINT), &tags));
        for (size_t i = 0; i < count; i++) {
            size_t tag = from->child_count - 1;
            while (tag > 0 && !hl_bit_get(source->children[tag].validity, i)) {
                tag--;
            }
            tags.integers[i] = (int64_t)tag;
        }
    }
    result->integers = tags.integers;
    for (size_t i = 0; i < count; i++) {
        if (hl_bit_get(source->validity, i) &&
            (uint64_t)tags.integers[i] >= result->type->child_count) {
            return refuse(work, from, result->type);
        }
    }
    return HL_OK;
}

static HlStatus conform_fields(const Conforming *work, const HlVector *source, size_t count,
                               const HlType *to, HlVector *result) {
    const HlType *from = source->type;
    size_t first = from->kind == to->kind    ? 0
                   : from->kind == HL_STRUCT ? hl_type_find_field(from, "field0")
                                             : HL_NOT_FOUND;
    if (first > 1 || (first == 1 && !hl_type_is_integer(from->children[0]))) {
        return refuse(work, from, to);
    }
    if (to->kind == HL_UNION) {
        HL_TRY(find_tags(work, source, count, first, result));
    }
    for (size_t i = 0; i < to->child_count; i++) {
        size_t field = to->kind == HL_UNION || work->rules->fields_by_position
                           ? first + i
                           : hl_type_find_field(from, to->names[i]);
        HL_TRY(field < from->child_count
                   ? conform(work, &source->children[field], count, to->children[i],
                             &result->children[i])
                   : new_like(work, NULL, count, to->children[i], &result->children[i]));
    }
    return HL_OK;
}

static HlStatus conform(const Conforming *work, const HlVector *source, size_t count,
                        const HlType *to, HlVector *result) {
    const HlType *from = source->type;
    if (from->kind == HL_VOID) {
        return new_like(work, NULL, count, to, result);
    }
    if (hl_type_is_nested(from) != hl_type_is_nested(to) ||
        (from->layout == HL_LAYOUT_LIST) != (to->layout == HL_LAYOUT_LIST)) {
        return refuse(work, from, to);
    }
    *result = *source;
    result->type = to;
    if (!hl_type_is_nested(to)) {
        bool holds_instants = to->kind == HL_TIMESTAMP_LOCAL &&
                              (from->kind == HL_TIMESTAMP || from->kind == to->kind);
        return holds_instants || hl_type_equals(from, to)
                   ? HL_OK
                   : conform_primitive(work, source, count, to, result);
    }
    result->children = HL_NEW_ARRAY(work->arena, HlVector, to->child_count);
    return to->layout == HL_LAYOUT_LIST ? conform_list(work, source, count, to, result)
                                        : conform_fields(work, source, count, to, result);
}

HlStatus hl_conform(const HlVector *source, size_t count, const HlType *to,
                    const HlConformRules *rules, HlArena *arena, HlVector *result, HlError *err) {
    return conform(&(Conforming){rules, arena, err}, source, count, to, result);
}
