/* LOAD DATA: with LOCAL the files are copied, and otherwise moved. Where files cannot simply be put
 * in a folder, their rows are inserted instead, as LoadSemanticAnalyzer does. */
#include "commands/write/write.h"
#include "types/number.h"

typedef struct {
    HlStatement *statement;
    const HlAstLoad *syntax;
    HlWriteTarget target;
    HlFileList sources;
    bool has_subfolders;
} Load;

static HlStatus add_source(Load *load, const HlFileInfo *source, size_t depth, HlError *err) {
    const HlWarehouse *warehouse = load->statement->session->warehouse;
    HlArena *arena = load->statement->arena;
    if (!source->is_folder) {
        HL_APPEND(arena, &load->sources, *source);
        return HL_OK;
    }
    if (depth > 0) {
        load->has_subfolders = true;
        return hl_warehouse_list_data(warehouse, arena, source->path, &load->sources, err);
    }
    HlFileList entries = {0};
    HL_TRY(hl_warehouse_list(warehouse, arena, source->path, &entries, err));
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i].exists && !hl_name_is_hidden(hl_path_name(entries.items[i].path))) {
            HL_TRY(add_source(load, &entries.items[i], depth + 1, err));
        }
    }
    return HL_OK;
}

static HlStatus find_sources(Load *load, HlError *err) {
    const HlWarehouse *warehouse = load->statement->session->warehouse;
    HlArena *arena = load->statement->arena;
    const char *path = NULL;
    HlFileList matches = {0};
    HL_TRY(load->syntax->is_local
               ? hl_warehouse_resolve_local(warehouse, arena, load->syntax->path, HL_ACCESS_READ,
                                            &path, err)
               : hl_warehouse_resolve(warehouse, arena, load->syntax->path, &path, err));
    HL_TRY(hl_warehouse_glob(warehouse, arena, path, &matches, err));
    for (size_t i = 0; i < matches.count; i++) {
        const HlFileInfo *match = &matches.items[i];
        bool is_named = match->path == path;
        if (match->exists && (is_named || !hl_name_is_hidden(hl_path_name(match->path)))) {
            HL_TRY(add_source(load, match, 0, err));
        }
    }
    return load->sources.count > 0 ? HL_OK
                                   : hl_fail(err, HL_ERROR_SEMANTIC, "No files matching path %s",
                                             hl_warehouse_uri_of(warehouse, arena, path));
}

/* With its check turned off, Hive trusts files that are named as buckets are. */
static bool needs_bucketing(const Load *load) {
    size_t count = load->target.table->bucketing.count;
    if (count == 0) {
        return false;
    }
    bool is_trusted = !hl_environment_is_strict(&load->statement->environment,
                                                "hive.strict.checks.bucketing", true);
    for (size_t i = 0; is_trusted && i < load->sources.count; i++) {
        const char *name = hl_path_name(load->sources.items[i].path);
        int64_t bucket = 0;
        size_t digits = strspn(name, "0123456789");
        is_trusted = name[digits] == '_' && hl_parse_integer((HlString){name, digits}, &bucket) &&
                     (size_t)bucket < count;
    }
    return !is_trusted;
}

HlStatus hl_bind_files(HlStatement *statement, const HlTable *table, const HlFileList *files,
                       HlPlan **plan, HlError *err) {
    HlPlan *scan = hl_bind_scan(&statement->binder, table, table->name).plan;
    *plan = hl_plan_project(&statement->planner, scan,
                            &(HlSymbolList){scan->output.items, table->columns.count, 0});
    return hl_snapshot_give(statement->transaction, &statement->planner, &scan->scan, files, err);
}

/* The files hold the table's columns, and then the partition columns that were given no value. */
static HlStatus insert_rows(const Load *load, HlError *err) {
    HlStatement *statement = load->statement;
    HlTable *source = HL_NEW(statement->arena, HlTable);
    *source = (HlTable){.database = load->target.table->database,
                        .name = load->target.table->name,
                        .columns = hl_target_columns(statement->arena, &load->target),
                        .format = load->target.table->format};
    if (load->syntax->input_format) {
        source->format.input_format = load->syntax->input_format;
        source->format.serde = load->syntax->serde;
    }
    HlOutput output = {.target = load->target};
    HL_TRY(hl_bind_files(statement, source, &load->sources, &output.plan, err));
    HL_TRY(hl_enforce_constraints(statement, &load->target, &output.plan, err));
    return hl_outputs_commit(statement, &(HlOutputList){&output, 1, 1}, err);
}

