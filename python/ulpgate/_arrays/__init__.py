"""Turns ulpgate's memory into the arrays of a library, and back."""

import importlib
from types import ModuleType
from typing import Any

from ulpgate._arrays.library import ArrayLibrary


def library_for(xp: ModuleType | None, device: Any) -> ArrayLibrary:
    """Imports nothing but the library that `xp` belongs to, and NumPy."""
    if xp is None:
        xp = importlib.import_module("numpy")
    if not hasattr(xp, "__name__") or isinstance(xp, str):
        raise TypeError(f"xp must be a module, such as numpy or torch, and not {xp!r}")
    name = xp.__name__.removeprefix("array_api_compat.").partition(".")[0]
    if name not in ("numpy", "torch", "jax", "cupy"):
        name = "standard"
    library: ArrayLibrary = importlib.import_module(f"ulpgate._arrays.for_{name}").Library(xp, device)
    return library
