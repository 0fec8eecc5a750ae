"""PyTorch's functions, as torch.compile makes them with its default compiler."""

import importlib
from collections.abc import Callable
from typing import Any

import torch

from ulpgate._arrays.library import plain_version
from ulpgate._frameworks import Framework, Functions
from ulpgate._frameworks.of_torch import FUNCTIONS, torch_library, with_gradients


class _Compiled:
    """Compiles at its first call. PyTorch keeps what it compiled with the code of `call`, which all of these share, so
    one that takes over from another clears that."""

    current: "_Compiled | None" = None

    def __init__(self, function: Callable[..., Any]) -> None:
        def call(*arguments: torch.Tensor) -> Any:
            return function(*arguments)

        self.function = function
        # One kernel for all lengths. It is an error if any part of it is not compiled.
        self.compiled = torch.compile(call, dynamic=True, fullgraph=True)

    def __call__(self, *arguments: torch.Tensor) -> Any:
        if _Compiled.current is not self:
            # The eager function names a missing type plainly, where the compiler wraps that in an error of its own.
            self.function(*[each.detach() for each in arguments])
            torch.compiler.reset()
            _Compiled.current = self
        return self.compiled(*arguments)


def load(device: str | None) -> Framework:
    library = torch_library(device)
    if library.platform != "host":
        library.facts["library.triton"] = plain_version(importlib.import_module("triton"))

    def functions_for(_: str) -> Functions:
        return with_gradients({name: _Compiled(function) for name, function in FUNCTIONS.items()})

    return Framework(library, "inductor", functions_for)
