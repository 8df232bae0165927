/* A connection's state, and one statement's, as commands see them. */
#pragma once

#include "binder/binder.h"
#include "exec/execution.h"
#include "storage/transaction.h"
#include "syntax/statement.h"

/* What a query can depend on must also be in session_record.c, to reach a cluster's tasks. */
typedef struct HlSession {
    HlArena *arena;
    HlHost host;
    HlWarehouse *warehouse;
    HlRegistry *registry;
    HlProperties settings;
    HlProperties variables; /* With their namespaces: "hivevar:day". */
    const char *database;
    HlResourceList resources;
    const HlMacro *macros;
    HlMap prepared_queries;
    const struct HlTaskRequest *task; /* Set if it is there to run one task of a cluster's. */
    bool is_task_done;
    const char *temporary_folder; /* For temporary tables; null until the first. */
    size_t temporary_table_count;
    HlMap registered_tables;
} HlSession;

typedef struct HlStatement {
    HlSession *session;
    HlArena *arena;
    HlEnvironment environment;
    HlPlanner planner;
    HlBinder binder;
    HlTransaction *transaction;
    HlExecution execution;
    struct HlJob *job;                 /* Null unless the session has a cluster. */
    struct HlExplanation *explanation; /* Null except under EXPLAIN, which changes nothing. */

    HlRelation result; /* What the statement shows. Its plan is null if that is nothing. */
} HlStatement;

/* Everything that it acquires belongs to `arena`. */
HlStatus hl_statement_new(HlSession *session, HlArena *arena, HlOptions options,
                          HlStatement **statement, HlError *err);
/* Does all but produce the rows of its result. */
HlStatus hl_statement_run(HlStatement *statement, const HlAstStatement *syntax, HlError *err);

/* Optimizes a plan and lists its files. Under a plain EXPLAIN, the cursor is null. */
HlStatus hl_statement_open(HlStatement *statement, HlPlan *plan, HlCursor **cursor, HlError *err);
/* Makes the result a table of strings: `cells` holds its rows in turn, with null for NULL. */
void hl_statement_show(HlStatement *statement, const char *const *column_names, size_t column_count,
                       const HlNameList *cells);
HlStatus hl_statement_get_table(HlStatement *statement, HlQualifiedName name, HlTable **table,
                                HlError *err);

/* New symbols for some columns, so that an expression can be bound over them. `table` may be null.
 */
HlNamedColumnList hl_statement_name_columns(HlStatement *statement, const char *table,
                                            const HlColumnDefinitionList *columns);

/* A location from the catalog, as a path and as users see it. */
static inline const char *hl_location_path(const HlStatement *statement, const char *location) {
    return hl_warehouse_path_of(statement->session->warehouse, statement->arena, location);
}
static inline const char *hl_location_uri(const HlStatement *statement, const char *location) {
    return hl_warehouse_uri_of(statement->session->warehouse, statement->arena,
                               hl_location_path(statement, location));
}

/* ---- The commands, one family to a file ---- */

HlStatus hl_run_session_command(HlStatement *statement, const HlAstSessionCommand *command,
                                HlError *err);
HlStatus hl_run_resource_command(HlStatement *statement, const HlAstResourceCommand *command,
                                 HlError *err);
HlStatus hl_run_function_command(HlStatement *statement, const HlAstFunctionCommand *command,
                                 HlError *err);
HlStatus hl_run_macro_command(HlStatement *statement, const HlAstMacroCommand *command,
                              HlError *err);
HlStatus hl_run_prepared_command(HlStatement *statement, const HlAstPreparedCommand *command,
                                 HlError *err);
HlStatus hl_run_show_command(HlStatement *statement, const HlAstShow *show, HlError *err);
HlStatus hl_run_definition(HlStatement *statement, const HlAstDefinition *definition, HlError *err);
HlStatus hl_run_write_command(HlStatement *statement, const HlAstWriteCommand *command,
                              HlError *err);

/* Sets a setting or a variable. Fails, changing nothing, if it cannot have that value. */
HlStatus hl_session_set(HlSession *session, const char *key, const char *value, HlError *err);
