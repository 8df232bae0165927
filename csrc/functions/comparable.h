/* What functions that compare their arguments share. */
#pragma once

#include "functions/function.h"

/* For `bind`: converts the listed arguments to the one type in which Hive compares them. */
HlStatus hl_binding_make_comparable(HlBinding *binding, HlSelection arguments, HlError *err);
