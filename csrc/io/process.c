#include "io/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/file_system.h"

struct HlProcess {
    pid_t id;
    bool has_ended;
    int status;
};

static bool reap(HlProcess *process, int options) {
    while (!process->has_ended) {
        pid_t reaped = waitpid(process->id, &process->status, options);
        if (reaped == 0) {
            break;
        }
        process->has_ended = reaped > 0 || errno != EINTR;
    }
    return process->has_ended;
}

bool hl_process_has_ended(HlProcess *process) { return reap(process, WNOHANG); }

static void end_process(void *resource) {
    HlProcess *process = resource;
    if (!hl_process_has_ended(process)) {
        kill(process->id, SIGKILL);
        reap(process, 0);
    }
}

HlProcess *hl_process_adopt(HlArena *arena, pid_t id) {
    HlProcess *process = HL_NEW(arena, HlProcess);
    process->id = id;
    hl_arena_defer(arena, end_process, process);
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
