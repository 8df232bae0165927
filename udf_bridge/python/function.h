/* Python callables as UDFs. */
#pragma once

#include "python/interpreter.h"

/* `overloads` is a list of hivelite.functions.overload.Overload. The interpreter must outlive the
 * handle. Needs the GIL, and is false with an exception set on failure. */
bool hl_python_function(HlInterpreter *interpreter, PyObject *overloads, HlUdfHandle *handle);
