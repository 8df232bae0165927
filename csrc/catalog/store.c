#include "catalog/store.h"

#include <sqlite3.h>

#include "base/fork.h"
#include "base/map.h"

enum { BUSY_MILLISECONDS = 60 * 1000 };

struct HlStore {
    HlArena *arena;
    sqlite3 *database;
    const char *path;
    HlMap statements;
    HlRecording *recording;
    const char *label;
};

struct HlStoreRow {
    sqlite3_stmt *statement;
    const char *const *replayed; /* In place of the statement's columns. */
    int column;
};

static HlStatus fail(const HlStore *store, HlError *err) {
    /* A commit's last sync comes after the point of no return. */
    bool is_in_doubt = sqlite3_extended_errcode(store->database) == SQLITE_IOERR_FSYNC;
    return hl_fail(err, HL_ERROR_IO, "cannot use the metastore %s: %s%s", store->path,
                   sqlite3_errmsg(store->database), is_in_doubt ? HL_OUTCOME_IN_DOUBT : "");
}

/* SQLite has global locks, so no fork may come in the middle of a call. */
static void close_database(void *database) {
    hl_forks_delay();
    for (sqlite3_stmt *statement = NULL; (statement = sqlite3_next_stmt(database, NULL));) {
        sqlite3_finalize(statement);
    }
    sqlite3_close(database);
    hl_forks_allow();
}

/* SQLite notes the process's file locks in memory. A child has the notes but not the locks, and
 * its own connections would wait for those forever. */
static void forget_locks(void *database) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    if (file && file->pMethods) {
        file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
    }
}

/* SQLite's own pauses grow so long that a busy writer would starve everyone else. */
static int wait_for_turn(void *, int attempts) {
    return attempts < BUSY_MILLISECONDS && sqlite3_sleep(1) > 0;
}

HlStatus hl_store_open(HlArena *arena, const char *path, bool is_durable, HlStore **opened,
                       HlError *err) {
    HlStore *store = *opened = HL_NEW(arena, HlStore);
    *store = (HlStore){.arena = arena, .path = path ? path : ":memory:"};
    hl_forks_delay();
    int code = sqlite3_open_v2(store->path, &store->database,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                               NULL);
    hl_forks_allow();
    hl_arena_defer(arena, close_database, store->database);
    if (code != SQLITE_OK) {
        return fail(store, err);
    }
    sqlite3_busy_handler(store->database, wait_for_turn, NULL);
    hl_forks_disown(arena, forget_locks, store->database);
    /* A spill would shut readers out until the commit, and so make them delay forks. */
    HL_TRY(hl_store_run_script(store, "PRAGMA cache_spill = OFF", err));
    /* A journal that stays in place commits durably with no change to the folder. */
    return hl_store_run_script(
        store, is_durable ? "PRAGMA journal_mode = PERSIST" : "PRAGMA journal_mode = MEMORY", err);
}

HlStatus hl_store_run_script(HlStore *store, const char *script, HlError *err) {
    hl_forks_delay();
    HlStatus status = sqlite3_exec(store->database, script, NULL, NULL, NULL) == SQLITE_OK
                          ? HL_OK
                          : fail(store, err);
    hl_forks_allow();
    return status;
}

static HlStatus compile(HlStore *store, const char *sql, sqlite3_stmt **statement, HlError *err) {
    *statement = hl_map_get(&store->statements, hl_string(sql));
    if (*statement) {
        return HL_OK;
    }
    if (sqlite3_prepare_v2(store->database, sql, -1, statement, NULL) != SQLITE_OK) {
        return fail(store, err);
    }
    hl_map_put(&store->statements, store->arena, hl_string(sql), *statement);
    return HL_OK;
}

void hl_store_record(HlStore *store, HlRecording *recording, const char *label) {
    store->recording = recording;
    store->label = label;
}

