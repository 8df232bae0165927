#include "python/values.h"

#include <datetime.h>
#include <math.h>

enum { SECONDS_PER_DAY = 86400 };

static bool refuse(HlUdfCall *call, PyObject *value, const HlColumn *column) {
    if (PyErr_Occurred() &&
        (!PyErr_ExceptionMatches(PyExc_Exception) || PyErr_ExceptionMatches(PyExc_MemoryError))) {
        return false;
    }
    PyErr_Clear();
    PyErr_Format(PyExc_ValueError, "%.200R does not fit the type %s", value,
                 call->host->type_name(call, column->type));
    return false;
}

static bool succeeded(int code) { return code == HL_UDF_OK || PyErr_NoMemory() != NULL; }

/* The plain function of each name returns false, with or without an exception, on a misfit. */

static bool to_integer(PyObject *value, HlColumn *column, size_t row) {
    int64_t integer = PyLong_AsLongLong(value);
    int unused_bits = 64 - (8 << (column->type->kind - HL_TINYINT));
    hl_udf_set_integer(column, row, integer);
    return (integer != -1 || !PyErr_Occurred()) &&
           integer == (int64_t)((uint64_t)integer << unused_bits) >> unused_bits;
}

static bool to_double(PyObject *value, HlColumn *column, size_t row) {
    double real = PyFloat_AsDouble(value);
    hl_udf_set_double(column, row, real);
    return (real != -1 || !PyErr_Occurred()) && (isinf(real) || !isinf(hl_udf_double(column, row)));
}

/* NumPy's booleans are not Python's, and are not integers either. */
static bool to_boolean(PyObject *value, HlColumn *column, size_t row) {
    if (!PyBool_Check(value) &&
        strncmp(Py_TYPE(value)->tp_name, "numpy.bool", strlen("numpy.bool")) != 0) {
        return false;
    }
    return hl_udf_set_boolean(column, row, PyObject_IsTrue(value)) == HL_UDF_OK;
}

static bool store_text(HlUdfCall *call, PyObject *text, HlColumn *column, size_t row) {
    Py_ssize_t length = 0;
    const char *utf8 = PyUnicode_Check(text) ? PyUnicode_AsUTF8AndSize(text, &length) : NULL;
    return utf8 &&
           succeeded(call->host->from_text(call, column, row, (HlString){utf8, (size_t)length})) &&
           !hl_udf_is_null(column, row);
}

static bool to_string(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    Py_ssize_t length = 0;
    const char *utf8 = PyUnicode_Check(value) ? PyUnicode_AsUTF8AndSize(value, &length) : NULL;
    return utf8 && hl_python_store_bytes(call, utf8, (size_t)length, column, row);
}

static bool to_text(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    return store_text(call, value, column, row) &&
           (column->type->precision == 0 || PyUnicode_GET_LENGTH(value) <= column->type->precision);
}

/* Digits past the type's scale are rounded, as arithmetic would; too many before it are a misfit.
 */
static bool to_decimal(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    PyObject *text = PyNumber_Check(value) ? PyObject_Str(value) : NULL;
    bool fits = text && store_text(call, text, column, row);
    Py_XDECREF(text);
    return fits;
}

static bool to_binary(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_SIMPLE) < 0) {
        return false;
    }
    bool fits = hl_python_store_bytes(call, view.buf, (size_t)view.len, column, row);
    PyBuffer_Release(&view);
    return fits;
}

static int64_t days_of(PyObject *date) {
    return hl_days_from_civil((HlCivilDate){PyDateTime_GET_YEAR(date), PyDateTime_GET_MONTH(date),
                                            PyDateTime_GET_DAY(date)});
}

static HlTime time_of_delta(PyObject *delta) {
    return (HlTime){(int64_t)PyDateTime_DELTA_GET_MICROSECONDS(delta) * 1000,
                    ((int64_t)PyDateTime_DELTA_GET_DAYS(delta) * SECONDS_PER_DAY) +
                        PyDateTime_DELTA_GET_SECONDS(delta)};
}

