"""The functions of PyTorch, Triton and JAX, as backends.

suites/framework/cases.cpp and suites/tensor/operations.cpp list their cases.
"""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

from ulpgate._arrays.library import ArrayLibrary
from ulpgate._operations import OPERATIONS, ROWWISE

Functions = dict[str, Callable[..., Any]]

_SPECIAL = frozenset(
    "erf erfc erfinv erfcx normcdf ndtri lgamma digamma bessel_i0 bessel_i1 bessel_i0e bessel_i1e j0 j1 y0 y1".split()
)
# Each of these has a case for its gradient too.
ACTIVATIONS = ("sigmoid", "silu", "gelu", "gelu_tanh", "softplus", "tanh")
REAL_TYPES = ("f16", "bf16", "f32", "f64")
# The rest is for GPUs. The types in which each of these has a case:
ATTENTION_BACKENDS = {"math": REAL_TYPES, "efficient": REAL_TYPES[:3], "flash": REAL_TYPES[:2], "cudnn": REAL_TYPES[:2]}
# By the types of the factors, each case's name and the type of its result.
FP8_MATMULS = {
    "e4m3": {
        "matmul/to_f32": "float32",
        "matmul/to_bf16/tensor_scales": "bfloat16",
        "matmul/to_bf16/row_scales": "bfloat16",
    },
    "e5m2_e4m3": {"matmul/to_bf16/tensor_scales": "bfloat16"},
}


class Framework(NamedTuple):
    library: ArrayLibrary
    compiler: str
    # By the name of the truth, for the name of a type. One raises NotImplementedError if it lacks that type.
    functions_for: Callable[[str], Functions]
    type_names: tuple[str, ...] = REAL_TYPES


def case_id(name: str, type_name: str) -> str:
    """`name` is a truth, and perhaps a variant, as in "attention/causal"."""
    truth, slash, variant = name.partition("/")
    if truth in OPERATIONS:
        suite = "reduction" if truth in ROWWISE else "contraction"
    else:
        suite = "special" if truth in _SPECIAL else "elementwise"
    return f"{suite}/framework/{truth}/{type_name}{slash}{variant}"


def load_framework(backend: str) -> Framework:
    """`backend` is such as "torch", which takes a GPU if it finds one, "torch:cpu" or "torch:gpu"."""
    name, _, device = backend.partition(":")
    framework: Framework = importlib.import_module(f"ulpgate._frameworks.of_{name}").load(device or None)
    return framework
