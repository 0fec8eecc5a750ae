"""Functions that are right only at some lengths."""

import numpy
import pytest

import ulpgate


def writing_the_first(count_for):
    def negate(x):
        y = numpy.zeros_like(x)
        count = count_for(len(x))
        y[:count] = -x[:count]
        return y

    return negate


@pytest.mark.parametrize(
    "count_for",
    [
        lambda n: 132 * 1024,
        lambda n: (n + 1022) // 1024 * 1024,
        lambda n: n // 1024 * 1024,
        lambda n: n - (n % 4 == 1),
        lambda n: n - (n % 4 == 2),
        lambda n: n - (n % 4 == 3),
    ],
    ids=["a grid of fixed size", "a grid rounded up too little", "a grid rounded down", "1 of 4", "2 of 4", "3 of 4"],
)
@pytest.mark.parametrize(("dtype", "effort"), [("bf16", "full"), ("f32", "quick")])
def test_elements_that_it_never_reaches_fail_it(count_for, dtype, effort):
    assert ulpgate.measure(writing_the_first(count_for), "-x", dtype, max_ulp=0.5, effort=effort).status == "fail"


def test_one_that_reaches_them_all_passes():
    assert ulpgate.measure(writing_the_first(lambda n: n), "-x", "bf16", max_ulp=0.5).status == "pass"