/* A TIMESTAMP takes a naive datetime, and one WITH LOCAL TIME ZONE an aware one. */
static bool to_timestamp(PyObject *value, HlColumn *column, size_t row) {
    if (strcmp(Py_TYPE(value)->tp_name, "NaTType") == 0) { /* pandas's NULL is a datetime. */
        return hl_udf_set_null(column, row) == HL_UDF_OK;
    }
    bool is_aware = PyDateTime_DATE_GET_TZINFO(value) != Py_None;
    int second = (PyDateTime_DATE_GET_HOUR(value) * 3600) +
                 (PyDateTime_DATE_GET_MINUTE(value) * 60) + PyDateTime_DATE_GET_SECOND(value);
    HlTime time = {(int64_t)PyDateTime_DATE_GET_MICROSECOND(value) * 1000,
                   (days_of(value) * SECONDS_PER_DAY) + second};
    PyObject *offset = is_aware ? PyObject_CallMethod(value, "utcoffset", NULL) : NULL;
    bool has_offset = offset && PyDelta_Check(offset);
    time.seconds -= has_offset ? time_of_delta(offset).seconds : 0;
    Py_XDECREF(offset);
    hl_udf_set_time(column, row, time);
    return column->type->kind == HL_TIMESTAMP ? !is_aware : has_offset;
}

static bool to_time(PyObject *value, HlColumn *column, size_t row) {
    if (!PyDateTimeAPI) {
        PyDateTime_IMPORT;
    }
    if (!PyDateTimeAPI) {
        return false;
    }
    switch (column->type->kind) {
    case HL_DATE:
        return PyDate_Check(value) && !PyDateTime_Check(value) &&
               hl_udf_set_integer(column, row, days_of(value)) == HL_UDF_OK;
    case HL_INTERVAL_TIME:
        return PyDelta_Check(value) &&
               hl_udf_set_time(column, row, time_of_delta(value)) == HL_UDF_OK;
    default:
        return PyDateTime_Check(value) && to_timestamp(value, column, row);
    }
}

/* ---- Nested values, whose misfits are reported where they are found ---- */

static bool is_collection(PyObject *value) {
    static PyObject *test;
    if (PyList_Check(value) || PyTuple_Check(value)) {
        return true;
    }
    PyObject *answer = hl_python_import(&test, "hivelite.functions.inference", "is_collection")
                           ? PyObject_CallOneArg(test, value)
                           : NULL;
    Py_XDECREF(answer);
    return answer == Py_True;
}

static bool to_list(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    bool is_map = column->type->kind == HL_MAP;
    if (is_map ? !PyDict_Check(value) : !is_collection(value)) {
        return refuse(call, value, column);
    }
    PyObject *entries = is_map ? PyMapping_Items(value) : PySequence_List(value);
    size_t first = 0;
    bool fits = entries && succeeded(call->host->start_list(
                               call, column, row, (size_t)PyList_GET_SIZE(entries), &first));
    for (Py_ssize_t i = 0; fits && i < PyList_GET_SIZE(entries); i++) {
        PyObject *entry = PyList_GET_ITEM(entries, i);
        for (size_t child = 0; fits && child < column->type->child_count; child++) {
            PyObject *part = is_map ? PyTuple_GetItem(entry, (Py_ssize_t)child) : entry;
            fits = part &&
                   hl_python_to_value(call, part, &column->children[child], first + (size_t)i);
        }
    }
    Py_XDECREF(entries);
    return fits;
}

/* A new dict, or null. */
static PyObject *dataclass_fields(PyObject *value) {
    static PyObject *reader;
    return hl_python_import(&reader, "hivelite.functions.annotations", "fields_of")
               ? PyObject_CallOneArg(reader, value)
               : NULL;
}

bool hl_python_is_record(PyObject *value) {
    return PyTuple_Check(value) || PyList_Check(value) || PyDict_Check(value) ||
           PyObject_HasAttrString((PyObject *)Py_TYPE(value), "__dataclass_fields__");
}

static bool to_struct_by_position(HlUdfCall *call, PyObject *fields, HlColumn *column, size_t row) {
    if ((size_t)PyTuple_GET_SIZE(fields) != column->type->child_count) {
        return refuse(call, fields, column);
    }
    for (size_t i = 0; i < column->type->child_count; i++) {
        if (!hl_python_to_value(call, PyTuple_GET_ITEM(fields, (Py_ssize_t)i), &column->children[i],
                                row)) {
            return false;
        }
    }
    return true;
}

