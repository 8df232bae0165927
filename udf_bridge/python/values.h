/* Hive's values as Python's, and back. These need the GIL, and fail with an exception set. */
#pragma once

#include "python/interpreter.h"

/* PyHive shows dates, intervals and nested values as text, and Hive's command line shows all so.
 * HiveServer2's Thrift sends decimals and timestamps as text too. */
typedef enum HlPythonStyle {
    HL_PYTHON_NATIVE,
    HL_PYTHON_PYHIVE,
    HL_PYTHON_TEXT,
    HL_PYTHON_THRIFT
} HlPythonStyle;

PyObject *hl_python_from_other(HlUdfCall *call, const HlColumn *column, size_t row,
                               HlPythonStyle style);

/* Most text is ASCII, and copying it beats the decoder, whose own short cut needs aligned bytes. */
static inline PyObject *hl_python_from_string(HlString text) {
    uint64_t bits = 0;
    if (text.length >= sizeof bits) {
        memcpy(&bits, text.data + text.length - sizeof bits, sizeof bits);
    }
    for (size_t i = 0; i + sizeof bits < text.length; i += sizeof bits) {
        uint64_t word = 0;
        memcpy(&word, text.data + i, sizeof word);
        bits |= word;
    }
    if (text.length < sizeof bits || (bits & 0x8080808080808080U)) {
        return PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.length, "replace");
    }
    PyObject *string = PyUnicode_New((Py_ssize_t)text.length, 127);
    if (string) {
        memcpy(PyUnicode_1BYTE_DATA(string), text.data, text.length);
    }
    return string;
}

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
        return hl_python_from_string(hl_udf_string(column, row));
    default:
        return hl_python_from_other(call, column, row, style);
    }
}

bool hl_python_to_other(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row);

static inline bool hl_python_store_bytes(HlUdfCall *call, const void *data, size_t size,
                                         HlColumn *column, size_t row) {
    char *copy = hl_udf_new_string(call, column, row, size);
    return (copy ? memcpy(copy, data, size) : PyErr_NoMemory()) != NULL;
}

/* False if the value does not fit the column's type exactly. */
static inline bool hl_python_to_value(HlUdfCall *call, PyObject *value, HlColumn *column,
                                      size_t row) {
    HlTypeKind kind = column->type->kind;
    if (kind == HL_DOUBLE && PyFloat_CheckExact(value)) {
        return hl_udf_set_double(column, row, PyFloat_AS_DOUBLE(value)) == HL_UDF_OK;
    }
    if (kind == HL_BIGINT && PyLong_CheckExact(value)) {
        int overflow = 0;
        hl_udf_set_integer(column, row, PyLong_AsLongLongAndOverflow(value, &overflow));
        if (!overflow) {
            return true;
        }
    }
    if (kind == HL_STRING && PyUnicode_CheckExact(value) && PyUnicode_IS_COMPACT_ASCII(value)) {
        return hl_python_store_bytes(call, PyUnicode_1BYTE_DATA(value),
                                     (size_t)PyUnicode_GET_LENGTH(value), column, row);
    }
    return hl_python_to_other(call, value, column, row);
}

/* Whether it can stand for a struct: a dict, a tuple, a list or a dataclass. */
bool hl_python_is_record(PyObject *value);

/* The class decimal.Decimal: borrowed, or null. */
PyObject *hl_python_decimal_type(void);
