#include "python/module.h"

static PyObject *split_script(PyObject *, PyObject *arguments) {
    HlString script;
    Py_ssize_t length = 0;
    if (!PyArg_ParseTuple(arguments, "y#", &script.data, &length)) {
        return NULL;
    }
    script.length = (size_t)length;
    PyObject *spans = PyList_New(0);
    HlString statement;
    for (size_t position = 0; spans && hl_script_next(script, &position, &statement);) {
        Py_ssize_t start = statement.data - script.data;
        PyObject *span = Py_BuildValue("(nnO)", start, start + (Py_ssize_t)statement.length,
                                       position < script.length ? Py_True : Py_False);
        if (!span || PyList_Append(spans, span) < 0) {
            Py_CLEAR(spans);
        }
        Py_XDECREF(span);
    }
    return spans;
}

static PyMethodDef functions[] = {
    {"split_script", split_script, METH_VARARGS, NULL},
    {0},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "hivelite._engine",
                                        .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__engine(void);

PyMODINIT_FUNC PyInit__engine(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &hl_connection_type) < 0 ||
                   PyModule_AddType(module, &hl_statement_type) < 0)) {
        Py_CLEAR(module);
    }
    return module;
}
