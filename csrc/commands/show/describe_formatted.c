/* The sections that DESCRIBE FORMATTED adds after the columns. */
#include "commands/show/show.h"
#include "formats/format.h"
#include "types/zone.h"

typedef struct {
    HlStatement *statement;
    HlArena *arena;
    HlNameList *cells;
} Page;

static const char *padded(const Page *page, const char *text) {
    return text ? hl_arena_printf(page->arena, "%-20s", text) : NULL;
}

static void add_line(const Page *page, const char *text) {
    hl_add_row(page->arena, page->cells, text, NULL, NULL);
}

static void add_heading(const Page *page, const char *heading) {
    add_line(page, "");
    add_line(page, heading);
}

static void add_fields(const Page *page, const char *first, const char *second, const char *third) {
    hl_add_row(page->arena, page->cells, padded(page, first), padded(page, second),
               padded(page, third));
}

static void add_field(const Page *page, const char *label, const char *value) {
    add_fields(page, label, hl_text_or(value, "null"), NULL);
}

static void add_parameters(const Page *page, const char *heading, const HlProperties *properties) {
    HlProperties sorted = hl_sorted_properties(page->arena, properties);
    if (sorted.count > 0) {
        add_line(page, heading);
    }
    for (size_t i = 0; i < sorted.count; i++) {
        hl_add_row(page->arena, page->cells, "", padded(page, sorted.items[i].key),
                   padded(page, hl_escape_text(page->arena, sorted.items[i].value, '"')));
    }
}

/* As java.util.Date prints itself. */
static void add_times(const Page *page, int64_t created) {
    static const char weekdays[] = "ThuFriSatSunMonTueWed";
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    const HlZonePeriod *period =
        hl_zone_period(page->statement->environment.zone, (HlTime){.seconds = created});
    int64_t days = hl_floor_divide(created + period->offset, HL_SECONDS_PER_DAY);
    int seconds = (int)hl_floor_modulo(created + period->offset, HL_SECONDS_PER_DAY);
    HlCivilDate date = hl_civil_from_days(days);
    add_field(page, "CreateTime:",
              hl_arena_printf(page->arena, "%.3s %.3s %02d %02d:%02d:%02d %s %d",
                              &weekdays[3 * hl_floor_modulo(days, 7)],
                              &months[3L * (date.month - 1)], date.day, seconds / 3600,
                              seconds / 60 % 60, seconds % 60,
                              period->abbreviation[0] ? period->abbreviation
                                                      : page->statement->environment.zone->id,
                              date.year));
    add_field(page, "LastAccessTime:", "UNKNOWN");
}

static void add_table(const Page *page, const HlTable *table, const HlProperties *properties) {
    add_heading(page, "# Detailed Table Information");
    add_field(page, "Database:", table->database);
    add_field(page, "OwnerType:", table->owner_type);
    add_field(page, "Owner:", table->owner);
    add_times(page, table->create_time);
    add_field(page, "Retention:", "0");
    if (table->location) {
        add_field(page, "Location:", hl_location_uri(page->statement, table->location));
    }
    add_field(page, "Table Type:", hl_table_kind_name(table->kind));
    add_parameters(page, "Table Parameters:", properties);
}

static void add_partition(const Page *page, const HlTable *table, const HlPartition *partition,
                          const HlProperties *properties) {
    add_heading(page, "# Detailed Partition Information");
    add_field(page, "Partition Value:",
              hl_java_list(page->arena, partition->values, table->partition_columns.count));
    add_field(page, "Database:", table->database);
    add_field(page, "Table:", table->name);
    add_times(page, partition->create_time);
    add_field(page, "Location:",
              partition->location ? hl_location_uri(page->statement, partition->location) : NULL);
    add_parameters(page, "Partition Parameters:", properties);
}

