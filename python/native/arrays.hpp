// Arrays on their way between libulpgate and Python. These need the interpreter's lock.
#pragma once

#include <Python.h>

#include <cstdint>

#include "api/ulpgate.h"

namespace ulpgate::python {

PyObject* tuple_of(const std::int64_t* values, int count);

// Takes the input over. Returns (memory, address, length, type, shape, strides), where `memory` keeps it
// alive, and `length` reaches from its first element to its last; or null, with an exception.
PyObject* wrap_input(const ulpgate_array& input);

// to_dlpack(memory, type_code, device_type): a flat array in a DLPack capsule, which keeps the memory alive
// too.
PyObject* to_dlpack(PyObject* module, PyObject* arguments);

// Takes over the flat array in a DLPack capsule, whose elements must be as many and as wide as those of
// `output`. If it returns false, there is an exception.
bool take_output(PyObject* capsule, ulpgate_array& output);

}  // namespace ulpgate::python
