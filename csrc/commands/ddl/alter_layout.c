/* Changes to the columns, format or buckets of a table or of its partitions. No file is rewritten:
 * old files are read under the new definition. */
#include "base/suggest.h"
#include "commands/ddl/alter.h"
#include "formats/format.h"

/* ---- Columns ---- */

static HlStatus find_column(HlArena *arena, const HlColumnDefinitionList *columns, const char *name,
                            size_t *position, HlError *err) {
    *position = hl_columns_find(columns, name);
    if (*position != HL_NOT_FOUND) {
        return HL_OK;
    }
    HlNameList names = hl_columns_names(arena, columns);
    (void)hl_fail(err, HL_ERROR_NO_COLUMN, "Invalid column reference %s", name);
    return hl_suggest_from(name, &names, err);
}

/* A copy in which `count` columns at `position` give way to `added`. Partitions may share the
 * original. */
static HlColumnDefinitionList splice(HlArena *arena, const HlColumnDefinitionList *columns,
                                     size_t position, size_t count,
                                     const HlColumnDefinitionList *added) {
    HlColumnDefinitionList result = {0};
    for (size_t i = 0; i < position; i++) {
        HL_APPEND(arena, &result, columns->items[i]);
    }
    for (size_t i = 0; added && i < added->count; i++) {
        HL_APPEND(arena, &result, added->items[i]);
    }
    for (size_t i = position + count; i < columns->count; i++) {
        HL_APPEND(arena, &result, columns->items[i]);
    }
    return result;
}

static HlStatus change_column(HlArena *arena, const HlAstAlterTable *alter,
                              HlColumnDefinitionList *columns, HlError *err) {
    size_t position = 0;
    HL_TRY(find_column(arena, columns, alter->text, &position, err));
    HlColumnDefinition column = alter->columns.items[0];
    column.comment = column.comment ? column.comment : columns->items[position].comment;
    *columns = splice(arena, columns, position, 1, NULL);
    if (alter->after) {
        HL_TRY(find_column(arena, columns, alter->after, &position, err));
        position++;
    }
    *columns = splice(arena, columns, alter->is_first ? 0 : position, 0,
                      &(HlColumnDefinitionList){&column, 1});
    return HL_OK;
}

static HlStatus drop_column(HlArena *arena, const HlAstAlterTable *alter,
                            HlColumnDefinitionList *columns, HlError *err) {
    size_t position = 0;
    if (find_column(arena, columns, alter->text, &position, err) != HL_OK) {
        return alter->is_conditional ? HL_OK : HL_FAILED;
    }
    *columns = splice(arena, columns, position, 1, NULL);
    return HL_OK;
}

static void follow_rename(const HlAstAlterTable *alter, const char **name) {
    if (alter->action == HL_ALTER_CHANGE_COLUMN && hl_text_equals(*name, alter->text)) {
        *name = alter->columns.items[0].name;
    }
}

static void follow_rename_in(const HlAstAlterTable *alter, HlNameList *names) {
    for (size_t i = 0; i < names->count; i++) {
        follow_rename(alter, &names->items[i]);
    }
}

static void follow_rename_in_buckets(const HlAstAlterTable *alter, HlBucketing *bucketing) {
    follow_rename_in(alter, &bucketing->columns);
    for (size_t i = 0; i < bucketing->sort_columns.count; i++) {
        follow_rename(alter, &bucketing->sort_columns.items[i].name);
    }
}

/* A constraint goes with its column. */
static void follow_columns_in_constraints(HlArena *arena, const HlAstAlterTable *alter,
                                          HlTable *table) {
    HlColumnDefinitionList columns = hl_table_all_columns(arena, table);
    size_t kept = 0;
    for (size_t i = 0; i < table->constraints.count; i++) {
        HlConstraint constraint = table->constraints.items[i];
        follow_rename_in(alter, &constraint.columns);
        bool has_columns = true;
        for (size_t j = 0; j < constraint.columns.count; j++) {
            has_columns &= hl_columns_find(&columns, constraint.columns.items[j]) != HL_NOT_FOUND;
        }
        if (has_columns) {
            table->constraints.items[kept++] = constraint;
        }
    }
    table->constraints.count = kept;
}

