"""JAX's functions, under jit."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

# By default JAX would take most of the GPU's memory, and leave little for the screen or for another worker.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import jax.numpy as jnp
from jax.scipy import special

from ulpgate._arrays import library_for
from ulpgate._frameworks import ACTIVATIONS, ATTENTION_BACKENDS, FP8_MATMULS, REAL_TYPES, Framework, Functions

_SAME_NAME = (
    "add sqrt hypot pow exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan atan2 sinh cosh tanh asinh "
    "acosh atanh floor ceil trunc rint"
)


def _attention(q: jax.Array, k: jax.Array, v: jax.Array, *, causal: bool, by: str | None = None) -> jax.Array:
    if by is None and q.dtype == jnp.float16 and q.shape[2] == 1:
        raise NotImplementedError("XLA cannot compile it in f16 for one key")
    # JAX has the positions before the heads.
    q, k, v = (each.swapaxes(1, 2) for each in (q, k, v))
    return jax.nn.dot_product_attention(q, k, v, is_causal=causal, implementation=by).swapaxes(1, 2)


FUNCTIONS: Functions = {name: getattr(jnp, name) for name in _SAME_NAME.split()} | {
    "sub": jnp.subtract,
    "mul": jnp.multiply,
    "div": jnp.divide,
    "rcp": jnp.reciprocal,
    "rsqrt": jax.lax.rsqrt,
    "sigmoid": jax.nn.sigmoid,
    "silu": jax.nn.silu,
    "gelu": partial(jax.nn.gelu, approximate=False),
    "gelu_tanh": partial(jax.nn.gelu, approximate=True),
    "softplus": jax.nn.softplus,
    "erf": special.erf,
    "erfc": special.erfc,
    "erfinv": special.erfinv,
    "normcdf": special.ndtr,
    "ndtri": special.ndtri,
    "lgamma": special.gammaln,
    "digamma": special.digamma,
    "bessel_i0": special.i0,
    "bessel_i1": special.i1,
    "bessel_i0e": special.i0e,
    "bessel_i1e": special.i1e,
    "sum": partial(jnp.sum, axis=-1),
    "mean": partial(jnp.mean, axis=-1),
    "max": partial(jnp.max, axis=-1),
    "cumsum": partial(jnp.cumsum, axis=-1),
    "logsumexp": partial(jax.nn.logsumexp, axis=-1),
    "softmax": jax.nn.softmax,
    "log_softmax": jax.nn.log_softmax,
    "matmul": jnp.matmul,
    "attention": partial(_attention, causal=False),
    "attention/causal": partial(_attention, causal=True),
}
# Older releases lack it.
if hasattr(special, "erfcx"):
    FUNCTIONS["erfcx"] = special.erfcx


def _gradient_of(function: Callable[..., Any]) -> Callable[..., Any]:
    def gradient(x: jax.Array) -> Any:
        y, pull_back = jax.vjp(function, x)
        return pull_back(jnp.ones_like(y))[0]

    return gradient


def _fp8_matmul(a: jax.Array, b: jax.Array, *scales: jax.Array, result: str, fast: bool) -> jax.Array:
    product = jnp.matmul(a, b, precision="default" if fast else "highest", preferred_element_type=jnp.float32)
    return (product * (scales[0] * scales[1]) if scales else product).astype(result)


def _functions_for(type_name: str, *, platform: str | None) -> Functions:
    if type_name in FP8_MATMULS:
        return {
            name + ("/fast" if fast else ""): jax.jit(partial(_fp8_matmul, result=result, fast=fast))
            for name, result in FP8_MATMULS[type_name].items()
            for fast in (False, True)
        }
    functions = FUNCTIONS | {f"{name}_gradient": _gradient_of(FUNCTIONS[name]) for name in ACTIVATIONS}
    if platform == "cuda" and type_name in ATTENTION_BACKENDS["cudnn"]:
        functions["attention/cudnn"] = partial(_attention, causal=False, by="cudnn")
        functions["attention/causal/cudnn"] = partial(_attention, causal=True, by="cudnn")
    # JAX refuses these in 16 bits, with an error that does not say so plainly.
    not_in_16_bits = ("normcdf", "ndtri", *(("attention", "attention/causal") if platform == "host" else ()))
    lacking = not_in_16_bits if type_name in ("f16", "bf16") else ()
    return {name: jax.jit(function) for name, function in functions.items() if name not in lacking}


def load(device: str | None) -> Framework:
    library = library_for(jax, device or jax.default_backend())
    type_names = (*REAL_TYPES, *(FP8_MATMULS if library.platform == "cuda" else ()))
    return Framework(library, "xla", partial(_functions_for, platform=library.platform), type_names)
