"""PyTorch's eager functions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import special
from torch.nn import attention, functional

from ulpgate._arrays import library_for
from ulpgate._arrays.library import ArrayLibrary
from ulpgate._frameworks import ACTIVATIONS, ATTENTION_BACKENDS, FP8_MATMULS, REAL_TYPES, Framework, Functions

_SAME_NAME = (
    "add sub mul div sqrt rsqrt hypot pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh "
    "cosh tanh asinh acosh atanh floor ceil trunc sigmoid erf erfc erfinv lgamma digamma"
)
FUNCTIONS: Functions = {name: getattr(torch, name) for name in _SAME_NAME.split()} | {
    "rcp": torch.reciprocal,
    "rint": torch.round,
    "silu": functional.silu,
    "gelu": functional.gelu,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
    "softplus": functional.softplus,
    "erfcx": special.erfcx,
    "normcdf": special.ndtr,
    "ndtri": special.ndtri,
    "bessel_i0": special.i0,
    "bessel_i1": special.i1,
    "bessel_i0e": special.i0e,
    "bessel_i1e": special.i1e,
    "j0": special.bessel_j0,
    "j1": special.bessel_j1,
    "y0": special.bessel_y0,
    "y1": special.bessel_y1,
    "sum": partial(torch.sum, dim=-1),
    "mean": partial(torch.mean, dim=-1),
    "max": partial(torch.amax, dim=-1),
    "cumsum": partial(torch.cumsum, dim=-1),
    "logsumexp": partial(torch.logsumexp, dim=-1),
    "softmax": partial(torch.softmax, dim=-1),
    "log_softmax": partial(torch.log_softmax, dim=-1),
    "layer_norm": lambda x, weight, bias: functional.layer_norm(x, weight.shape, weight, bias, 1e-5),
    "rms_norm": lambda x, weight: functional.rms_norm(x, weight.shape, weight, 1e-5),
    "matmul": torch.matmul,
    "attention": functional.scaled_dot_product_attention,
    "attention/causal": partial(functional.scaled_dot_product_attention, is_causal=True),
}


def gradient_of(function: Callable[..., Any]) -> Callable[..., Any]:
    def gradient(x: torch.Tensor) -> torch.Tensor:
        y = function(x.requires_grad_())
        return torch.autograd.grad(y, x, torch.ones_like(y))[0]

    return gradient


def with_gradients(functions: Functions) -> Functions:
    return functions | {f"{name}_gradient": gradient_of(functions[name]) for name in ACTIVATIONS}


def _attention_by(backend: Any, can_use: Callable[[Any], bool], *qkv: torch.Tensor, causal: bool) -> Any:
    if not can_use(torch.backends.cuda.SDPAParams(*qkv, None, 0.0, causal, False)):
        raise NotImplementedError("PyTorch does not offer this backend for this GPU, type and shape")
    with attention.sdpa_kernel(backend):
        return functional.scaled_dot_product_attention(*qkv, is_causal=causal)


def _attention_backends(type_name: str) -> Functions:
    cuda, backends = torch.backends.cuda, attention.SDPBackend
    return {
        f"attention{'/causal' if causal else ''}/{name}": partial(_attention_by, backend, can_use, causal=causal)
        for name, backend, can_use in (
            ("math", backends.MATH, lambda _: True),
            ("efficient", backends.EFFICIENT_ATTENTION, cuda.can_use_efficient_attention),
            ("flash", backends.FLASH_ATTENTION, cuda.can_use_flash_attention),
            ("cudnn", backends.CUDNN_ATTENTION, cuda.can_use_cudnn_attention),
        )
        if type_name in ATTENTION_BACKENDS[name]
        for causal in (False, True)
    }


def _fp8_matmul(a: torch.Tensor, b: torch.Tensor, *scales: torch.Tensor, result: str, fast: bool) -> Any:
    if torch.version.hip or torch.cuda.get_device_capability() < (8, 9):
        raise NotImplementedError("it needs an NVIDIA GPU that multiplies fp8")
    scales = scales or (torch.ones((1, 1), device=a.device),) * 2
    # It takes b only column by column.
    by_columns = b.t().contiguous().t()
    return torch._scaled_mm(a, by_columns, *scales, out_dtype=getattr(torch, result), use_fast_accum=fast)


def _gpu_functions_for(type_name: str) -> Functions:
    if type_name in FP8_MATMULS:
        return {
            name + ("/fast" if fast else ""): partial(_fp8_matmul, result=result, fast=fast)
            for name, result in FP8_MATMULS[type_name].items()
            for fast in (False, True)
        }
    return with_gradients(FUNCTIONS) | _attention_backends(type_name)


def torch_library(device: str | None) -> ArrayLibrary:
    return library_for(torch, device or ("gpu" if torch.cuda.is_available() else "cpu"))


def load(device: str | None) -> Framework:
    library = torch_library(device)
    if library.platform == "host":
        return Framework(library, "eager", lambda _: with_gradients(FUNCTIONS))
    return Framework(library, "eager", _gpu_functions_for, (*REAL_TYPES, *FP8_MATMULS))