/* A file that can be renamed is left where it is until the commit. */
static HlStatus stage_file(const Load *load, const HlFileInfo *source, HlDelivery *delivery,
                           HlError *err) {
    HlStatement *statement = load->statement;
    HlArena *arena = statement->arena;
    /* A hidden name would load rows that no query could see. */
    const char *name = hl_path_name(source->path);
    HlNewFile file = {.name = hl_name_is_hidden(name) ? hl_arena_printf(arena, "file%s", name)
                                                      : name};
    const char *destination = hl_path_join(arena, delivery->folder, file.name);
    bool can_move = false;
    if (!load->syntax->is_local) {
        HL_TRY(
            hl_transaction_can_move(statement->transaction, source, destination, &can_move, err));
    }
    HL_TRY(hl_transaction_stage(statement->transaction, destination, &file.path, err));
    HL_APPEND(arena, &delivery->files, file);
    return can_move
               ? HL_OK
               : hl_warehouse_copy(statement->session->warehouse, arena, source, file.path, err);
}

/* Takes a source away, before an OVERWRITE could discard it from the table's own folder. */
static HlStatus take_source(HlTransaction *transaction, const HlFileInfo *source,
                            const char *staged, HlError *err) {
    HlFileInfo now;
    HL_TRY(hl_transaction_inspect(transaction, source->path, &now, err));
    if (!hl_file_is_unchanged(source, &now)) {
        return hl_fail(err, HL_ERROR_IO, "%s changed while it was being loaded", source->path);
    }
    HlFileInfo copy;
    HL_TRY(hl_path_inspect(staged, &copy, err));
    if (copy.exists) {
        return hl_transaction_discard(transaction, source->path, true, err);
    }
    HL_TRY(hl_warehouse_check_foreign(hl_transaction_warehouse(transaction), source->path, err));
    hl_transaction_move(transaction, source->path, staged);
    return HL_OK;
}

static HlStatus place_files(const Load *load, HlError *err) {
    HlStatement *statement = load->statement;
    HlTransaction *transaction = statement->transaction;
    const HlTable *table = load->target.table;
    HlDelivery delivery;
    HL_TRY(hl_partition_check_values(statement, table, load->target.values, err));
    HL_TRY(hl_delivery_start(statement->session->warehouse, statement->arena, table,
                             table->partition_columns.count > 0 ? load->target.values : NULL,
                             load->target.overwrite, &delivery, err));
    for (size_t i = 0; i < load->sources.count; i++) {
        HL_TRY(stage_file(load, &load->sources.items[i], &delivery, err));
    }
    HL_TRY(hl_transaction_lock(transaction, err));
    HL_TRY(hl_transaction_check_table(transaction, table, err));
    for (size_t i = 0; !load->syntax->is_local && i < load->sources.count; i++) {
        HL_TRY(
            take_source(transaction, &load->sources.items[i], delivery.files.items[i].path, err));
    }
    HL_TRY(hl_delivery_publish(transaction, statement->arena, table, &delivery,
                               load->target.overwrite, err));
    return hl_transaction_commit(transaction, err);
}

HlStatus hl_run_load(HlStatement *statement, const HlAstLoad *syntax, HlError *err) {
    HlTable *table = NULL;
    HL_TRY(hl_get_writable_table(statement, syntax->table, &table, err));
    Load load = {.statement = statement,
                 .syntax = syntax,
                 .target = {.table = table, .overwrite = syntax->overwrite}};
    HL_TRY(
        hl_partition_spec_values(statement, table, &syntax->partition, &load.target.values, err));
    if (find_sources(&load, err) != HL_OK) {
        return hl_error_locate(err, syntax->path_span);
    }
    if (hl_target_is_dynamic(&load.target) || load.has_subfolders || needs_bucketing(&load)) {
        return insert_rows(&load, err);
    }
    return statement->explanation ? HL_OK : place_files(&load, err);
}
