"""A function of an array library, as libulpgate calls it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy

from ulpgate import _native
from ulpgate._arrays.for_numpy import export_carriers
from ulpgate._arrays.library import DLPACK_DEVICES, ArrayLibrary
from ulpgate._types import BY_ABI_CODE, TYPES, NumberType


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

    def __call__(self, result_code: int, *inputs: tuple[object, int, int, int]) -> object:
        __tracebackhide__ = True
        self.was_called = True
        output = self.function(*[self._argument(*each) for each in inputs])
        self.has_returned = True
        kind = BY_ABI_CODE[result_code]
        self._check(output, kind, inputs[0][2])
        if self.platform is None:
            return export_carriers(self.library.to_host(output, kind))
        return self.library.export(output, kind)

    def _argument(self, memory: object, address: int, length: int, code: int) -> Any:
        kind = BY_ABI_CODE[code]
        lent = LentArray(memory, address, length, kind, kind.dlpack_code, DLPACK_DEVICES[self.platform or "host"])
        if self.platform is None:
            return self.library.from_host(numpy.asarray(lent), kind)
        return self.library.adopt(lent, kind)

    def _check(self, output: Any, kind: NumberType, length: int) -> None:
        __tracebackhide__ = True
        library = self.library
        if output is None:
            raise TypeError("the function returned None; one that works in place must return its argument")
        if not library.is_array(output):
            given = f"{type(output).__module__}.{type(output).__qualname__}"
            raise TypeError(f"the function returned a {given}, and must return a plain array of {library.name}")
        if (name := library.type_name(output)) != kind.library_name:
            advice = [
                f"; if that is meant, give result={each.name!r}" for each in TYPES.values() if each.library_name == name
            ]
            raise TypeError(
                f"the function's result has the type {name}, and must have {kind.library_name}{''.join(advice)}"
            )
        if tuple(output.shape) != (length,):
            raise ValueError(
                f"the function's result has the shape {tuple(output.shape)}, "
                f"and must have that of its input, {(length,)}"
            )
        if (device := library.device_of(output)) != library.device:
            raise ValueError(
                f"the function's result is on the device {device}, and must be on that of its input, {library.device}"
            )
