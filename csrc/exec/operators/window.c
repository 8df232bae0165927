#include "exec/operators/operators.h"

static HlStatus window_prepare(const HlOperator *, HlPipeline *, HlError *err) {
    return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support windows");
}

const HlOperatorDef hl_window_operator = {.prepare = window_prepare};
