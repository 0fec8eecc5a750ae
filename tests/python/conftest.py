import os

import pytest
from libraries import NAMES, library_named

# Or JAX would take most of a GPU's memory, and leave little for the other libraries.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@pytest.fixture(params=NAMES)
def library(request):
    return library_named(request.param)


@pytest.fixture(params=[name for name in NAMES if not name.startswith("jax")])
def mutable_library(request):
    return library_named(request.param)


@pytest.fixture(params=["torch-cpu", "torch-cuda"])
def torch_library(request):
    return library_named(request.param)
