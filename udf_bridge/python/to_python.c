#include "python/values.h"

#include <datetime.h>

enum { SECONDS_PER_DAY = 86400 };

PyObject *hl_python_decimal_type(void) {
    static PyObject *type;
    return hl_python_import(&type, "decimal", "Decimal");
}

static PyObject *as_text(HlUdfCall *call, const HlColumn *column, size_t row) {
    HlString text;
    if (call->host->to_text(call, column, row, &text) != HL_UDF_OK) {
        return PyErr_NoMemory();
    }
    return hl_python_from_string(text);
}

/* Takes the reference to `text`. */
static PyObject *convert_text(PyObject *type, PyObject *text) {
    PyObject *value = type && text ? PyObject_CallOneArg(type, text) : NULL;
    Py_XDECREF(text);
    return value;
}

static PyObject *from_time(HlUdfCall *call, const HlColumn *column, size_t row) {
    if (!PyDateTimeAPI) {
        PyDateTime_IMPORT;
    }
    if (!PyDateTimeAPI) {
        return NULL;
    }
    HlTypeKind kind = column->type->kind;
    HlTime time = kind == HL_DATE
                      ? (HlTime){.seconds = hl_udf_integer(column, row) * SECONDS_PER_DAY}
                      : hl_udf_time(column, row);
    int second = (int)(((time.seconds % SECONDS_PER_DAY) + SECONDS_PER_DAY) % SECONDS_PER_DAY);
    int64_t days = (time.seconds - second) / SECONDS_PER_DAY;
    int microsecond = (int)(time.nanoseconds / 1000);
    if (kind == HL_INTERVAL_TIME) {
        return PyDelta_FromDSU((int)days, second, microsecond);
    }
    HlCivilDate date = hl_civil_from_days(days);
    if (date.year < 1 || date.year > 9999) {
        return as_text(call, column, row); /* Python has no such year. */
    }
    if (kind == HL_DATE) {
        return PyDate_FromDate(date.year, date.month, date.day);
    }
    PyObject *zone = kind == HL_TIMESTAMP_LOCAL ? PyDateTime_TimeZone_UTC : Py_None;
    return PyDateTimeAPI->DateTime_FromDateAndTime(date.year, date.month, date.day, second / 3600,
                                                   second / 60 % 60, second % 60, microsecond, zone,
                                                   PyDateTimeAPI->DateTimeType);
}

static PyObject *from_array(HlUdfCall *call, const HlColumn *column, size_t row) {
    HlRange range = hl_udf_range(column, row);
    PyObject *list = PyList_New(range.length);
    for (size_t i = 0; list && i < range.length; i++) {
        PyObject *element =
            hl_python_from_value(call, &column->children[0], range.offset + i, HL_PYTHON_NATIVE);
        if (element) {
            PyList_SET_ITEM(list, (Py_ssize_t)i, element);
        } else {
            Py_CLEAR(list);
        }
    }
    return list;
}

/* Takes the reference to `key`, and on failure clears the dict. */
static void add_entry(HlUdfCall *call, PyObject **dict, PyObject *key, const HlColumn *values,
                      size_t row) {
    PyObject *value = key ? hl_python_from_value(call, values, row, HL_PYTHON_NATIVE) : NULL;
    if (!value || PyDict_SetItem(*dict, key, value) < 0) {
        Py_CLEAR(*dict);
    }
    Py_XDECREF(key);
    Py_XDECREF(value);
}

/* A map, a struct, or a union as {tag: value}. */
static PyObject *as_dict(HlUdfCall *call, const HlColumn *column, size_t row) {
    const HlType *type = column->type;
    PyObject *dict = PyDict_New();
    if (type->kind == HL_MAP) {
        HlRange range = hl_udf_range(column, row);
        for (size_t i = range.offset; dict && i < range.offset + range.length; i++) {
            add_entry(call, &dict,
                      hl_python_from_value(call, &column->children[0], i, HL_PYTHON_NATIVE),
                      &column->children[1], i);
        }
    } else if (type->kind == HL_STRUCT) {
        for (size_t i = 0; dict && i < type->child_count; i++) {
            add_entry(call, &dict, PyUnicode_FromString(type->names[i]), &column->children[i], row);
        }
    } else if (dict) {
        add_entry(call, &dict, PyLong_FromLongLong(hl_udf_integer(column, row)),
                  &column->children[hl_udf_integer(column, row)], row);
    }
    return dict;
}

PyObject *hl_python_from_other(HlUdfCall *call, const HlColumn *column, size_t row,
                               HlPythonStyle style) {
    HlTypeKind kind = column->type->kind;
    if (style == HL_PYTHON_TEXT ||
        (style == HL_PYTHON_THRIFT && (kind == HL_DECIMAL || kind == HL_TIMESTAMP))) {
        return as_text(call, column, row);
    }
    bool is_native = style == HL_PYTHON_NATIVE;
    switch (kind) {
    case HL_BOOLEAN:
        return PyBool_FromLong(hl_udf_boolean(column, row));
    case HL_TINYINT:
    case HL_SMALLINT:
        return PyLong_FromLongLong(hl_udf_integer(column, row));
    case HL_FLOAT: /* By its digits, as HiveServer2 sends it: 0.1, and not 0.10000000149011612. */
        return convert_text((PyObject *)&PyFloat_Type, as_text(call, column, row));
    case HL_DECIMAL:
        return hl_python_decimal_type()
                   ? convert_text(hl_python_decimal_type(), as_text(call, column, row))
                   : NULL;
    case HL_BINARY:
        return PyBytes_FromStringAndSize(hl_udf_string(column, row).data,
                                         (Py_ssize_t)hl_udf_string(column, row).length);
    case HL_TIMESTAMP:
        return from_time(call, column, row);
    case HL_DATE:
    case HL_TIMESTAMP_LOCAL:
    case HL_INTERVAL_TIME:
        return is_native ? from_time(call, column, row) : as_text(call, column, row);
    case HL_ARRAY:
        return is_native ? from_array(call, column, row) : as_text(call, column, row);
    case HL_MAP:
    case HL_STRUCT:
    case HL_UNION:
        return is_native ? as_dict(call, column, row) : as_text(call, column, row);
    default:
        return as_text(call, column, row);
    }
}
