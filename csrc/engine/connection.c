#include "base/memory.h"
#include "base/utf8.h"
#include "commands/distribute.h"
#include "commands/resource.h"
#include "commands/variables.h"
#include "engine/result.h"
#include "formats/misreads.h"
#include "plan/memory_table.h"

/* Each function whose result type is unknown may ask for one, and so may each concurrent ALTER. */
enum { MAX_BINDINGS = 256, EXCERPT_MARGIN = 60 };

struct HlConnection {
    HlSession session;
    HlArena *scratch; /* Lasts until the next call. */
};

HlStatus hl_connection_open(const char *warehouse, const HlHost *host, HlConnection **opened,
                            HlError *err) {
    HlArena *arena = hl_arena_new(NULL);
    HlConnection *connection = HL_NEW(arena, HlConnection);
    connection->session = (HlSession){.arena = arena, .host = *host, .database = "default"};
    connection->scratch = hl_arena_new_child(arena);
    HlSession *session = &connection->session;
    HlWarehouseClient client = {&session->host, &session->settings};
    if (hl_warehouse_open(arena, warehouse, client, &session->warehouse, err) != HL_OK) {
        hl_arena_free(arena);
        return HL_FAILED;
    }
    session->registry =
        hl_registry_new(arena, (HlFunctionSources){&session->host, session->warehouse->catalog,
                                                   hl_session_load_function, session});
    *opened = connection;
    return HL_OK;
}

void hl_connection_close(HlConnection *connection) {
    hl_arena_free(connection->session.arena);
    hl_memory_trim();
}

const char *hl_connection_warehouse(const HlConnection *connection) {
    return connection->session.warehouse->root;
}

HlStatus hl_connection_set(HlConnection *connection, const char *key, const char *value,
                           HlError *err) {
    HlSession *session = &connection->session;
    if (!hl_string_starts_with(hl_string(key), HL_LITERAL("env:"))) {
        return hl_session_set(session, key, value, err);
    }
    hl_properties_set(&session->variables, session->arena, key, value);
    return HL_OK;
}

HlStatus hl_connection_substitute(HlConnection *connection, HlString *text, HlError *err) {
    hl_arena_reset(connection->scratch);
    return hl_session_substitute(&connection->session, connection->scratch, text, err);
}

HlStatus hl_connection_resolve(HlConnection *connection, const char *uri, const char **path,
                               HlError *err) {
    hl_arena_reset(connection->scratch);
    return hl_warehouse_resolve(connection->session.warehouse, connection->scratch, uri, path, err);
}

HlStatus hl_connection_add_function(HlConnection *connection, const char *name, HlUdfHandle handle,
                                    HlError *err) {
    return hl_registry_add(connection->session.registry, HL_ORIGIN_TEMPORARY,
                           &(HlStoredFunction){.name = name}, handle, err);
}

void hl_connection_register(HlConnection *connection, const char *name, HlMemoryTable *table) {
    HlSession *session = &connection->session;
    hl_arena_reset(connection->scratch);
    HlString key = hl_string(hl_string_to_lower_text(connection->scratch, hl_string(name)));
    HlRegisteredTable *entry = hl_map_get(&session->registered_tables, key);
    if (!entry) {
        entry = HL_NEW(session->arena, HlRegisteredTable);
        entry->name = hl_string_to_text(session->arena, key);
        entry->holder = hl_arena_new_child(session->arena);
        hl_map_put(&session->registered_tables, session->arena, hl_string(entry->name), entry);
    }
    hl_arena_clear(entry->holder);
    entry->table = table;
    if (table) {
        hl_arena_defer(entry->holder, hl_memory_table_release, table);
    }
}

static void free_arena(void *arena) { hl_arena_free(arena); }

