#include "storage/table_writer.h"

#include "base/map.h"
#include "storage/table_reader.h"

static const char *unused_name(HlArena *arena, const HlMap *taken, const char *name) {
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot ? (size_t)(dot - name) : strlen(name));
    const char *candidate = name;
    for (size_t copy = 1; hl_map_get(taken, hl_string(candidate)); copy++) {
        candidate = hl_arena_printf(arena, "%.*s_copy_%zu%s", stem, name, copy, name + stem);
    }
    return candidate;
}

HlStatus hl_add_files(HlTransaction *transaction, HlArena *arena, const char *folder,
                      const HlNewFileList *files, bool overwrite, HlError *err) {
    HlNameList present = {0};
    HlMap taken = {0};
    HL_TRY(hl_transaction_create_folder(transaction, folder, err));
    HL_TRY(hl_folder_list(arena, folder, &present, err));
    for (size_t i = 0; i < present.count; i++) {
        if (overwrite && !hl_name_is_hidden(present.items[i])) {
            HL_TRY(hl_transaction_discard(
                transaction, hl_path_join(arena, folder, present.items[i]), false, err));
        } else {
            hl_map_put(&taken, arena, hl_string(present.items[i]), &taken);
        }
    }
    for (size_t i = 0; i < files->count; i++) {
        const char *name = unused_name(arena, &taken, files->items[i].name);
        hl_map_put(&taken, arena, hl_string(name), &taken);
        hl_transaction_move(transaction, files->items[i].path, hl_path_join(arena, folder, name));
    }
    return HL_OK;
}

struct HlTableWriter {
    HlTransaction *transaction;
    HlArena *arena;
    HlArena *scratch;
    const char *folder;
    HlFileSchema schema;
    const HlWriterDef *def;
    void *state; /* Null until there is a row to write. */
    HlNewFileList files;
};

static HlStatus add_encoder(HlPlanner *planner, const HlTableWriter *writer, HlPlan **plan,
                            HlError *err) {
    static const HlFunction function = {.signature = "encode_row(values any...) -> binary"};
    HlExpressionList columns = hl_plan_project(planner, *plan, &(*plan)->output)->expressions;
    HlBinding *binding = HL_NEW(planner->arena, HlBinding);
    *binding = (HlBinding){
        .function = &function,
        .name = "encode_row",
        .arena = planner->arena,
        .environment = planner->environment,
        .argument_count = columns.count,
        .evaluated_count = columns.count,
        .result_type = hl_type(HL_BINARY),
        .flags = HL_FUNCTION_SEES_NULLS,
    };
    HL_TRY(writer->def->bind_encoder(&writer->schema, binding, err));
    *plan = hl_plan_project(planner, *plan, NULL);
    hl_project_value(planner, *plan,
                     hl_expression_call(planner->arena, binding, columns, (HlSpan){0}));
    return HL_OK;
}

HlStatus hl_table_writer_new(HlTransaction *transaction, HlPlanner *planner, const HlTable *table,
                             HlPlan **plan, HlTableWriter **created, HlError *err) {
    HlFormat format;
    HL_TRY(hl_format_find(&table->format, &format, err));
    HlTableWriter *writer = *created = HL_NEW(planner->arena, HlTableWriter);
    *writer = (HlTableWriter){
        .transaction = transaction,
        .arena = planner->arena,
        .scratch = hl_arena_new_child(planner->arena),
        .folder = hl_warehouse_path_of(hl_transaction_warehouse(transaction), planner->arena,
                                       table->location),
        .schema = hl_table_schema(table, planner),
        .def = format.writer,
    };
    return writer->def->bind_encoder ? add_encoder(planner, writer, plan, err) : HL_OK;
}

HlStatus hl_table_writer_write(HlTableWriter *writer, const HlBatch *batch, HlError *err) {
    if (!writer->state) {
        HlNewFile file = {.name = "000000_0"};
        HL_TRY(hl_transaction_stage(writer->transaction,
                                    hl_path_join(writer->arena, writer->folder, file.name),
                                    &file.path, err));
        HL_APPEND(writer->arena, &writer->files, file);
        writer->state = hl_arena_allocate_zeroed(writer->arena, writer->def->state_size);
        HL_TRY(writer->def->open(writer->state, &writer->schema, file.path, writer->arena, err));
    }
    hl_arena_reset(writer->scratch);
    return writer->def->write(writer->state, batch, writer->scratch, err);
}

HlStatus hl_table_writer_finish(HlTableWriter *writer, HlError *err) {
    return writer->state ? writer->def->finish(writer->state, err) : HL_OK;
}

HlStatus hl_table_writer_publish(HlTableWriter *writer, bool overwrite, HlError *err) {
    return hl_add_files(writer->transaction, writer->arena, writer->folder, &writer->files,
                        overwrite, err);
}
