"""Triton's functions: those of triton.language, and for the rest those of its libdevice.

It has no activations but sigmoid, so the others are spelled as its users spell them. Its functions take no 16-bit
types, so those are computed in f32.
"""

from collections.abc import Callable
from typing import Any

import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice

from ulpgate._arrays.library import plain_version
from ulpgate._frameworks import Framework, Functions
from ulpgate._frameworks.of_torch import torch_library

_BLOCK = 1024


@triton.jit
def _kernel(
    xs: tl.tensor,
    ys: tl.tensor,
    results: tl.tensor,
    length: tl.tensor,
    apply: tl.constexpr,
    arity: tl.constexpr,
    block: tl.constexpr,
) -> None:
    places = tl.program_id(0) * block + tl.arange(0, block)
    inside = places < length
    x = tl.load(xs + places, mask=inside)
    y = tl.load(ys + places, mask=inside)
    if x.dtype != tl.float64:
        x = x.to(tl.float32)
        y = y.to(tl.float32)
    if arity == 1:
        tl.store(results + places, apply(x), mask=inside)
    else:
        tl.store(results + places, apply(x, y), mask=inside)


@triton.jit
def _add(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return x + y


@triton.jit
def _sub(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return x - y


@triton.jit
def _mul(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return x * y


@triton.jit
def _div(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return x / y


@triton.jit
def _rcp(x: tl.tensor) -> tl.tensor:
    return 1 / x


@triton.jit
def _silu(x: tl.tensor) -> tl.tensor:
    return x * tl.sigmoid(x)


@triton.jit
def _gelu(x: tl.tensor) -> tl.tensor:
    return 0.5 * x * (1 + tl.erf(x * 0.7071067811865476))


@triton.jit
def _gelu_tanh(x: tl.tensor) -> tl.tensor:
    return 0.5 * x * (1 + libdevice.tanh(0.7978845608028654 * (x + 0.044715 * x * x * x)))


@triton.jit
def _softplus(x: tl.tensor) -> tl.tensor:
    return tl.where(x > 20, x, libdevice.log1p(tl.exp(x)))


_OF_THE_LANGUAGE = "sqrt rsqrt exp exp2 log log2 sin cos floor ceil erf sigmoid"
_OF_LIBDEVICE = (
    "hypot pow expm1 log10 log1p tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh trunc rint erfc erfinv "
    "erfcx normcdf lgamma j0 j1 y0 y1"
)
_LIBDEVICE_NAMES = {name: name for name in _OF_LIBDEVICE.split()} | {
    "ndtri": "normcdfinv",
    "bessel_i0": "cyl_bessel_i0",
    "bessel_i1": "cyl_bessel_i1",
}
_SPELLED_OUT = {
    "add": _add,
    "sub": _sub,
    "mul": _mul,
    "div": _div,
    "rcp": _rcp,
    "silu": _silu,
    "gelu": _gelu,
    "gelu_tanh": _gelu_tanh,
    "softplus": _softplus,
}


def _launcher(apply: Any) -> Callable[..., Any]:
    def launch(*arguments: torch.Tensor) -> torch.Tensor:
        results = torch.empty_like(arguments[0])
        length = len(results)
        _kernel[(triton.cdiv(length, _BLOCK),)](
            arguments[0], arguments[-1], results, length, apply, len(arguments), _BLOCK
        )
        return results

    return launch


def load(device: str | None) -> Framework:
    library = torch_library(device)
    if library.platform == "host":
        raise RuntimeError("Triton needs a GPU")
    # PyTorch only holds the arrays.
    del library.facts["library.torch"]
    library.facts["library.triton"] = plain_version(triton)
    vendors = getattr(tl.extra, library.platform or "").libdevice
    applied = {name: getattr(tl, name) for name in _OF_THE_LANGUAGE.split()} | _SPELLED_OUT
    applied |= {name: getattr(vendors, own) for name, own in _LIBDEVICE_NAMES.items() if hasattr(vendors, own)}
    functions: Functions = {name: _launcher(apply) for name, apply in applied.items()}
    return Framework(library, "triton", lambda _: functions)
