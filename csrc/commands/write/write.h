/* What the statements that write have in common. */
#pragma once

#include "commands/partition_spec.h"
#include "storage/row_set.h"
#include "storage/table_writer.h"

/* A plan, and what becomes of its rows. */
typedef struct HlOutput {
    HlPlan *plan;
    HlWriteTarget target; /* Its table is null if the rows are not written. */
    bool is_local;        /* Only this machine has its folder. */
    /* With either of these, the plan's last column holds the ids of a table's rows. */
    HlRowSet *collected;
    const HlRowSet *left_out;

    HlTableWriter *writer;
    bool has_repeated_id;
} HlOutput;

typedef HL_LIST(HlOutput) HlOutputList;

/* Runs the plans, over one snapshot, into staged files. Under EXPLAIN, only describes them. */
HlStatus hl_outputs_stage(HlStatement *statement, HlOutputList *outputs, HlError *err);
/* Locks the transaction, and plans the files' moves. */
HlStatus hl_outputs_publish(HlStatement *statement, const HlOutputList *outputs, HlError *err);
/* Both steps, and the commit. */
HlStatus hl_outputs_commit(HlStatement *statement, HlOutputList *outputs, HlError *err);
/* For CREATE TABLE ... AS: stages a plan that gives all of a new table's columns. */
HlStatus hl_stage_rows(HlStatement *statement, HlWriteTarget target, HlPlan *plan,
                       HlTableWriter **writer, HlError *err);

/* Fails unless it is a table that can be written. */
HlStatus hl_get_writable_table(HlStatement *statement, HlQualifiedName name, HlTable **table,
                               HlError *err);
/* Binds a query as the rows of a target, converted, completed with defaults, and checked against
 * the constraints. The query gives `columns`, or all if that is empty, and then `id_count` ids. */
HlStatus hl_bind_target_rows(HlStatement *statement, const HlWriteTarget *target,
                             const HlNameList *columns, size_t id_count, HlAstQuery *query,
                             HlPlan **plan, HlError *err);
/* Adds the check to a plan that gives a target's columns. */
HlStatus hl_enforce_constraints(HlStatement *statement, const HlWriteTarget *target, HlPlan **plan,
                                HlError *err);
/* Replaces `*value` by a column's default, if it is the word DEFAULT. */
HlStatus hl_replace_default(HlStatement *statement, const HlTable *table, const char *column,
                            HlAstExpression **value, HlError *err);

/* A plan that reads some files as if they were a table's, and gives its columns. */
HlStatus hl_bind_files(HlStatement *statement, const HlTable *table, const HlFileList *files,
                       HlPlan **plan, HlError *err);

/* INSERT OVERWRITE DIRECTORY. */
HlStatus hl_bind_directory_output(HlStatement *statement, const HlAstInsert *insert,
                                  HlOutput *output, HlError *err);
/* In a locked transaction: discards what the folder holds, unless that may be the user's files. */
HlStatus hl_clear_directory(HlStatement *statement, const char *folder, HlError *err);

HlStatus hl_run_insert(HlStatement *statement, const HlAstWriteCommand *command, HlError *err);
HlStatus hl_run_load(HlStatement *statement, const HlAstLoad *load, HlError *err);
HlStatus hl_run_modify(HlStatement *statement, const HlAstModify *modify, HlError *err);
HlStatus hl_run_dfs(HlStatement *statement, const HlNameList *words, HlError *err);
