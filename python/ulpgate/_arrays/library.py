"""What ulpgate must be able to do with the arrays of one library, on one device."""

import platform
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any

from ulpgate._types import NumberType, name_in_library

DLPACK_DEVICES = {"host": 1, "cuda": 2, "hip": 10}

Shape = tuple[int, ...]


def plain_version(module: ModuleType) -> str:
    """Without the name of the build, as in 2.11.0+cu130."""
    return str(getattr(module, "__version__", "unknown")).partition("+")[0]


class ArrayLibrary(ABC):
    array_type: Any
    device: Any
    # The platform whose screen can read the device's memory. With none, arrays are copied through the host.
    platform: str | None
    has_strides = False
    compiles_for_each_shape = False

    def __init__(self, package: ModuleType) -> None:
        self.name = package.__name__
        self.facts = {
            "compiler": "python",
            "tool.python": platform.python_version(),
            f"library.{self.name}": plain_version(package),
        }

    def settings_for(self, types: list[NumberType]) -> AbstractContextManager[object]:
        """What must hold while a function of those types is measured."""
        return nullcontext()

    def is_array(self, value: object) -> bool:
        return isinstance(value, self.array_type)

    def type_name(self, array: Any) -> str:
        return name_in_library(array.dtype)

    def device_of(self, array: Any) -> Any:
        return array.device

    def shaped(self, flat: Any, shape: Shape, strides: Shape) -> Any:
        """A view of a flat array. The strides are in elements, and are C's unless the library has strides."""
        return flat.__array_namespace__().reshape(flat, shape)

    def flattened(self, array: Any) -> Any:
        return array.__array_namespace__().reshape(array, (-1,))

    @abstractmethod
    def adopt(self, lent: Any, kind: NumberType) -> Any:
        """An array on ulpgate's memory, which `lent` offers through DLPack in the type's carrier."""

    @abstractmethod
    def export(self, array: Any, kind: NumberType) -> object:
        """A DLPack capsule of the same values, side by side. They may still be in the making."""

    @abstractmethod
    def from_host(self, carriers: Any, kind: NumberType) -> Any:
        """An array on the device, from a NumPy array of the type's carrier."""

    @abstractmethod
    def to_host(self, array: Any, kind: NumberType) -> Any:
        """The reverse. It waits for all that the device is doing."""
