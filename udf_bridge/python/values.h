/* Hive's values as Python's, and back. These need the GIL, and fail with an exception set. */
#pragma once

#include "python/interpreter.h"

/* PyHive shows dates, intervals and nested values as text, and Hive's command line shows all so. */
typedef enum HlPythonStyle { HL_PYTHON_NATIVE, HL_PYTHON_PYHIVE, HL_PYTHON_TEXT } HlPythonStyle;

PyObject *hl_python_from_other(HlUdfCall *call, const HlColumn *column, size_t row,
                               HlPythonStyle style);

/* A new reference, or null. */
static inline PyObject *hl_python_from_value(HlUdfCall *call, const HlColumn *column, size_t row,
                                             HlPythonStyle style) {
    if (hl_udf_is_null(column, row)) {
        Py_RETURN_NONE;
    }
    switch (style == HL_PYTHON_TEXT ? HL_VOID : column->type->kind) {
    case HL_INT:
    case HL_BIGINT:
        return PyLong_FromLongLong(hl_udf_integer(column, row));
    case HL_DOUBLE:
        return PyFloat_FromDouble(hl_udf_double(column, row));
    case HL_STRING:
        return PyUnicode_DecodeUTF8(hl_udf_string(column, row).data,
                                    (Py_ssize_t)hl_udf_string(column, row).length, "replace");
    default:
        return hl_python_from_other(call, column, row, style);
    }
}

/* False if the value does not fit the column's type exactly. */
bool hl_python_to_value(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row);

/* The class decimal.Decimal: borrowed, or null. */
PyObject *hl_python_decimal_type(void);
