#include "session.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/hash.h"
#include "hivelite_formats.h"

enum { MAX_CLOCKS = CLOCKS_PER_SEC / 4, ARGUMENT_COUNT = 3 };

const char fuzz_tables[] =
    "CREATE TABLE t (a int, b int, s string); CREATE TABLE vacant LIKE t;"
    "INSERT INTO t VALUES (1, 1, 'p'), (1, 2, 'q'), (2, NULL, 'p'), (NULL, 2, NULL), (4, 0, '');"
    "CREATE VIEW u AS SELECT b AS a, a AS b, s FROM t";

static clock_t deadline;

/* The linker puts these in place of the C library's, so that no made-up command is ever run. */
int __wrap_posix_spawn(void);
int __wrap_posix_spawnp(void);
int __wrap_posix_spawn(void) { return EPERM; }
int __wrap_posix_spawnp(void) { return EPERM; }

static HlStatus poll(void *, bool, HlError *err) {
    return clock() < deadline ? HL_OK : hl_fail(err, HL_ERROR_CANCELLED, "out of time");
}

static HlStatus refuse(HlError *err) { return hl_fail(err, HL_ERROR_UNSUPPORTED, "no host"); }

static HlStatus load_function(void *, const HlFunctionRequest *, HlUdfHandle *, HlError *err) {
    return refuse(err);
}

static HlStatus list_installed(void *, const char **names, HlError *) {
    *names = "";
    return HL_OK;
}

static HlStatus unpack_archive(void *, const char *, const char **, HlError *err) {
    return refuse(err);
}

static HlStatus open_file(void *, HlString, HlHostFile **, HlError *err) { return refuse(err); }

static void yield(void *) {}

static void warn(void *, const char *) {}

static void require(HlStatus status, const HlError *err) {
    if (status != HL_OK) {
        fprintf(stderr, "the setup failed: %s\n", err->message);
        abort();
    }
}

HlConnection *fuzz_connect(const char *setup) {
    static const HlFormatHost formats = {.open = open_file};
    static const HlHost host = {.poll = poll,
                                .yield = yield,
                                .load_function = load_function,
                                .list_installed = list_installed,
                                .unpack_archive = unpack_archive,
                                .warn = warn,
                                .formats = &formats};
    HlError err;
    HlConnection *connection = NULL;
    HlResult *result = NULL;
    deadline = clock() + (60 * CLOCKS_PER_SEC);
    require(hl_connection_open(NULL, &host, &connection, &err), &err);
    const char *folder = hl_connection_warehouse(connection);
    require(hl_connection_set(connection, "hivelite.fs.sandbox", folder, &err), &err);
    require(hl_connection_set(connection, "hivelite.memory.limit", "64MB", &err), &err);
    require(hl_connection_set(connection, "hivelite.threads", "1", &err), &err);
    HlString sql;
    for (size_t position = 0; hl_script_next(hl_string(setup), &position, &sql);) {
        require(hl_connection_execute(connection, sql, &result, &err), &err);
    }
    return connection;
}

static bool digest_batch(HlUdfCall *batch, uint64_t *digest) {
    for (size_t row = 0; row < batch->row_count; row++) {
        for (size_t i = 0; i < batch->argument_count; i++) {
            HlString text = HL_LITERAL("NULL");
            if (!hl_udf_is_null(&batch->arguments[i], row) &&
                batch->host->to_text(batch, &batch->arguments[i], row, &text) != HL_UDF_OK) {
                return false;
            }
            for (size_t j = 0; j < text.length; j++) {
                *digest = hl_hash_combine(*digest, (uint8_t)text.data[j]);
            }
            *digest = hl_hash_combine(*digest, text.length);
        }
    }
    return true;
}

FuzzOutcome fuzz_run(HlConnection *connection, HlString sql) {
    HlError err = {0};
    HlResult *result = NULL;
    deadline = clock() + MAX_CLOCKS;
    FuzzOutcome outcome = {hl_connection_execute(connection, sql, &result, &err) != HL_OK};
    outcome.has_rows = !outcome.has_failed && result;
    if (outcome.has_rows) {
        HlUdfCall *batch = NULL;
        do {
            outcome.has_failed = hl_result_next(result, &batch, &err) != HL_OK ||
                                 !digest_batch(batch, &outcome.digest);
        } while (!outcome.has_failed && batch->row_count > 0);
        hl_result_close(result);
    }
    outcome.lacks_memory = strstr(err.message, "more memory than");
    return outcome;
}

static HlString take_line(HlString *rest) {
    size_t end = hl_min(hl_string_find(*rest, HL_LITERAL("\n"), 0), rest->length);
    HlString line = hl_string_slice(*rest, 0, end);
    *rest = hl_string_skip(*rest, hl_min(end + 1, rest->length));
    return line;
}

static void append_literal(HlBuffer *sql, HlString text) {
    hl_buffer_append_byte(sql, '\'');
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\'' || text.data[i] == '\\' || text.data[i] == '{') {
            hl_buffer_append_byte(sql, '\\');
        }
        hl_buffer_append_byte(sql, text.data[i]);
    }
    hl_buffer_append_byte(sql, '\'');
}

static void run_call(const char *call, const HlString *arguments) {
    static HlConnection *connection;
    connection = connection ? connection : fuzz_connect("");
    HlBuffer sql = {.arena = hl_arena_new(NULL)};
    hl_buffer_append_text(&sql, "SELECT ");
    for (; *call; call++) {
        if (*call == '$') {
            append_literal(&sql, arguments[*++call - '1']);
        } else {
            hl_buffer_append_byte(&sql, *call);
        }
    }
    fuzz_run(connection, (HlString){sql.data, sql.length});
    hl_arena_free(sql.arena);
}

int fuzz_call(const char *const *calls, HlString input) {
    HlString name = take_line(&input);
    HlString arguments[ARGUMENT_COUNT];
    for (size_t i = 0; i < ARGUMENT_COUNT; i++) {
        arguments[i] = take_line(&input);
    }
    int verdict = -1; /* Keeps the input out of the corpus. */
    for (; *calls; calls++) {
        if (hl_string_equals(name, (HlString){*calls, strcspn(*calls, "(")})) {
            run_call(*calls, arguments);
            verdict = 0;
        }
    }
    return verdict;
}
