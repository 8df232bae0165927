#include "python/module.h"

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "hivelite._engine",
                                        .m_size = -1};

PyMODINIT_FUNC PyInit__engine(void);

PyMODINIT_FUNC PyInit__engine(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &hl_connection_type) < 0 ||
                   PyModule_AddType(module, &hl_result_type_object) < 0)) {
        Py_CLEAR(module);
    }
    return module;
}
