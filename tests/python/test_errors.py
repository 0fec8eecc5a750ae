"""The figures that `measure` gives, in each type."""

import math

import numpy
import pytest
from libraries import PLANTED, library_named
from true_errors import mpmath, true_ulp

import ulpgate


@pytest.mark.parametrize(
    ("truth", "dtype", "keywords"),
    [
        ("tanh", "f16", {}),
        ("log", "f32", {"range": (2, 2.5)}),
        ("exp", "f64", {"range": (-9, 9), "effort": "quick"}),
    ],
)
def test_mpmath_confirms_the_worst_errors(library, truth, dtype, keywords):
    result = library.measure(getattr(library.xp, truth), truth, dtype, **keywords)
    assert result.status == "measured"
    assert result.exhaustive == (dtype != "f64")
    assert 0.49 < result.max_ulp == result.worst[0].ulp < 4
    for sample in result.worst:
        assert sample.ulp == pytest.approx(true_ulp(getattr(mpmath, truth), sample, dtype), rel=1e-6)


def test_no_input_is_worse_than_the_worst(library):
    def cube(x):
        return x * x * x

    result = library.measure(cube, "x * x * x", "f16", range=(1, 30))
    x = numpy.arange(0x3C00, 0x4F81, dtype="uint16").view("float16")
    exact = x.astype("float64") ** 3
    got = library.to_numpy(
        cube(library.xp.asarray(x, **({"device": library.device} if library.name == "torch" else {})))
    )
    assert result.inputs == len(x)
    assert result.max_ulp == pytest.approx(max(abs(got - exact) / 2.0 ** (numpy.frexp(exact)[1] - 11)))


def test_a_sweep_finds_one_planted_input(library):
    result = library.sweep(lambda x: library.xp.where(x == PLANTED, x, x * x), "x * x")
    assert (result.status, result.failed) == ("fail", 1)
    assert (result.worst[0].args, result.worst[0].got) == ((PLANTED,), PLANTED)


def test_bf16_on_every_input(library):
    library.skip_without_narrow_types()
    result = library.assert_accurate(lambda x: x * x, "x * x", "bf16", max_ulp=0.5, allow_ftz=True)
    assert (result.inputs, result.exhaustive) == (65536, True)
    assert result.worst[0].ulp == pytest.approx(true_ulp(lambda x: x * x, result.worst[0], "bf16"))


@pytest.mark.parametrize(("dtype", "type_name"), [("e4m3", "float8_e4m3fn"), ("e5m2", "float8_e5m2")])
def test_fp8_as_argument_and_as_result(library, dtype, type_name):
    library.skip_without_narrow_types()
    widened = library.assert_accurate(lambda x: library.cast(x, "float32"), "x", dtype, result="f32", max_ulp=0)
    assert (widened.inputs, widened.exhaustive) == (256, True)
    keywords = {"result": dtype, "range": (-400, 400), "max_ulp": 0.5}
    assert library.assert_accurate(lambda x: library.cast(x, type_name), "x", "f16", **keywords).max_ulp == 0.5
    assert library.measure(lambda x: library.cast(x * 1.0625, type_name), "x", "f16", **keywords).status == "fail"


def test_e4m3_overflows_to_nan():
    library = library_named("numpy-cpu")
    keywords = {"result": "e4m3", "range": (256, 1024), "max_ulp": 0.5}
    assert library.measure(lambda x: library.cast(x, "float8_e4m3fn"), "x", "f16", **keywords).status == "pass"
    saturating = library.measure(lambda x: library.cast(x.clip(max=448), "float8_e4m3fn"), "x", "f16", **keywords)
    assert saturating.status == "fail"
    assert saturating.worst[0].got == 448 and math.isnan(saturating.worst[0].expected)


def test_jax_gets_f64_only_meanwhile():
    library = library_named("jax-cpu")
    assert library.measure(lambda x: x * x, "x * x", "f64", range=(1, 4), effort="quick", max_ulp=0.5).status == "pass"
    assert library.xp.asarray(1.0).dtype == "float32"


def test_two_arguments_come_in_order(library):
    keywords = {"range": {"x": (1, 2), "y": (4, 5)}, "max_ulp": 0.5}
    assert library.assert_accurate(lambda x, y: x - y, "sub", "f16", **keywords).inputs == 1025 * 257
    assert library.measure(lambda x, y: y - x, "sub", "f16", effort="quick", **keywords).status == "fail"


def test_three_arguments_come_in_order(library):
    keywords = {"range": (1, 4), "effort": "quick", "max_ulp": 1.5}
    worst = library.assert_accurate(lambda x, y, z: x * y + z, "fma", "f32", **keywords).worst[0]
    assert worst.ulp == pytest.approx(true_ulp(lambda x, y, z: x * y + z, worst, "f32"))
    assert library.measure(lambda x, y, z: x * z + y, "fma", "f32", **keywords).status == "fail"


@pytest.mark.parametrize(("max_ulp", "status"), [(1, "pass"), (0.6, "fail")])
def test_a_zero_for_the_least_normal_number_is_excused_only_if_the_subnormal_beside_it_would_pass(max_ulp, status):
    def flushing_power(x, y):
        exact = numpy.power(x.astype("f8"), y.astype("f8"))
        return numpy.where(exact <= 2.0**-14, 0, exact).astype("f2")

    ranges = {"x": (2.0**-14, 2.0**-14), "y": (1, 2)}
    result = ulpgate.measure(flushing_power, "pow", "f16", range=ranges, max_ulp=max_ulp, allow_ftz=True)
    assert result.status == status, result.reason
