"""CuPy's arrays."""

from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any

import cupy

from ulpgate._arrays.for_numpy import numpy_type
from ulpgate._arrays.library import ArrayLibrary, Shape
from ulpgate._types import NumberType


class Library(ArrayLibrary):
    array_type = cupy.ndarray
    has_strides = True

    def __init__(self, xp: ModuleType, device: Any) -> None:
        super().__init__(cupy)
        if isinstance(device, str):
            # CuPy has only GPUs, so the default of "cpu" stands for the current one too.
            kind, _, number = device.partition(":")
            if kind not in ("cpu", "cuda", "gpu"):
                raise ValueError(f"CuPy has no device {device!r}")
            device = int(number) if number else None
        self.device = device if isinstance(device, cupy.cuda.Device) else cupy.cuda.Device(device)
        self.platform = None
        if self.device.id == 0:
            self.platform = "hip" if cupy.cuda.runtime.is_hip else "cuda"

    def settings_for(self, types: list[NumberType]) -> AbstractContextManager[object]:
        current: AbstractContextManager[object] = self.device
        return current

    def shaped(self, flat: Any, shape: Shape, strides: Shape) -> Any:
        return cupy.ndarray(shape, flat.dtype, flat.data, tuple(each * flat.itemsize for each in strides))

    def flattened(self, array: Any) -> Any:
        if not array.flags.c_contiguous:
            self.device.synchronize()
        return array.reshape(-1)

    def adopt(self, lent: Any, kind: NumberType) -> Any:
        return cupy.from_dlpack(lent).view(numpy_type(kind))

    def export(self, array: Any, kind: NumberType) -> object:
        if not array.flags.c_contiguous:
            self.device.synchronize()
            array = array.copy()
        return array.view(kind.carrier_name).__dlpack__(stream=-1)

    def from_host(self, carriers: Any, kind: NumberType) -> Any:
        array = cupy.asarray(carriers).view(numpy_type(kind))
        self.device.synchronize()
        return array

    def to_host(self, array: Any, kind: NumberType) -> Any:
        self.device.synchronize()
        return array.get().view(kind.carrier_name)