/* ---- What the old files allow ---- */

/* As the metastore's ColumnType.areColTypesCompatible, which looks at no type's parameters. */
static bool is_compatible(const HlType *from, const HlType *to) {
    if (hl_type_is_text(to)) {
        return hl_type_is_text(from) || hl_type_is_numeric(from) || from->kind == HL_DATE ||
               from->kind == HL_TIMESTAMP;
    }
    if (hl_type_is_text(from)) {
        return to->kind == HL_DOUBLE || to->kind == HL_DECIMAL;
    }
    return from->kind == to->kind ||
           (hl_type_is_numeric(from) && hl_type_is_numeric(to) && from->kind < to->kind);
}

static HlStatus check_types(HlStatement *statement, const HlColumnDefinitionList *old,
                            const HlColumnDefinitionList *new, HlError *err) {
    static const char *const setting = "hive.metastore.disallow.incompatible.col.type.changes";
    const HlProperties *settings = statement->environment.settings;
    if (!hl_properties_get_boolean(
            settings, setting,
            hl_properties_get_boolean(settings, setting + strlen("hive."), true))) {
        return HL_OK;
    }
    for (size_t i = 0; i < hl_min(old->count, new->count); i++) {
        if (!is_compatible(old->items[i].type, new->items[i].type)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "column %s, a %s, would be read from where the files have %s, a %s; SET "
                           "%s=false allows that",
                           new->items[i].name, hl_type_name(statement->arena, new->items[i].type),
                           old->items[i].name, hl_type_name(statement->arena, old->items[i].type),
                           setting);
        }
    }
    return HL_OK;
}

static HlStatus check_orc_evolution(HlStatement *statement, const HlAstAlterTable *alter,
                                    const HlTable *table, const HlTableLayout *old,
                                    const HlTableLayout *new, HlError *err) {
    HlFormat format;
    HL_TRY(hl_format_find(&old->format, &format, err));
    if (format.kind != HL_FILE_ORC ||
        !(hl_properties_get_boolean(statement->environment.settings, "hive.exec.schema.evolution",
                                    true) ||
          hl_properties_get_boolean(&table->properties, "transactional", false))) {
        return HL_OK;
    }
    if (alter->is_first || alter->after || new->columns.count < old->columns.count) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "the columns of ORC table %s cannot be reordered or dropped", table->name);
    }
    bool leaves_orc = !hl_text_equals(old->format.input_format, new->format.input_format) ||
                      (hl_string_ends_with(hl_string(old->format.serde), HL_LITERAL(".OrcSerde")) &&
                       !hl_text_equals(old->format.serde, new->format.serde));
    return leaves_orc
               ? hl_fail(err, HL_ERROR_SEMANTIC,
                         "ORC table %s cannot change to another format or SerDe", table->name)
               : HL_OK;
}

/* ---- Layouts ---- */

static void change_serde(HlArena *arena, const HlAstAlterTable *alter, HlStorageFormat *format) {
    HlProperties properties = {0};
    hl_properties_set_all(&properties, arena, &format->serde_properties);
    hl_properties_set_all(&properties, arena, &alter->properties);
    for (size_t i = 0; i < alter->keys.count; i++) {
        hl_properties_remove(&properties, alter->keys.items[i]);
    }
    format->serde = alter->text ? alter->text : format->serde;
    format->serde_properties = properties;
}

static HlStatus change_buckets(const HlAstAlterTable *alter, HlBucketing *bucketing, HlError *err) {
    if (alter->bucketing.count == 0 || alter->bucketing.columns.count > 0) {
        *bucketing = alter->bucketing;
    } else if (bucketing->count > 0) {
        bucketing->count = alter->bucketing.count;
    } else {
        return hl_fail(err, HL_ERROR_SEMANTIC, "the table has no buckets; use CLUSTERED BY");
    }
    return HL_OK;
}

