"""JAX's arrays."""

from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any

import jax
import numpy

from ulpgate._arrays.library import DLPACK_DEVICES, ArrayLibrary
from ulpgate._types import NumberType

_DLPACK_BFLOAT = 4


class Library(ArrayLibrary):
    array_type = jax.Array
    compiles_for_each_shape = True

    def __init__(self, xp: ModuleType, device: Any) -> None:
        super().__init__(jax)
        if isinstance(device, str):
            backend, _, number = device.partition(":")
            device = jax.local_devices(backend=backend)[int(number or 0)]
        self.device = device
        self.platform = None
        if device.platform == "cpu" and device.id == 0:
            self.platform = "host"
        elif device.platform == "gpu" and device.local_hardware_id == 0:
            device_type = jax.device_put(numpy.zeros(1, "float32"), device).__dlpack_device__()[0]
            self.platform = "cuda" if device_type == DLPACK_DEVICES["cuda"] else "hip"

    def settings_for(self, types: list[NumberType]) -> AbstractContextManager[object]:
        # Without this, JAX would round an f64 array to f32 as it takes it.
        if any(each.name == "f64" for each in types):
            enabled: AbstractContextManager[object] = jax.enable_x64(True)
            return enabled
        return nullcontext()

    def device_of(self, array: Any) -> Any:
        devices = array.devices()
        return next(iter(devices)) if len(devices) == 1 else devices

    def adopt(self, lent: Any, kind: NumberType) -> Any:
        if kind.name == "bf16":
            # A view would be a computation of JAX's, which may change a NaN.
            return jax.dlpack.from_dlpack(lent.with_type_code(_DLPACK_BFLOAT))
        array = jax.dlpack.from_dlpack(lent)
        return array if kind.is_standard else array.view(kind.library_name).block_until_ready()

    def export(self, array: Any, kind: NumberType) -> object:
        # Its kernels may not even have been launched yet.
        return (array.view(kind.carrier_name) if kind.size == 1 else array).block_until_ready().__dlpack__()

    def from_host(self, carriers: Any, kind: NumberType) -> Any:
        return jax.device_put(carriers.view(jax.numpy.dtype(kind.library_name)), self.device)

    def to_host(self, array: Any, kind: NumberType) -> Any:
        return numpy.asarray(array).view(kind.carrier_name)