static const char *question_of(const HlStore *store, sqlite3_stmt *statement) {
    char *text = sqlite3_expanded_sql(statement);
    const char *question = hl_arena_printf(store->recording->arena, "%s %s", store->label,
                                           text ? text : sqlite3_sql(statement));
    sqlite3_free(text);
    return question;
}

static void record_row(HlArena *arena, sqlite3_stmt *statement, HlNameList *cells) {
    HlStoreRow row = {.statement = statement};
    while (row.column < sqlite3_column_count(statement)) {
        HL_APPEND(arena, cells, hl_store_next_text(&row, arena));
    }
}

static HlStatus replay_rows(const HlStore *store, sqlite3_stmt *statement, HlStoreVisitor visit,
                            void *context, HlError *err) {
    HlNameList cells = hl_recording_get(store->recording, question_of(store, statement));
    for (size_t i = 0; i < cells.count; i += (size_t)sqlite3_column_count(statement)) {
        HL_TRY(visit(context, &(HlStoreRow){.replayed = &cells.items[i]}, err));
    }
    return HL_OK;
}

static HlStatus query(HlStore *store, const char *sql, const HlStoreValue *parameters,
                      HlStoreVisitor visit, void *context, HlError *err) {
    sqlite3_stmt *statement = NULL;
    HL_TRY(compile(store, sql, &statement, err));
    for (int i = 0; parameters && i < sqlite3_bind_parameter_count(statement); i++) {
        if (parameters[i].is_integer) {
            sqlite3_bind_int64(statement, i + 1, parameters[i].integer);
        } else {
            sqlite3_bind_text(statement, i + 1, parameters[i].text, -1, SQLITE_STATIC);
        }
    }
    HlRecording *recording = visit ? store->recording : NULL;
    if (recording && recording->is_replayed) {
        return replay_rows(store, statement, visit, context, err);
    }
    HlNameList cells = {0};
    HlStatus status = HL_OK;
    for (int code = 0; status == HL_OK && (code = sqlite3_step(statement)) != SQLITE_DONE;) {
        if (code != SQLITE_ROW) {
            status = fail(store, err);
        } else if (visit) {
            status = visit(context, &(HlStoreRow){.statement = statement}, err);
        }
        if (recording && status == HL_OK) {
            record_row(recording->arena, statement, &cells);
        }
    }
    if (recording) {
        hl_recording_put(recording, question_of(store, statement), &cells);
    }
    sqlite3_reset(statement);
    return status;
}

HlStatus hl_store_query(HlStore *store, const char *sql, const HlStoreValue *parameters,
                        HlStoreVisitor visit, void *context, HlError *err) {
    hl_forks_delay();
    HlStatus status = query(store, sql, parameters, visit, context, err);
    hl_forks_allow();
    return status;
}

HlStatus hl_store_change(HlStore *store, const char *sql, const HlStoreValue *parameters,
                         HlError *err) {
    return hl_store_query(store, sql, parameters, NULL, NULL, err);
}

static HlStatus read_integer(void *value, HlStoreRow *row, HlError *) {
    *(int64_t *)value = hl_store_next_integer(row);
    return HL_OK;
}

HlStatus hl_store_query_integer(HlStore *store, const char *sql, const HlStoreValue *parameters,
                                int64_t *value, HlError *err) {
    *value = 0;
    return hl_store_query(store, sql, parameters, read_integer, value, err);
}

int64_t hl_store_change_count(const HlStore *store) {
    return sqlite3_total_changes(store->database);
}

char *hl_store_next_text(HlStoreRow *row, HlArena *arena) {
    const char *text = row->replayed
                           ? row->replayed[row->column++]
                           : (const char *)sqlite3_column_text(row->statement, row->column++);
    return text ? hl_string_to_text(arena, hl_string(text)) : NULL;
}

int64_t hl_store_next_integer(HlStoreRow *row) {
    if (row->replayed) {
        const char *text = row->replayed[row->column++];
        return text ? hl_recorded_number(text) : 0;
    }
    return sqlite3_column_int64(row->statement, row->column++);
}