/* Hive's field names have no case. Borrowed, or null. */
static PyObject *find_field(PyObject *fields, const char *name) {
    PyObject *key = NULL;
    PyObject *field = NULL;
    for (Py_ssize_t position = 0; PyDict_Next(fields, &position, &key, &field);) {
        const char *text = PyUnicode_Check(key) ? PyUnicode_AsUTF8(key) : NULL;
        PyErr_Clear();
        if (text && PyOS_stricmp(text, name) == 0) {
            return field;
        }
    }
    return NULL;
}

/* A missing key is NULL, and an unknown one a misfit. */
static bool to_struct_by_name(HlUdfCall *call, PyObject *fields, HlColumn *column, size_t row) {
    Py_ssize_t found = 0;
    bool fits = true;
    for (size_t i = 0; fits && i < column->type->child_count; i++) {
        PyObject *field = Py_XNewRef(find_field(fields, column->type->names[i]));
        found += field != NULL;
        fits = hl_python_to_value(call, field ? field : Py_None, &column->children[i], row);
        Py_XDECREF(field);
    }
    return fits && (found == PyDict_GET_SIZE(fields) || refuse(call, fields, column));
}

static bool to_struct(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    if (PyTuple_Check(value)) {
        return to_struct_by_position(call, value, column, row);
    }
    if (PyDict_Check(value)) {
        return to_struct_by_name(call, value, column, row);
    }
    if (!hl_python_is_record(value)) {
        return refuse(call, value, column);
    }
    PyObject *fields = PyList_Check(value) ? PyList_AsTuple(value) : dataclass_fields(value);
    bool fits = fields && to_struct(call, fields, column, row);
    Py_XDECREF(fields);
    return fits;
}

static bool to_union(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    Py_ssize_t position = 0;
    PyObject *key = NULL;
    PyObject *content = NULL;
    bool has_entry = PyDict_Check(value) && PyDict_GET_SIZE(value) == 1 &&
                     PyDict_Next(value, &position, &key, &content);
    size_t tag = has_entry && PyLong_Check(key) ? PyLong_AsSize_t(key) : SIZE_MAX;
    if (tag >= column->type->child_count) {
        return refuse(call, value, column);
    }
    hl_udf_set_integer(column, row, (int64_t)tag);
    return hl_python_to_value(call, content, &column->children[tag], row);
}

bool hl_python_to_other(HlUdfCall *call, PyObject *value, HlColumn *column, size_t row) {
    if (value == Py_None) {
        return hl_udf_set_null(column, row) == HL_UDF_OK;
    }
    bool fits = false;
    switch (column->type->kind) {
    case HL_VOID:
        break;
    case HL_BOOLEAN:
        fits = to_boolean(value, column, row);
        break;
    case HL_TINYINT:
    case HL_SMALLINT:
    case HL_INT:
    case HL_BIGINT:
        fits = to_integer(value, column, row);
        break;
    case HL_FLOAT:
    case HL_DOUBLE:
        fits = to_double(value, column, row);
        break;
    case HL_DECIMAL:
        fits = to_decimal(call, value, column, row);
        break;
    case HL_STRING:
        fits = to_string(call, value, column, row);
        break;
    case HL_VARCHAR:
    case HL_CHAR:
    case HL_INTERVAL_MONTHS:
        fits = to_text(call, value, column, row);
        break;
    case HL_BINARY:
        fits = to_binary(call, value, column, row);
        break;
    case HL_DATE:
    case HL_TIMESTAMP:
    case HL_TIMESTAMP_LOCAL:
    case HL_INTERVAL_TIME:
        fits = to_time(value, column, row);
        break;
    case HL_ARRAY:
    case HL_MAP:
        return to_list(call, value, column, row);
    case HL_STRUCT:
        return to_struct(call, value, column, row);
    case HL_UNION:
        return to_union(call, value, column, row);
    }
    return fits || refuse(call, value, column);
}
