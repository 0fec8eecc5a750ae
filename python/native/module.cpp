// ulpgate._native: hands Python's functions to libulpgate. ulpgate/_native.pyi says what it offers.
#include <cfenv>
#include <cstdio>
#include <vector>

#include "api/ulpgate_worker.h"
#include "python/native/arrays.hpp"

namespace ulpgate::python {
namespace {

// An exception cannot pass through the library, so the first one waits here, and stops the measurement.
class HeldException {
 public:
  bool is_set() const { return type_ != nullptr; }

  void take() {
    if (is_set()) return PyErr_Clear();
    PyErr_Fetch(&type_, &value_, &traceback_);
  }
  void raise() { PyErr_Restore(type_, value_, traceback_); }

 private:
  PyObject* type_ = nullptr;
  PyObject* value_ = nullptr;
  PyObject* traceback_ = nullptr;
};

struct PythonFunction {
  PyObject* callable;
  HeldException* exception;
};

class InterpreterLock {
 public:
  InterpreterLock() = default;
  InterpreterLock(const InterpreterLock&) = delete;
  InterpreterLock& operator=(const InterpreterLock&) = delete;
  ~InterpreterLock() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = PyGILState_Ensure();
};

// Null, with an exception, if it fails. Each input is taken over even so.
PyObject* call_with(PyObject* callable, const ulpgate_view& result, const ulpgate_array* inputs,
                    size_t count) {
  PyObject* arguments = PyTuple_New(static_cast<Py_ssize_t>(count) + 1);
  if (arguments != nullptr)
    PyTuple_SetItem(arguments, 0, Py_BuildValue("iN", result.type, tuple_of(result.shape, result.rank)));
  for (size_t i = 0; i < count; ++i) {
    if (PyErr_Occurred() != nullptr) {
      inputs[i].release(inputs[i].owner);
    } else {
      PyTuple_SetItem(arguments, static_cast<Py_ssize_t>(i) + 1, wrap_input(inputs[i]));
    }
  }
  PyObject* answer = PyErr_Occurred() == nullptr ? PyObject_CallObject(callable, arguments) : nullptr;
  Py_XDECREF(arguments);
  return answer;
}

ulpgate_status run(void* context, const ulpgate_array* inputs, size_t count, ulpgate_array* output,
                   ulpgate_message* message) {
  const auto& function = *static_cast<PythonFunction*>(context);
  const InterpreterLock lock;
  PyObject* answer = call_with(function.callable, output->view, inputs, count);
  ulpgate_status status = ULPGATE_FAULT;
  const char* why = "Python raised an exception";
  if (answer != nullptr && PyTuple_Check(answer)) {
    PyArg_ParseTuple(answer, "is", &status, &why);
  } else if (answer != nullptr && take_output(answer, *output)) {
    status = ULPGATE_OK;
  }
  std::snprintf(message->text, sizeof message->text, "%s", why);
  if (PyErr_Occurred() != nullptr) function.exception->take();
  Py_XDECREF(answer);
  return status;
}

// Python's handler for Ctrl-C runs only when it is asked to.
int should_stop(void* context) {
  HeldException& exception = *static_cast<PythonFunction*>(context)->exception;
  const InterpreterLock lock;
  if (!exception.is_set() && PyErr_CheckSignals() != 0) exception.take();
  return exception.is_set() ? 1 : 0;
}

PyObject* call_library(decltype(&ulpgate_measure_arrays) entry, const std::vector<PyObject*>& callables,
                       const char* json) {
  HeldException exception;
  std::vector<PythonFunction> contexts(callables.size());
  std::vector<ulpgate_array_function> functions(callables.size());
  for (size_t i = 0; i < callables.size(); ++i) {
    contexts[i] = {callables[i], &exception};
    functions[i] = {run, &contexts[i], should_stop};
  }
  PyThreadState* const thread = PyEval_SaveThread();
  ulpgate_result result = entry(functions.data(), json);
  PyEval_RestoreThread(thread);
  // As bytes, since a message may quote a file's name, which need not be UTF-8.
  PyObject* answer =
      exception.is_set() ? nullptr : Py_BuildValue("iyy", result.outcome, result.report, result.text);
  ulpgate_free_result(&result);
  if (exception.is_set()) exception.raise();
  return answer;
}

PyObject* measure(PyObject* /*module*/, PyObject* arguments) {
  PyObject* callable = nullptr;
  const char* options = nullptr;
  if (PyArg_ParseTuple(arguments, "Os", &callable, &options) == 0) return nullptr;
  return call_library(ulpgate_measure_arrays, {callable}, options);
}

PyObject* serve(PyObject* /*module*/, PyObject* arguments) {
  PyObject* tuple = nullptr;
  const char* backends = nullptr;
  if (PyArg_ParseTuple(arguments, "O!s", &PyTuple_Type, &tuple, &backends) == 0) return nullptr;
  std::vector<PyObject*> callables(PyTuple_Size(tuple));
  for (Py_ssize_t i = 0; PyObject * &callable : callables) callable = PyTuple_GetItem(tuple, i++);
  return call_library(ulpgate_serve, callables, backends);
}

PyObject* without_flushing(PyObject* /*module*/, PyObject* callable) {
  std::fenv_t callers;
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  PyObject* answer = PyObject_CallNoArgs(callable);
  std::fesetenv(&callers);
  return answer;
}

}  // namespace
}  // namespace ulpgate::python

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): Python looks for this name.
PyMODINIT_FUNC PyInit__native() {
  static std::vector<PyMethodDef> methods{
      {"measure", ulpgate::python::measure, METH_VARARGS, nullptr},
      {"serve", ulpgate::python::serve, METH_VARARGS, nullptr},
      {"to_dlpack", ulpgate::python::to_dlpack, METH_VARARGS, nullptr},
      {"without_flushing", ulpgate::python::without_flushing, METH_O, nullptr},
      {}};
  static PyModuleDef definition{PyModuleDef_HEAD_INIT,
                                "ulpgate._native",
                                nullptr,
                                -1,
                                methods.data(),
                                nullptr,
                                nullptr,
                                nullptr,
                                nullptr};
  return PyModule_Create(&definition);
}
