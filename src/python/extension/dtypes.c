#include "dtypes.h"

int dtype_of_type_number[NPY_NTYPES_LEGACY];
PyArray_Descr *descr_of_dtype[JIBE_DTYPE_COUNT];

static bool find_descr(jibe_dtype dtype) {
    PyObject *name = PyUnicode_FromString(jibe_dtype_name(dtype));
    bool found = name && PyArray_DescrConverter(name, &descr_of_dtype[dtype]);
    Py_XDECREF(name);
    return found;
}

bool add_dtypes(PyObject *core) {
    for (int dtype = 0; dtype < JIBE_DTYPE_COUNT; dtype++) {
        if (!find_descr((jibe_dtype)dtype)) {
            return false;
        }
    }
    /* Several numbers can stand for one type, such as `long` and `long long`. */
    for (int number = 0; number < NPY_NTYPES_LEGACY; number++) {
        dtype_of_type_number[number] = NO_DTYPE;
        for (int dtype = 0; dtype < JIBE_DTYPE_COUNT; dtype++) {
            if (PyArray_EquivTypenums(number, descr_of_dtype[dtype]->type_num)) {
                dtype_of_type_number[number] = dtype;
            }
        }
    }
    PyObject *dtypes = PyTuple_New(JIBE_DTYPE_COUNT);
    for (int dtype = 0; dtypes && dtype < JIBE_DTYPE_COUNT; dtype++) {
        PyTuple_SET_ITEM(dtypes, dtype, Py_NewRef(descr_of_dtype[dtype]));
    }
    bool added = PyModule_AddObjectRef(core, "DTYPES", dtypes) == 0;
    Py_XDECREF(dtypes);
    return added;
}
