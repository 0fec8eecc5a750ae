"""Times ulpgate.measure on tensor operations. docs/speed.md has the method and the figures.

PYTHONPATH=build/python python benchmarks/python_operations.py [host|cuda] [quick|full]
"""

import resource
import sys
import time
from collections.abc import Callable
from typing import Any, Literal

import ulpgate

Kernels = dict[str, Callable[..., Any]]


def numpy_kernels() -> Kernels:
    import numpy

    def softmax(x: Any) -> Any:
        powers = numpy.exp(x - x.max(-1, keepdims=True))
        return powers / powers.sum(-1, keepdims=True)

    def layer_norm(x: Any, weight: Any, bias: Any) -> Any:
        return (x - x.mean(-1, keepdims=True)) / numpy.sqrt(x.var(-1, keepdims=True) + 1e-5) * weight + bias

    return {
        "sum": lambda x: x.sum(-1),
        "softmax": softmax,
        "layer_norm": layer_norm,
        "matmul": numpy.matmul,
        "attention": lambda q, k, v: softmax(q @ k.swapaxes(-1, -2) * q.shape[-1] ** -0.5) @ v,
    }


def torch_kernels() -> Kernels:
    import torch
    from torch.nn import attention, functional

    # PyTorch would choose cuDNN, which takes a quarter of a second to plan each new shape.
    def flash_attention(q: Any, k: Any, v: Any) -> Any:
        with attention.sdpa_kernel(attention.SDPBackend.FLASH_ATTENTION):
            return functional.scaled_dot_product_attention(q, k, v)

    return {
        "sum": lambda x: x.sum(-1),
        "softmax": lambda x: torch.softmax(x, -1),
        "layer_norm": lambda x, weight, bias: functional.layer_norm(x, weight.shape, weight, bias),
        "matmul": torch.matmul,
        "attention": flash_attention,
    }


def time_one(kernel: Callable[..., Any], truth: str, dtype: str, wait: Callable[[], None], **keywords: Any) -> None:
    """The baseline is the time in the kernel's own calls, which any test on these data would spend."""
    in_kernel = 0.0

    def timed(*arrays: Any) -> Any:
        nonlocal in_kernel
        start = time.perf_counter()
        output = kernel(*arrays)
        wait()
        in_kernel += time.perf_counter() - start
        return output

    start = time.perf_counter()
    result = ulpgate.measure(timed, truth, dtype, **keywords)
    print(
        f"{truth:<11} {dtype:<4} {time.perf_counter() - start:6.1f} s, {in_kernel:5.1f} s in the kernel: "
        f"{result.status}, {result.tensor['shapes']} shapes, {result.inputs} outputs {result.reason}",
        flush=True,
    )


def main(platform: str, effort: Literal["quick", "full"]) -> None:
    if platform == "host":
        for truth, kernel in numpy_kernels().items():
            for dtype in ("f32", "f64") if effort == "quick" else ("f32",):
                time_one(kernel, truth, dtype, lambda: None, effort=effort)
    else:
        import torch

        for truth, kernel in torch_kernels().items():
            time_one(kernel, truth, "bf16", torch.cuda.synchronize, effort=effort, xp=torch, device="cuda")
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB of host memory")


if __name__ == "__main__":
    main("cuda" if "cuda" in sys.argv else "host", "full" if "full" in sys.argv else "quick")
