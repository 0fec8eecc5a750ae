"""What a function may do with its arrays. None of it may give a stale or an unjudged output."""

import itertools
import types

import numpy
import pytest
from libraries import PLANTED, library_named

import ulpgate

LIMIT = {"max_ulp": 0.5}


def test_in_place(mutable_library):
    def negate(x):
        x *= -1
        return x

    assert mutable_library.measure(negate, "-x", "f16", **LIMIT).status == "pass"
    assert mutable_library.sweep(negate, "-x").status == "pass"


def test_in_place_is_judged_by_the_input_as_it_was(mutable_library):
    def erase(x):
        x[:] = 1
        return x

    assert mutable_library.measure(erase, "x", "f16", range=(1, 2), **LIMIT).failed == 1024


@pytest.mark.parametrize("count", [1, 3], ids=["one", "ring"])
def test_reused_output_buffers(mutable_library, count):
    xp, buffers, turns = mutable_library.xp, {}, itertools.cycle(range(count))

    def negate_all_but_one(x):
        out = buffers.setdefault((len(x), next(turns)), xp.empty_like(x))
        out[:] = xp.where(x == PLANTED, x, -x)
        return out

    result = mutable_library.sweep(negate_all_but_one, "-x")
    assert (result.failed, result.worst[0].args) == (1, (PLANTED,))


def test_kept_inputs_never_change(library):
    kept = []

    def keep(x):
        kept.append((x, library.to_numpy(x)))
        return -x

    assert library.sweep(keep, "-x").status == "pass"
    library.assert_accurate(lambda x: -x, "-x", "f32", range=(-2, -1.75), **LIMIT)
    assert len(kept) > 1
    assert all(numpy.array_equal(library.to_numpy(array), copy) for array, copy in kept)


@pytest.mark.parametrize("skipped", [0, -1], ids=["first", "last"])
@pytest.mark.parametrize(("dtype", "keywords"), [("f16", {}), ("f32", {"range": (1, 1.25)})], ids=["f16", "sweep"])
def test_a_skipped_element_is_not_saved_by_an_earlier_result(mutable_library, skipped, dtype, keywords):
    def negate(part):
        def function(x):
            out = mutable_library.xp.empty_like(x)
            mutable_library.xp.negative(x[part], out=out[part])
            return out

        return mutable_library.measure(function, "-x", dtype, **LIMIT, **keywords).status

    assert negate(slice(None)) == "pass"
    assert negate(slice(1, None) if skipped == 0 else slice(-1)) == "fail"


def test_wrong_only_in_the_tail(library):
    def negate_whole_blocks(x):
        end = len(x) // 16 * 16
        return library.xp.concatenate([-x[:end], x[end:]])

    result = library.sweep(negate_whole_blocks, "-x")
    assert result.status == "fail"
    assert "place in the array" in result.warnings[0]


def test_at_most_five_lengths(library):
    lengths = set()

    def negate(x):
        lengths.add(len(x))
        return -x

    library.sweep(negate, "-x")
    library.assert_accurate(negate, "-x", "f32", at=1.5, **LIMIT)
    library.assert_accurate(negate, "-x", "f64", effort="quick", **LIMIT)
    assert len(lengths) <= 5
    assert any(length % 2 for length in lengths)


def test_a_result_that_is_not_contiguous(library):
    assert library.measure(lambda x: library.xp.stack([x, -x], 1)[:, 1], "-x", "f16", **LIMIT).status == "pass"


def test_a_result_that_runs_backwards():
    assert ulpgate.measure(lambda x: (-x[::-1])[::-1], "-x", "f16", **LIMIT).status == "pass"


@pytest.mark.parametrize("dtype", ["f16", "bf16"])
def test_a_result_that_requires_grad(torch_library, dtype):
    assert torch_library.measure(lambda x: -x.requires_grad_(), "-x", dtype, **LIMIT).status == "pass"


def test_results_that_are_refused(library):
    other = library_named("torch-cpu").xp if library.name == "numpy" else numpy
    for function, error, words in [
        (lambda x: library.cast(x, "float32"), TypeError, "float32, and must have float16.*result='f32'"),
        (lambda x: x[:-1], ValueError, "shape"),
        (lambda x: x[:, None], ValueError, "shape"),
        (lambda x: None, TypeError, "returned None"),
        (lambda x: (x, x), TypeError, "tuple"),
        (lambda x: other.zeros(len(x), dtype=other.float16), TypeError, f"array of {library.name}"),
    ]:
        with pytest.raises(error, match=words):
            library.measure(function, "x", "f16")


def test_a_masked_array_is_refused():
    with pytest.raises(TypeError, match="MaskedArray"):
        ulpgate.measure(numpy.ma.masked_invalid, "x", "f16")


class BoxedArray:
    """As little of the array API standard as ulpgate needs."""

    device = "box"

    def __init__(self, values):
        self.values, self.dtype, self.shape = values, values.dtype, values.shape

    def __dlpack__(self, **keywords):
        return self.values.__dlpack__(**keywords)


@numpy.errstate(all="ignore")
def test_another_library_is_measured_through_a_copy():
    xp = types.ModuleType("boxed")
    xp.asarray = lambda values, device: BoxedArray(numpy.array(values))
    result = ulpgate.measure(lambda x: BoxedArray(numpy.exp(x.values)), "exp", "f16", xp=xp)
    assert result.digest == ulpgate.measure(numpy.exp, "exp", "f16").digest
    assert result.report["backend"]["device"] == "box, through a copy"
    with pytest.raises(TypeError, match="array of boxed"):
        ulpgate.measure(lambda x: x.values, "x", "f16", xp=xp)