static HlStatus add_storage(const Page *page, const HlTableLayout *layout, const HlSkew *skew,
                            HlError *err) {
    HlArena *arena = page->arena;
    HlFormat format = {0};
    if (layout->format.serde) {
        HL_TRY(hl_format_find(&layout->format, &format, err));
    }
    add_heading(page, "# Storage Information");
    add_field(page, "SerDe Library:", layout->format.serde);
    add_field(page, "InputFormat:", layout->format.input_format);
    add_field(page, "OutputFormat:", layout->format.output_format);
    if (format.is_kept_as_parquet) {
        add_field(page, "Files Kept As:", "Parquet");
    }
    add_field(page, "Compressed:", "No");
    add_field(page, "Num Buckets:",
              layout->bucketing.count ? hl_arena_printf(arena, "%zu", layout->bucketing.count)
                                      : "-1");
    add_field(
        page, "Bucket Columns:",
        hl_java_list(arena, layout->bucketing.columns.items, layout->bucketing.columns.count));
    add_field(page, "Sort Columns:", hl_sort_columns_text(arena, &layout->bucketing));
    if (skew->has_directories) {
        add_field(page, "Stored As SubDirectories:", "Yes");
    }
    if (skew->columns.count > 0) {
        add_field(page,
                  "Skewed Columns:", hl_java_list(arena, skew->columns.items, skew->columns.count));
        add_field(page, "Skewed Values:", hl_skewed_values_text(arena, skew));
    }
    HlProperties parameters = hl_serde_parameters(arena, &layout->format);
    add_parameters(page, "Storage Desc Params:", &parameters);
    return HL_OK;
}

/* ---- Constraints ---- */

static void add_constraint(const Page *page, const HlConstraint *constraint) {
    HlArena *arena = page->arena;
    add_field(page, "Constraint Name:", constraint->name);
    for (size_t i = 0; i < hl_max(constraint->columns.count, 1); i++) {
        const char *name = constraint->columns.count > 0 ? constraint->columns.items[i] : "null";
        const char *column = hl_arena_printf(arena, "Column Name:%s", name);
        const char *sequence = hl_arena_printf(arena, "Key Sequence:%zu", i + 1);
        if (constraint->kind == HL_CONSTRAINT_FOREIGN_KEY) {
            add_fields(page,
                       hl_arena_printf(arena, "Parent Column Name:%s.%s.%s",
                                       constraint->parent.database, constraint->parent.name,
                                       constraint->parent_columns.items[i]),
                       column, sequence);
        } else if (constraint->kind == HL_CONSTRAINT_UNIQUE) {
            add_field(page, column, sequence);
        } else if (constraint->expression) {
            add_field(page, column,
                      hl_arena_printf(arena, "%s Value:%s",
                                      constraint->kind == HL_CONSTRAINT_CHECK ? "Check" : "Default",
                                      constraint->expression));
        } else {
            add_field(page, "Column Name:", name);
        }
    }
    if (constraint->kind != HL_CONSTRAINT_PRIMARY_KEY) {
        add_line(page, "");
    }
}

static void add_constraints(const Page *page, const HlTable *table) {
    static const char *const headings[] = {"# Primary Key",         "# Foreign Keys",
                                           "# Unique Constraints",  "# Not Null Constraints",
                                           "# Default Constraints", "# Check Constraints"};
    add_heading(page, "# Constraints");
    for (size_t kind = 0; kind < HL_COUNT_OF(headings); kind++) {
        for (size_t i = 0, shown = 0; i < table->constraints.count; i++) {
            if (table->constraints.items[i].kind != kind) {
                continue;
            }
            if (shown++ == 0) {
                add_heading(page, headings[kind]);
                add_field(page, "Table:",
                          hl_arena_printf(page->arena, "%s.%s", table->database, table->name));
            }
            add_constraint(page, &table->constraints.items[i]);
        }
    }
}

HlStatus hl_describe_formatted(HlStatement *statement, const HlTable *table,
                               const HlPartition *partition, HlNameList *cells, HlError *err) {
    const Page *page = &(Page){statement, statement->arena, cells};
    HlTableLayout layout = hl_partition_layout(table, partition);
    HlProperties properties = {0};
    HL_TRY(hl_statistics_properties(statement, table, partition, &properties, err));
    if (partition) {
        add_partition(page, table, partition, &properties);
    } else {
        add_table(page, table, &properties);
    }
    if (!partition || table->kind != HL_TABLE_VIEW) {
        HL_TRY(add_storage(page, &layout, &table->skew, err));
    }
    if (!partition && table->kind == HL_TABLE_VIEW) {
        add_heading(page, "# View Information");
        add_field(page, "Original Query:", table->view_text);
        add_field(page, "Expanded Query:", table->view_text);
    }
    if (table->constraints.count > 0) {
        add_constraints(page, table);
    }
    return HL_OK;
}
