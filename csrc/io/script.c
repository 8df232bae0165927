#include "io/script.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file_system.h"
#include "io/process.h"

enum { KEPT_ERROR_SIZE = 2000, WAIT_MILLISECONDS = 10, READ_END = 0, WRITE_END = 1 };

typedef struct {
    HlScript script;
    HlProcess *process;
    /* By the script's descriptor; -1 once closed. The read end of its input stays open here too,
     * so that a write never raises SIGPIPE, and a small input that it ignores is never an error. */
    int pipes[3][2];
    HlString unsent;
    char errors[2 * KEPT_ERROR_SIZE];
    size_t error_size;
} Run;

/* ---- Starting ---- */

/* As ScriptOperator.splitArgs: a quote ends a word, and there are no escapes or empty words. */
static HlNameList split_command(HlArena *arena, const char *command) {
    HlNameList words = {0};
    while (*command) {
        bool is_quoted = *command == '\'' || *command == '"';
        size_t length = strcspn(command + is_quoted, is_quoted ? (char[]){*command, 0} : " '\"");
        command += is_quoted;
        if (length > 0) {
            HL_APPEND(arena, &words, hl_string_to_text(arena, (HlString){command, length}));
        }
        command += length;
        command += is_quoted ? *command != '\0' : *command == ' ';
    }
    return words;
}

/* Null if it is nowhere. */
static const char *find_program(HlArena *arena, const HlScript *script, const char *name) {
    if (strchr(name, '/')) {
        return name;
    }
    const char *path = getenv("PATH");
    HlNameList folders = {0};
    HlString rest = hl_string(path ? path : "/usr/bin:/bin");
    HL_APPEND(arena, &folders, script->folder);
    for (HlString folder; hl_string_split(&rest, ':', &folder);) {
        HL_APPEND(arena, &folders, hl_string_to_text(arena, folder));
    }
    HL_APPEND(arena, &folders, script->last_folder ? script->last_folder : "");
    for (size_t i = 0; i < folders.count; i++) {
        const char *program = hl_path_join(arena, folders.items[i], name);
        HlFileInfo info;
        HlError ignored;
        if (folders.items[i][0] == '/' && access(program, X_OK) == 0 &&
            hl_path_inspect(program, &info, &ignored) == HL_OK && !info.is_folder) {
            return program;
        }
    }
    return NULL;
}

