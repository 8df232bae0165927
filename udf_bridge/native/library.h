/* Functions in shared objects that were written against hivelite_udf.h. */
#pragma once

#include "hivelite.h"

/* Loads what HL_UDF(name, ...) exported from the library at an absolute path. */
HlStatus hl_native_load(const char *path, const char *name, HlUdfHandle *handle, HlError *err);
