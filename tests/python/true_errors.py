"""Errors by mpmath, which shares nothing with ulpgate's reference."""

import pytest

mpmath = pytest.importorskip("mpmath")

_PRECISION_AND_LEAST_EXPONENT = {"f16": (11, -14), "bf16": (8, -126), "f32": (24, -126), "f64": (53, -1022)}


def true_ulp(truth, sample, dtype):
    precision, least = _PRECISION_AND_LEAST_EXPONENT[dtype]
    with mpmath.workprec(300):
        exact = truth(*map(mpmath.mpf, sample.args))
        exponent = max(mpmath.frexp(exact)[1] - 1, least)
        return float(mpmath.ldexp(abs(sample.got - exact), precision - 1 - exponent))
