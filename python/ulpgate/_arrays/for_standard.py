"""The arrays of any other library that follows the array API standard. They are copied through the host."""

from types import ModuleType
from typing import Any

import numpy

from ulpgate._arrays.for_numpy import export_carriers, numpy_type
from ulpgate._arrays.library import ArrayLibrary
from ulpgate._types import NumberType


class Library(ArrayLibrary):
    platform = None

    def __init__(self, xp: ModuleType, device: Any) -> None:
        super().__init__(xp)
        self.xp = xp
        # The standard has no names for devices, so the default of "cpu" stands for the library's own.
        first = xp.asarray(numpy.zeros(1, "float32"), device=None if device == "cpu" else device)
        self.array_type = type(first)
        self.device = first.device

    def adopt(self, lent: Any, kind: NumberType) -> Any:
        return self.from_host(numpy.asarray(lent), kind)

    def export(self, array: Any, kind: NumberType) -> object:
        return export_carriers(self.to_host(array, kind))

    def from_host(self, carriers: Any, kind: NumberType) -> Any:
        return self.xp.asarray(carriers.view(numpy_type(kind)), device=self.device)

    def to_host(self, array: Any, kind: NumberType) -> Any:
        return numpy.from_dlpack(array, device="cpu").view(kind.carrier_name)
