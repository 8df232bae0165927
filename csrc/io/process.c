#include "io/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/file_system.h"

struct HlProcess {
    pid_t id;
    bool leads_group;
    bool is_gone; /* Someone else has reaped it, so its number may be another's by now. */
    siginfo_t end;
};

/* It is left unreaped, which keeps its number, and its group's, from being used again. */
bool hl_process_has_ended(HlProcess *process) {
    if (!process->is_gone) {
        process->is_gone =
            waitid(P_PID, (id_t)process->id, &process->end, WEXITED | WNOHANG | WNOWAIT) != 0;
    }
    return process->is_gone || process->end.si_pid != 0;
}

HlExit hl_process_exit(const HlProcess *process) {
    enum { SIGNAL_STATUS = 128 };
    int code = process->end.si_status;
    return process->end.si_pid == 0 || process->end.si_code == CLD_EXITED
               ? (HlExit){code}
               : (HlExit){SIGNAL_STATUS + code, code};
}

static void end_process(void *resource) {
    HlProcess *process = resource;
    if (hl_process_has_ended(process) && process->is_gone) {
        return;
    }
    kill(process->id, SIGKILL);
    if (process->leads_group) {
        killpg(process->id, SIGKILL);
    }
    while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR) {
    }
}

HlProcess *hl_process_adopt(HlArena *arena, pid_t id) {
    HlProcess *process = HL_NEW(arena, HlProcess);
    process->id = id;
    hl_arena_defer(arena, end_process, process);
    return process;
}

static char *const *list_environment(HlArena *arena, const HlNameList *variables) {
    HlNameList all = {0};
    for (size_t i = 0; i < variables->count; i++) {
        HL_APPEND(arena, &all, variables->items[i]);
    }
    for (char **inherited = environ; *inherited; inherited++) {
        size_t name_size = strcspn(*inherited, "=") + 1;
        bool is_replaced = false;
        for (size_t i = 0; i < variables->count; i++) {
            is_replaced |= strncmp(variables->items[i], *inherited, name_size) == 0;
        }
        if (!is_replaced) {
            HL_APPEND(arena, &all, *inherited);
        }
    }
    HL_APPEND(arena, &all, NULL);
    return (char *const *)all.items;
}

HlProcess *hl_process_spawn(HlArena *arena, const HlProgram *program) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = STDIN_FILENO; i <= STDERR_FILENO; i++) {
        posix_spawn_file_actions_adddup2(&actions, program->descriptors[i], i);
    }
    posix_spawn_file_actions_addchdir_np(&actions, program->folder);

    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    const char **words = HL_NEW_ARRAY(arena, const char *, program->arguments.count + 2);
    memcpy(words + 1, program->arguments.items, program->arguments.count * sizeof *words);
    words[0] = "/bin/sh";
    words[1] = program->path;
    char *const *variables = list_environment(arena, &program->variables);
    pid_t id = 0;
    int failure =
        posix_spawn(&id, words[1], &actions, &attributes, (char *const *)words + 1, variables);
    if (failure == ENOEXEC) { /* As in Java, a file with no #! line is the shell's. */
        failure =
            posix_spawn(&id, words[0], &actions, &attributes, (char *const *)words, variables);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        errno = failure;
        return NULL;
    }
    HlProcess *process = hl_process_adopt(arena, id);
    process->leads_group = true;
    return process;
}

void hl_process_isolate(pid_t parent) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    HlArena *arena = hl_arena_new(NULL);
    HlNameList descriptors = {0};
    HlError ignored;
    /* Replaced and not closed, so that code which still has a number cannot reach a new file by it.
     */
    int useless = open("/", O_PATH | O_CLOEXEC);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent || useless < 0 ||
        hl_folder_list(arena, "/proc/self/fd", &descriptors, &ignored) != HL_OK) {
        _exit(EXIT_FAILURE);
    }
    for (size_t i = 0; i < descriptors.count; i++) {
        int descriptor = (int)strtol(descriptors.items[i], NULL, 10);
        if (descriptor > STDERR_FILENO) {
            dup2(useless, descriptor);
        }
    }
    hl_arena_free(arena);
}
