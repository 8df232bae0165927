/* Python callables as UDFs. */
#pragma once

#include "python/interpreter.h"

/* `details` is what hivelite.functions.overload.Overload describes itself as. That and the
 * interpreter must outlive the handle. Needs the GIL, and is false with an exception set on
 * failure. */
bool hl_python_function(HlInterpreter *interpreter, PyObject *details, HlUdfHandle *handle);
