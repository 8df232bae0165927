#include "exec/operators/operators.h"

static HlStatus transform_prepare(const HlOperator *, HlPipeline *, HlError *err) {
    return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support TRANSFORM");
}

const HlOperatorDef hl_transform_operator = {.prepare = transform_prepare};
