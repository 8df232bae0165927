#include "commands/write/write.h"

HlStatus hl_run_dfs(HlStatement *, const HlNameList *, HlError *err) {
    return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support dfs");
}
