"""Types of a byte or less. ml_dtypes is the second method for their values and their rounding."""

import numpy
import pytest
from libraries import PLANTED, library_named

import ulpgate
from ulpgate._types import TYPES

ml_dtypes = pytest.importorskip("ml_dtypes")
NARROW = [each.name for each in TYPES.values() if each.is_narrow]


def cast_to(name):
    return lambda x: x.astype(getattr(ml_dtypes, TYPES[name].library_name))


@pytest.mark.parametrize("name", NARROW)
def test_every_encoding_has_the_value_that_ml_dtypes_gives_it(name):
    result = ulpgate.assert_accurate(lambda x: x.astype("float32"), "to_f32", name, max_steps=0)
    assert result.exhaustive and result.inputs == 2 ** ml_dtypes.finfo(TYPES[name].library_name).bits


@pytest.mark.parametrize("name", NARROW)
def test_every_f16_rounds_as_in_ml_dtypes(name):
    assert ulpgate.assert_accurate(cast_to(name), "x", "f16", result=name, max_steps=0).exhaustive
    # To e8m0, CUDA and PyTorch convert the size, where ml_dtypes gives NaN.
    keywords = {"range": (1e-9, 65504)} if name == "e8m0" else {}
    assert ulpgate.assert_accurate(cast_to(name), f"to_{name}", "f16", max_ulp=0, **keywords).exhaustive


def test_ties_of_fp4_that_go_up_are_one_step_off():
    def ties_up(x):
        return cast_to("e2m1")(numpy.where(x * 4 == numpy.rint(x * 4), x * numpy.float32(1.001), x))

    result = ulpgate.measure(ties_up, "to_e2m1", "f32", range=(0, 8), effort="quick", max_steps=0)
    assert (result.status, result.max_steps) == ("fail", 1)
    assert {(each.args[0], each.expected) for each in result.worst} >= {(0.25, 0), (1.25, 1), (2.5, 2), (5, 4)}


@pytest.mark.parametrize("name", ["e4m3", "e5m2fnuz", "e2m1"])
def test_a_quantiser_is_tried_on_every_f32(name):
    def right(x):
        return cast_to(name)(x / numpy.float32(0.25))

    def planted(x):
        return right(x).view("uint8") - (x == numpy.float32(PLANTED))

    keywords = {"result": name, "range": (1, 1.5), "max_steps": 0}
    result = ulpgate.assert_accurate(right, "x / 0.25", "f32", **keywords)
    assert (result.inputs, result.exhaustive) == (2**22 + 1, True)
    result = ulpgate.measure(planted, "x / 0.25", "f32", **keywords)
    assert (result.status, result.worst[0].args[0], result.max_steps) == ("fail", PLANTED, 1)


def test_two_fp4_in_one_byte_are_not_taken_for_one():
    result = ulpgate.measure(
        lambda x: cast_to("e2m1")(x).view("uint8") * numpy.uint8(17), "to_e2m1", "f16", max_steps=9
    )
    assert result.status == "fail" and result.worst[0].mismatch == "bits"


@pytest.mark.parametrize("full_name", ["torch-cpu", "jax-cpu", "torch-cuda", "jax-cuda"])
@pytest.mark.parametrize("name", NARROW)
def test_a_framework_takes_and_gives_each_type(full_name, name):
    library = library_named(full_name)
    assert library.assert_accurate(lambda x: x, "x", name, max_steps=0).exhaustive


@pytest.mark.parametrize("name", ["e4m3fnuz", "e5m2fnuz"])
def test_a_product_of_fnuz(name):
    def product(a, b):
        return a.astype("float32") @ b.astype("float32")

    keywords = {"result": "f32", "effort": "quick", "shapes": [(5, 33, 7)]}
    ulpgate.assert_accurate(product, "matmul", name, **keywords)
    # OCP's type has a bias that is one less.
    as_ocp = getattr(ml_dtypes, TYPES[name.removesuffix("fnuz")].library_name)
    assert ulpgate.measure(lambda a, b: product(a.view(as_ocp), b), "matmul", name, **keywords).status == "fail"