/* `memory` holds the budget, and so outlives the arena that draws on it. */
static HlStatus execute_in(HlSession *session, HlArena *memory, HlString sql, HlResult **result,
                           HlError *err) {
    HlOptions options;
    HL_TRY(hl_options_read(&session->settings, &options, err));
    HlBudget *budget = HL_NEW(memory, HlBudget);
    budget->limit = options.memory_limit;
    HlArena *arena = hl_arena_new(budget);
    hl_arena_defer(memory, free_arena, arena);

    HlAstStatement syntax;
    HlStatement *statement = NULL;
    HL_TRY(hl_parse_statement(arena, (HlString){hl_string_to_text(arena, sql), sql.length},
                              &session->settings, &syntax, err));
    HL_TRY(hl_statement_new(session, arena, options, &statement, err));
    hl_deadline_resume(statement->environment.deadline);
    session->warehouse->deadline = statement->environment.deadline;
    hl_statement_prepare_job(statement, &syntax, sql);
    HL_TRY(hl_statement_run(statement, &syntax, err));
    if (statement->result.plan) {
        return hl_result_open(statement, memory, result, err);
    }
    hl_misreads_report(&statement->environment);
    return HL_OK;
}

/* Puts the line and column before the message, and the line itself after it. */
static void describe_position(HlString sql, HlError *err) {
    size_t offset = hl_min(err->span.offset, sql.length);
    size_t line = 1;
    size_t start = 0;
    for (size_t i = 0; i < offset; i++) {
        line += sql.data[i] == '\n';
        start = sql.data[i] == '\n' ? i + 1 : start;
    }
    size_t end = offset;
    while (end < sql.length && sql.data[end] != '\n' && sql.data[end] != '\r') {
        end++;
    }
    HlString before = hl_string_slice(sql, start, offset);
    HlString after = hl_string_slice(sql, offset, end);
    size_t column = hl_utf8_length(before);
    before =
        hl_string_skip(before, hl_utf8_offset(before, column - hl_min(column, EXCERPT_MARGIN)));
    after.length = hl_utf8_offset(after, EXCERPT_MARGIN);

    HlError cause = *err;
    (void)hl_fail_at(err, cause.kind, cause.span, "line %zu:%zu %s\n  %.*s%.*s\n  %*s", line,
                     column + 1, cause.message, HL_STRING_ARGS(before), HL_STRING_ARGS(after),
                     (int)hl_utf8_length(before) + 1, "^");
}

static HlStatus execute(HlSession *session, HlString sql, HlResult **result, HlError *err) {
    HlStatus status = HL_FAILED;
    size_t attempts = 0;
    do {
        HlArena *memory = hl_arena_new(NULL);
        *result = NULL;
        status = execute_in(session, memory, sql, result, err);
        session->warehouse->deadline = NULL;
        if (status != HL_OK || !*result) {
            hl_arena_free(memory);
        }
    } while (status != HL_OK && err->kind == HL_ERROR_REBIND && !session->task &&
             ++attempts < MAX_BINDINGS);
    if (status != HL_OK && err->span.length > 0) {
        describe_position(sql, err);
    }
    return status;
}

HlStatus hl_connection_execute(HlConnection *connection, HlString sql, HlResult **result,
                               HlError *err) {
    HlSession *session = &connection->session;
    HlArena *text = hl_arena_new(NULL);
    *result = NULL;
    HlStatus status = hl_session_substitute(session, text, &sql, err) == HL_OK
                          ? execute(session, sql, result, err)
                          : HL_FAILED;
    hl_arena_free(text);
    return status;
}

void hl_connection_use_cluster(HlConnection *connection, const HlClusterHost *cluster) {
    connection->session.host.cluster = cluster;
}

HlStatus hl_connection_run_task(HlConnection *connection, const HlTaskRequest *task, HlError *err) {
    HlSession *session = &connection->session;
    HlResult *result = NULL;
    HL_TRY(hl_session_start_task(session, task, err));
    if (execute(session, task->sql, &result, err) != HL_OK) {
        return session->is_task_done ? HL_OK : HL_FAILED;
    }
    if (result) {
        hl_result_close(result);
    }
    return hl_job_fail_as_different(err);
}
