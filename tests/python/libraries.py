"""The array libraries, each on each device. A test is skipped for one that this machine lacks."""

import importlib
from dataclasses import dataclass
from types import ModuleType

import numpy
import pytest

import ulpgate

NAMES = ["numpy-cpu", "torch-cpu", "jax-cpu", "torch-cuda", "jax-cuda", "cupy-cuda"]
PLANTED = float.fromhex("0x1.6a3b7ep+0")  # an input of every sweep


@dataclass
class Library:
    name: str
    xp: ModuleType
    device: str

    def measure(self, function, truth, dtype, **keywords):
        return ulpgate.measure(function, truth, dtype, xp=self.xp, device=self.device, **keywords)

    def assert_accurate(self, function, truth, dtype, **keywords):
        return ulpgate.assert_accurate(function, truth, dtype, xp=self.xp, device=self.device, **keywords)

    def sweep(self, function, truth):
        """In f32, with enough inputs that the screen reads some results while later calls are made."""
        interval, inputs = ((1, 1.5), 2**22 + 1) if self.device == "cpu" else ((2**-8, 2**8), 2**27 + 1)
        result = self.measure(function, truth, "f32", range=interval, max_ulp=0.5)
        assert (result.inputs, result.exhaustive) == (inputs, True)
        return result

    def cast(self, array, type_name):
        if self.name == "torch":
            return array.to(getattr(self.xp, type_name))
        return array.astype(getattr(numpy, type_name, None) or getattr(pytest.importorskip("ml_dtypes"), type_name))

    def to_numpy(self, array):
        """Always a copy."""
        return numpy.array(
            array.cpu().numpy() if self.name == "torch" else array.get() if self.name == "cupy" else array
        )

    def skip_without_narrow_types(self):
        if self.name == "cupy":
            pytest.skip("CuPy has few kernels for bf16 and fp8")
        if self.name == "numpy":
            pytest.importorskip("ml_dtypes")


def _has_gpu(name, package):
    try:
        if name == "torch":
            return package.cuda.is_available()
        return bool(package.devices("cuda") if name == "jax" else package.cuda.runtime.getDeviceCount())
    except RuntimeError:
        return False


def library_named(full_name):
    name, device = full_name.split("-")
    package = pytest.importorskip(name)
    if device == "cuda" and not _has_gpu(name, package):
        pytest.skip(f"{name} has no GPU")
    return Library(name, importlib.import_module("jax.numpy") if name == "jax" else package, device)
