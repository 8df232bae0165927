/* What the statements that change definitions share. Each locks the transaction, reads what it
 * changes, checks the result, and commits; so it happens whole or not at all. */
#pragma once

#include "catalog/database.h"
#include "commands/partition_spec.h"
#include "storage/files.h"

/* ---- The statements ---- */

HlStatus hl_run_database_command(HlStatement *statement, const HlAstDatabaseCommand *command,
                                 HlError *err);
HlStatus hl_run_create_table(HlStatement *statement, const HlAstCreateTable *create, HlError *err);
HlStatus hl_run_create_view(HlStatement *statement, const HlAstCreateView *create, HlError *err);
HlStatus hl_run_alter_table(HlStatement *statement, const HlAstAlterTable *alter, HlError *err);
HlStatus hl_run_drop_table(HlStatement *statement, const HlAstDropTable *drop, HlError *err);

/* ---- Definitions: table.c ---- */

/* One with a checked name, an owner and a time, in a database that exists. */
HlStatus hl_table_new(HlStatement *statement, HlQualifiedName name, HlTable **table, HlError *err);
/* `what` is "table" or "database". */
HlStatus hl_check_name(const char *name, const char *what, HlSpan span, HlError *err);
HlStatus hl_check_unique_columns(HlArena *arena, const HlColumnDefinitionList *columns,
                                 HlError *err);
/* Binds the query of a table or a view, and gives the columns that it would have. */
HlStatus hl_bind_defining_query(HlStatement *statement, const HlAstQuery *query, bool is_view,
                                HlRelation *rows, HlColumnDefinitionList *columns, HlError *err);
/* Checks a layout of the table or of one of its partitions, and lets its format settle its columns.
 */
HlStatus hl_table_settle_layout(HlStatement *statement, const HlTable *table, HlTableLayout *layout,
                                HlError *err);
/* The same for the whole definition. */
HlStatus hl_table_settle(HlStatement *statement, HlTable *table, HlError *err);
/* Sets the classes that `syntax` gives. */
HlStatus hl_apply_file_format(const HlAstFileFormat *syntax, HlStorageFormat *format, HlError *err);
/* Stores the definition, stamped with the time. */
HlStatus hl_table_store(HlStatement *statement, HlTable *table, HlError *err);
/* From the catalog, with the files that it owns. */
HlStatus hl_table_drop(HlStatement *statement, const HlTable *table, bool purge, HlError *err);
/* Whether dropping what is not there should do nothing. */
bool hl_may_be_missing(const HlStatement *statement, bool if_exists);

/* ---- Constraints: constraints.c ---- */

/* Names them if they have no names, and checks their keys against other tables. */
HlStatus hl_table_add_constraints(HlStatement *statement, HlTable *table,
                                  const HlConstraintList *added, HlError *err);
HlStatus hl_table_check_constraints(HlStatement *statement, const HlTable *table, HlError *err);
/* The position of the one with that name, or HL_NOT_FOUND. */
size_t hl_constraints_find(const HlConstraintList *constraints, const char *name);

/* ---- Folders: folders.c ---- */

/* The name of the folder for a table or a database, which cannot lead out of its parent. */
const char *hl_folder_name_for(HlArena *arena, const char *name);
/* Locations, as the catalog keeps them. */
HlStatus hl_location_resolve(HlStatement *statement, const char *uri, const char **location,
                             HlError *err);
HlStatus hl_location_default(HlStatement *statement, const HlTable *table, const char **location,
                             HlError *err);
HlStatus hl_location_create(HlStatement *statement, const char *location, HlError *err);

/* To a place that must be free. A folder that is missing stays so. */
HlStatus hl_location_move(HlStatement *statement, const char *from, const char *to, HlError *err);

/* Whether dropping it, or one of its partitions, removes files. */
bool hl_table_owns_files(const HlTable *table);
/* Whether they then skip the trash. */
bool hl_table_purges(const HlTable *table);
