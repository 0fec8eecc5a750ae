"""JAX's arrays."""

from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any

import jax
import numpy

from ulpgate._arrays.library import DLPACK_DEVICES, ArrayLibrary
from ulpgate._types import NumberType

_DLPACK_BFLOAT = 4


def _from_bytes(encodings: Any, kind: NumberType) -> Any:
    # JAX cannot compute with fp6, so that stays as its encodings. A view as fp4 would find two in each byte.
    if kind.name in ("e2m3", "e3m2"):
        return encodings
    return (encodings.astype(jax.numpy.uint4) if kind.name == "e2m1" else encodings).view(kind.library_name)


def _as_bytes(array: Any) -> Any:
    return array.view(jax.numpy.uint4).astype("uint8") if array.dtype == "float4_e2m1fn" else array.view("uint8")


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
        return array if kind.is_standard else _from_bytes(array, kind).block_until_ready()

    def export(self, array: Any, kind: NumberType) -> object:
        # Its kernels may not even have been launched yet.
        return (_as_bytes(array) if kind.is_narrow else array).block_until_ready().__dlpack__()

    def from_host(self, carriers: Any, kind: NumberType) -> Any:
        if kind.is_narrow:
            return _from_bytes(jax.device_put(carriers, self.device), kind)
        return jax.device_put(carriers.view(jax.numpy.dtype(kind.library_name)), self.device)

    def to_host(self, array: Any, kind: NumberType) -> Any:
        return numpy.asarray(array).view(kind.carrier_name)