static void close_end(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

static void close_pipes(void *resource) {
    Run *run = resource;
    for (size_t i = 0; i < HL_COUNT_OF(run->pipes); i++) {
        close_end(&run->pipes[i][READ_END]);
        close_end(&run->pipes[i][WRITE_END]);
    }
}

static HlStatus launch(HlArena *arena, Run *run, HlError *err) {
    const HlScript *script = &run->script;
    HlProgram program = {.arguments = split_command(arena, script->command),
                         .variables = script->variables,
                         .folder = script->folder};
    const char *name = program.arguments.count > 0 ? program.arguments.items[0] : "";
    program.path = find_program(arena, script, name);
    if (!program.path) {
        return hl_fail(err, HL_ERROR_RUNTIME,
                       "cannot run the script '%s': there is no program '%s' among the added files "
                       "or on the PATH",
                       script->command, name);
    }
    hl_arena_defer(arena, close_pipes, run);
    for (size_t i = 0; i < HL_COUNT_OF(run->pipes); i++) {
        size_t theirs = i == STDIN_FILENO ? READ_END : WRITE_END;
        if (pipe2(run->pipes[i], O_CLOEXEC) != 0 ||
            fcntl(run->pipes[i][!theirs], F_SETFL, O_NONBLOCK) != 0) {
            return hl_fail_errno(err, "cannot make a pipe for the script '%s'", script->command);
        }
        program.descriptors[i] = run->pipes[i][theirs];
    }
    run->process = hl_process_spawn(arena, &program);
    if (!run->process) {
        return hl_fail_errno(err, "cannot run the script '%s'", script->command);
    }
    close_end(&run->pipes[STDOUT_FILENO][WRITE_END]);
    close_end(&run->pipes[STDERR_FILENO][WRITE_END]);
    return HL_OK;
}

/* ---- Pumping ---- */

/* Sends until the pipe is full, or the input is at its end. */
static HlStatus send_input(Run *run, HlError *err) {
    int *input = &run->pipes[STDIN_FILENO][WRITE_END];
    while (*input >= 0) {
        if (run->unsent.length == 0) {
            HL_TRY(run->script.feed(run->script.context, &run->unsent, err));
        }
        if (run->unsent.length == 0) {
            close_end(input);
            break;
        }
        ssize_t count = write(*input, run->unsent.data, run->unsent.length);
        if (count < 0) {
            return errno == EAGAIN || errno == EINTR
                       ? HL_OK
                       : hl_fail_errno(err, "cannot write to the script '%s'", run->script.command);
        }
        run->unsent = hl_string_skip(run->unsent, (size_t)count);
    }
    return HL_OK;
}

/* What one of its outputs has ready. That is closed at its end. */
static size_t receive(Run *run, int stream, char *bytes, size_t capacity) {
    int *output = &run->pipes[stream][READ_END];
    ssize_t count = *output < 0 ? 0 : read(*output, bytes, capacity);
    if (count == 0) {
        close_end(output);
    }
    return count > 0 ? (size_t)count : 0;
}

static bool receive_errors(Run *run) {
    size_t dropped = run->error_size - hl_min(run->error_size, KEPT_ERROR_SIZE);
    run->error_size -= dropped;
    memmove(run->errors, run->errors + dropped, run->error_size);
    size_t count = receive(run, STDERR_FILENO, run->errors + run->error_size, KEPT_ERROR_SIZE);
    run->error_size += count;
    return count > 0;
}

static HlStatus wait_for_pipes(const Run *run, HlError *err) {
    struct pollfd pipes[] = {{run->pipes[STDIN_FILENO][WRITE_END], POLLOUT},
                             {run->pipes[STDOUT_FILENO][READ_END], POLLIN},
                             {run->pipes[STDERR_FILENO][READ_END], POLLIN}};
    HL_TRY(run->script.poll(run->script.context, err));
    bool is_ending = pipes[STDOUT_FILENO].fd < 0; /* No pipe will tell of its exit. */
    poll(pipes, HL_COUNT_OF(pipes), is_ending ? 1 : WAIT_MILLISECONDS);
    return HL_OK;
}

static HlStatus judge_end(Run *run, HlError *err) {
    const char *command = run->script.command;
    HlExit exit = hl_process_exit(run->process);
    if (exit.signal != 0) {
        (void)hl_fail(err, HL_ERROR_RUNTIME, "the script '%s' was killed by signal %d (%s)",
                      command, exit.signal, sigdescr_np(exit.signal) ?: "real-time");
    } else if (exit.status != 0) {
        (void)hl_fail(err, HL_ERROR_RUNTIME, "the script '%s' failed with exit status %d", command,
                      exit.status);
    } else if (run->script.may_leave_input) {
        return HL_OK;
    } else {
        HL_TRY(send_input(run, err));
        if (run->unsent.length == 0) {
            return HL_OK;
        }
        (void)hl_fail(err, HL_ERROR_RUNTIME,
                      "the script '%s' ended without reading all of its input; SET "
                      "hive.exec.script.allow.partial.consumption=true to allow that",
                      command);
    }
    while (receive_errors(run)) {
    }
    HlString errors = hl_string_trim((HlString){run->errors, run->error_size});
    errors = hl_string_skip(errors, errors.length - hl_min(errors.length, KEPT_ERROR_SIZE));
    return errors.length == 0
               ? HL_FAILED
               : hl_error_append(err, ". Its stderr ends:\n%.*s", HL_STRING_ARGS(errors));
}

static HlStatus read_output(void *context, char *bytes, size_t capacity, size_t *size,
                            HlError *err) {
    Run *run = context;
    *size = 0;
    while (run->process) {
        /* Asked first, so that all it wrote is read. What it left running may hold the pipes. */
        bool has_ended = hl_process_has_ended(run->process);
        if (!has_ended) {
            HL_TRY(send_input(run, err));
        }
        receive_errors(run);
        *size = receive(run, STDOUT_FILENO, bytes, capacity);
        if (*size > 0) {
            break;
        }
        if (has_ended && (run->pipes[STDOUT_FILENO][READ_END] < 0 ||
                          hl_process_exit(run->process).status != 0)) {
            return judge_end(run, err);
        }
        HL_TRY(wait_for_pipes(run, err));
    }
    return HL_OK;
}

HlStatus hl_script_start(HlArena *arena, const HlScript *script, HlByteSource *output,
                         HlError *err) {
    Run *run = HL_NEW(arena, Run);
    *run = (Run){.script = *script, .pipes = {{-1, -1}, {-1, -1}, {-1, -1}}};
    *output = (HlByteSource){run, read_output};
    HL_TRY(script->feed(script->context, &run->unsent, err));
    return run->unsent.length > 0 ? launch(arena, run, err) : HL_OK;
}
