#include "python/native/arrays.hpp"

#include <dlpack/dlpack.h>

#include <memory>

namespace ulpgate::python {
namespace {

constexpr const char* memory_name = "ulpgate.memory";
constexpr const char* fresh_tensor = "dltensor";
constexpr const char* taken_tensor = "used_dltensor";

// A library may drop a tensor on any thread and without the interpreter's lock, so this counts references
// itself, and holds no object of Python's.
using SharedInput = std::shared_ptr<ulpgate_array>;

struct ExportedTensor {
  DLManagedTensor tensor;
  SharedInput input;
  std::int64_t length;
};

// From its first element to its last, gaps included.
std::int64_t span_of(const ulpgate_view& view) {
  std::int64_t last = 0;
  for (int axis = 0; axis < view.rank; ++axis) last += (view.shape[axis] - 1) * view.strides[axis];
  return last + 1;
}

std::uint8_t bits_of(ulpgate_type type) {
  if (type >= ULPGATE_E4M3 && type <= ULPGATE_E8M0) return 8;
  if (type == ULPGATE_F16 || type == ULPGATE_BF16) return 16;
  return type == ULPGATE_F64 || type == ULPGATE_I64 ? 64 : 32;
}

void delete_tensor(DLManagedTensor* tensor) {
  if (tensor->deleter != nullptr) tensor->deleter(tensor);
}

// libulpgate calls this on the thread that called it, which has let go of the interpreter's lock.
void release_output(void* owner) {
  const PyGILState_STATE state = PyGILState_Ensure();
  delete_tensor(static_cast<DLManagedTensor*>(owner));
  PyGILState_Release(state);
}

}  // namespace

PyObject* tuple_of(const std::int64_t* values, int count) {
  PyObject* tuple = PyTuple_New(count);
  for (int i = 0; tuple != nullptr && i < count; ++i)
    PyTuple_SetItem(tuple, i, PyLong_FromLongLong(values[i]));
  return tuple;
}

PyObject* wrap_input(const ulpgate_array& input) {
  auto* shared = new SharedInput(new ulpgate_array(input), [](const ulpgate_array* array) {
    array->release(array->owner);
    delete array;
  });
  PyObject* memory = PyCapsule_New(shared, memory_name, [](PyObject* capsule) {
    delete static_cast<SharedInput*>(PyCapsule_GetPointer(capsule, memory_name));
  });
  if (memory != nullptr) {
    const ulpgate_view& view = input.view;
    return Py_BuildValue("NNLiNN", memory, PyLong_FromVoidPtr(view.data),
                         static_cast<long long>(span_of(view)), view.type, tuple_of(view.shape, view.rank),
                         tuple_of(view.strides, view.rank));
  }
  delete shared;
  return nullptr;
}

PyObject* to_dlpack(PyObject* /*module*/, PyObject* arguments) {
  PyObject* memory = nullptr;
  unsigned char type_code = 0;
  int device_type = 0;
  if (PyArg_ParseTuple(arguments, "Obi", &memory, &type_code, &device_type) == 0) return nullptr;
  const auto* input = static_cast<SharedInput*>(PyCapsule_GetPointer(memory, memory_name));
  if (input == nullptr) return nullptr;

  const ulpgate_view& view = (*input)->view;
  auto* exported = new ExportedTensor{{}, *input, span_of(view)};
  DLTensor& tensor = exported->tensor.dl_tensor;
  tensor.data = view.data;
  tensor.device = {static_cast<DLDeviceType>(device_type), 0};
  tensor.ndim = 1;
  tensor.dtype = {type_code, bits_of(view.type), 1};
  static std::int64_t unit_stride = 1;
  tensor.shape = &exported->length;
  tensor.strides = &unit_stride;
  exported->tensor.manager_ctx = exported;
  exported->tensor.deleter = [](DLManagedTensor* self) {
    delete static_cast<ExportedTensor*>(self->manager_ctx);
  };
  PyObject* capsule = PyCapsule_New(&exported->tensor, fresh_tensor, [](PyObject* self) {
    // Whoever takes the tensor renames the capsule, and deletes the tensor themselves.
    if (PyCapsule_IsValid(self, fresh_tensor) != 0)
      delete_tensor(static_cast<DLManagedTensor*>(PyCapsule_GetPointer(self, fresh_tensor)));
  });
  if (capsule == nullptr) delete exported;
  return capsule;
}

bool take_output(PyObject* capsule, ulpgate_array& output) {
  auto* managed = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, fresh_tensor));
  if (managed == nullptr) return false;
  const DLTensor& tensor = managed->dl_tensor;
  if (tensor.ndim != 1 || tensor.dtype.lanes != 1 || tensor.dtype.bits != bits_of(output.view.type) ||
      tensor.shape[0] != span_of(output.view) ||
      (tensor.strides != nullptr && tensor.strides[0] != 1 && tensor.shape[0] > 1)) {
    PyErr_SetString(PyExc_TypeError,
                    "the function's result has another type or shape in DLPack than it says");
    return false;
  }
  if (PyCapsule_SetName(capsule, taken_tensor) != 0) return false;
  output.view.data = tensor.data == nullptr ? nullptr : static_cast<char*>(tensor.data) + tensor.byte_offset;
  output.owner = managed;
  output.release = release_output;
  return true;
}

}  // namespace ulpgate::python
