#pragma once

#include "commands/statement.h"
#include "storage/table_writer.h"

/* Runs a plan that gives the table's columns, into staged files. Under EXPLAIN, `*writer` is null.
 */
HlStatus hl_stage_rows(HlStatement *statement, const HlTable *table, HlPlan *plan,
                       HlTableWriter **writer, HlError *err);
