/* The tables between NumPy's data types and Jibe's. */
#ifndef PYTHON_DTYPES_H
#define PYTHON_DTYPES_H

#include "core.h"

enum { NO_DTYPE = -1 };
extern int dtype_of_type_number[NPY_NTYPES_LEGACY];
extern PyArray_Descr *descr_of_dtype[JIBE_DTYPE_COUNT];

/* NO_DTYPE for a data type that kernels lack, a byte-swapped one included. */
static inline int dtype_of_descr(const PyArray_Descr *descr) {
    bool known = (unsigned)descr->type_num < NPY_NTYPES_LEGACY && PyArray_ISNBO(descr->byteorder);
    return known ? dtype_of_type_number[descr->type_num] : NO_DTYPE;
}

#endif