static HlStatus apply(HlArena *arena, const HlAstAlterTable *alter, HlTableLayout *layout,
                      HlError *err) {
    switch (alter->action) {
    case HL_ALTER_ADD_COLUMNS:
        layout->columns =
            splice(arena, &layout->columns, layout->columns.count, 0, &alter->columns);
        return HL_OK;
    case HL_ALTER_REPLACE_COLUMNS:
        layout->columns = alter->columns;
        return HL_OK;
    case HL_ALTER_CHANGE_COLUMN:
        follow_rename_in_buckets(alter, &layout->bucketing);
        return change_column(arena, alter, &layout->columns, err);
    case HL_ALTER_DROP_COLUMN:
        return drop_column(arena, alter, &layout->columns, err);
    case HL_ALTER_SET_FILE_FORMAT:
        return hl_apply_file_format(&alter->file_format, &layout->format, err);
    case HL_ALTER_CLUSTER:
        return change_buckets(alter, &layout->bucketing, err);
    case HL_ALTER_NOT_SORTED:
        layout->bucketing.sort_columns.count = 0;
        return HL_OK;
    default:
        change_serde(arena, alter, &layout->format);
        return HL_OK;
    }
}

static HlStatus change_layout(HlStatement *statement, const HlAstAlterTable *alter,
                              const HlTable *table, HlTableLayout *layout, HlError *err) {
    HlTableLayout old = *layout;
    HL_TRY(apply(statement->arena, alter, layout, err));
    HL_TRY(hl_table_settle_layout(statement, table, layout, err));
    return check_orc_evolution(statement, alter, table, &old, layout, err);
}

static HlStatus change_partitions(HlStatement *statement, const HlAstAlterTable *alter,
                                  const HlTable *table, HlError *err) {
    HlPartitionList partitions = {0};
    HL_TRY(hl_partitions_get(statement, table, &alter->partition, &partitions, err));
    if (!hl_partition_spec_is_whole(table, &alter->partition) &&
        !hl_properties_get_boolean(statement->environment.settings, "hive.exec.dynamic.partition",
                                   true)) {
        return hl_fail(
            err, HL_ERROR_SEMANTIC,
            "every partition column needs a value, unless hive.exec.dynamic.partition is true");
    }
    for (size_t i = 0; i < partitions.count; i++) {
        HlPartition *partition = &partitions.items[i];
        HlTableLayout layout = hl_partition_layout(table, partition);
        HL_TRY(change_layout(statement, alter, table, &layout, err));
        partition->layout = &layout;
        HL_TRY(hl_catalog_put_partition(statement->binder.catalog, statement->arena, table,
                                        partition, err));
    }
    return HL_OK;
}

static HlStatus cascade_columns(HlStatement *statement, const HlAstAlterTable *alter,
                                const HlTable *table, HlError *err) {
    HlPartitionList partitions = {0};
    HL_TRY(hl_catalog_list_partitions(statement->binder.catalog, statement->arena, table,
                                      &partitions, err));
    for (size_t i = 0; i < partitions.count; i++) {
        HlPartition *partition = &partitions.items[i];
        HlTableLayout layout = hl_partition_layout(table, partition);
        layout.columns = table->columns;
        follow_rename_in_buckets(alter, &layout.bucketing);
        partition->layout = &layout;
        HL_TRY(hl_catalog_put_partition(statement->binder.catalog, statement->arena, table,
                                        partition, err));
    }
    return HL_OK;
}

HlStatus hl_alter_layout(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                         HlError *err) {
    if (alter->partition.count > 0) {
        return change_partitions(statement, alter, table, err);
    }
    if (alter->cascade && table->partition_columns.count == 0) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "CASCADE needs a partitioned table, which %s is not",
                       table->name);
    }
    HlTableLayout layout = hl_table_layout(table);
    HL_TRY(change_layout(statement, alter, table, &layout, err));
    if (alter->action <= HL_ALTER_DROP_COLUMN) {
        HL_TRY(check_types(statement, &table->columns, &layout.columns, err));
    }
    table->columns = layout.columns;
    table->format = layout.format;
    table->bucketing = layout.bucketing;
    follow_rename_in(alter, &table->skew.columns);
    follow_columns_in_constraints(statement->arena, alter, table);
    HL_TRY(hl_table_add_constraints(statement, table, &alter->constraints, err));
    HL_TRY(hl_table_settle(statement, table, err));
    HL_TRY(hl_table_store(statement, table, err));
    return alter->cascade ? cascade_columns(statement, alter, table, err) : HL_OK;
}
