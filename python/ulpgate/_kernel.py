"""A function of an array library, as libulpgate calls it."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy

from ulpgate import _native
from ulpgate._arrays.for_numpy import export_carriers
from ulpgate._arrays.library import DLPACK_DEVICES, ArrayLibrary, Shape
from ulpgate._types import BY_ABI_CODE, TYPES, NumberType

_OUT_OF_MEMORY = 2


def _is_lack_of_memory(error: Exception) -> bool:
    """Each library has an exception of its own for it, and JAX only a message."""
    return "MemoryError" in type(error).__name__ or "RESOURCE_EXHAUSTED" in str(error)


@dataclass(frozen=True)
class LentArray:
    """ulpgate's memory, which stays as it is for as long as any array is made of it."""

    memory: object
    address: int
    length: int
    kind: NumberType
    type_code: int
    device_type: int

    def with_type_code(self, type_code: int) -> "LentArray":
        return replace(self, type_code=type_code)

    def __dlpack__(self, **_: object) -> object:
        # The elements are complete, so no stream has to wait for them.
        return _native.to_dlpack(self.memory, self.type_code, self.device_type)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device_type, 0

    @property
    def __array_interface__(self) -> dict[str, object]:
        if self.device_type != DLPACK_DEVICES["host"]:
            raise AttributeError("the memory is not the host's")
        typestr = numpy.dtype(self.kind.carrier_name).str
        return {"version": 3, "shape": (self.length,), "typestr": typestr, "data": (self.address, False)}


class Kernel:
    """With no platform, the arrays are copied between the library's device and the host."""

    def __init__(self, function: Callable[..., Any], library: ArrayLibrary, platform: str | None) -> None:
        self.function = function
        self.library = library
        self.platform = platform
        self.was_called = False
        self.has_returned = False

    def __call__(self, result: tuple[int, Shape], *inputs: tuple[object, int, int, int, Shape, Shape]) -> object:
        __tracebackhide__ = True
        self.was_called = True
        arguments = [self._argument(*each) for each in inputs]
        is_operation = len(inputs[0][4]) > 1
        try:
            output = self.function(*arguments)
        except Exception as error:
            if inputs[0][2] >= 1 << 32 and _is_lack_of_memory(error):
                return _OUT_OF_MEMORY, "the function ran out of memory"
            if is_operation and sys.version_info >= (3, 11):
                given = ", and ".join(f"the shape {each[4]} with the strides {each[5]}" for each in inputs)
                error.add_note(f"ulpgate gave it {given}. shapes= and layouts= confine it to those that it supports.")
            raise
        self.has_returned = True
        kind = BY_ABI_CODE[result[0]]
        self._check(output, kind, result[1], is_operation)
        if len(output.shape) > 1:
            output = self.library.flattened(output)
        if self.platform is None:
            return export_carriers(self.library.to_host(output, kind))
        return self.library.export(output, kind)

    def _argument(self, memory: object, address: int, length: int, code: int, shape: Shape, strides: Shape) -> Any:
        kind = BY_ABI_CODE[code]
        lent = LentArray(memory, address, length, kind, kind.dlpack_code, DLPACK_DEVICES[self.platform or "host"])
        if self.platform is None:
            flat = self.library.from_host(numpy.asarray(lent), kind)
        else:
            flat = self.library.adopt(lent, kind)
        return flat if len(shape) == 1 else self.library.shaped(flat, shape, strides)

    def _check(self, output: Any, kind: NumberType, shape: Shape, is_operation: bool) -> None:
        __tracebackhide__ = True
        library = self.library
        if output is None:
            raise TypeError("the function returned None; one that works in place must return its argument")
        if not library.is_array(output):
            given = f"{type(output).__module__}.{type(output).__qualname__}"
            raise TypeError(f"the function returned a {given}, and must return a plain array of {library.name}")
        name = library.type_name(output)
        if name != kind.library_name and not (kind.is_narrow and name == kind.carrier_name):
            advice = [
                f"; if that is meant, give result={each.name!r}" for each in TYPES.values() if each.library_name == name
            ]
            raise TypeError(
                f"the function's result has the type {name}, and must have {kind.library_name}{''.join(advice)}"
            )
        # A reduction may keep its axis.
        if tuple(output.shape) not in ((shape, (*shape, 1)) if is_operation and len(shape) == 1 else (shape,)):
            raise ValueError(
                f"the function's result has the shape {tuple(output.shape)}, "
                f"and must have {shape if is_operation else f'that of its input, {shape}'}"
            )
        if (device := library.device_of(output)) != library.device:
            raise ValueError(
                f"the function's result is on the device {device}, and must be on that of its input, {library.device}"
            )
