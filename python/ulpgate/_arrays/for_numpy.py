"""NumPy's arrays, with bf16 and fp8 from ml_dtypes."""

import importlib
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any

import numpy

from ulpgate._arrays.library import ArrayLibrary, Shape
from ulpgate._types import NumberType


def numpy_type(kind: NumberType) -> Any:
    if kind.is_standard:
        return numpy.dtype(kind.library_name)
    try:
        return numpy.dtype(getattr(importlib.import_module("ml_dtypes"), kind.library_name))
    except ModuleNotFoundError:
        raise ValueError(f"this library has {kind.name} only with the package ml_dtypes") from None


def export_carriers(carriers: Any) -> object:
    # DLPack takes an array only if it may be written.
    return numpy.require(carriers, requirements=["C", "A", "W"]).__dlpack__()


class Library(ArrayLibrary):
    array_type = numpy.ndarray
    device = "cpu"
    platform = "host"
    has_strides = True

    def __init__(self, xp: ModuleType, device: Any) -> None:
        super().__init__(numpy)
        if str(device) != "cpu":
            raise ValueError(f"NumPy has no device {str(device)!r}; give the function's library too, as in xp=torch")

    def settings_for(self, types: list[NumberType]) -> AbstractContextManager[object]:
        # The inputs are meant to overflow, and a warning about that may be set to raise.
        return numpy.errstate(all="ignore")

    def is_array(self, value: object) -> bool:
        # What lies under a mask is not the function's result.
        return isinstance(value, numpy.ndarray) and not hasattr(value, "mask")

    def type_name(self, array: Any) -> str:
        return str(array.dtype)

    def device_of(self, array: Any) -> Any:
        return "cpu"

    def shaped(self, flat: Any, shape: Shape, strides: Shape) -> Any:
        carriers = flat.view(f"u{flat.itemsize}")
        return numpy.ndarray(shape, flat.dtype, carriers, strides=[each * flat.itemsize for each in strides])

    def flattened(self, array: Any) -> Any:
        return numpy.asarray(array).reshape(-1)

    def adopt(self, lent: Any, kind: NumberType) -> Any:
        # Through DLPack, NumPy would not let the function write it.
        return self.from_host(numpy.asarray(lent), kind)

    def export(self, array: Any, kind: NumberType) -> object:
        return export_carriers(self.to_host(array, kind))

    def from_host(self, carriers: Any, kind: NumberType) -> Any:
        return carriers.view(numpy_type(kind))

    def to_host(self, array: Any, kind: NumberType) -> Any:
        return numpy.asarray(array).view(kind.carrier_name)
