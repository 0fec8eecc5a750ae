"""Measures the error of a NumPy, PyTorch, Triton, JAX or CuPy function, on every input where it can.

docs/python.md is the manual.
"""

from ulpgate._measure import assert_accurate, measure
from ulpgate._result import Result, Sample

__all__ = ["Result", "Sample", "assert_accurate", "measure"]
