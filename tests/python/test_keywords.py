"""Each keyword of `measure`, and its bad values."""

import json
import math

import numpy
import pytest

import ulpgate


def one_step_up(x):
    return numpy.nextafter(x, numpy.inf, dtype=x.dtype)


@pytest.mark.parametrize(
    ("keyword", "enough", "too_little"),
    [("max_ulp", 1, 0.99), ("max_steps", 1, 0), ("max_abs", 2**-9, 2**-10), ("max_rel", 2**-10, numpy.float32(2**-11))],
)
def test_limits(keyword, enough, too_little):
    assert ulpgate.measure(one_step_up, "x", "f16", range=(1, 3), **{keyword: enough}).status == "pass"
    assert ulpgate.measure(one_step_up, "x", "f16", range=(1, 3), **{keyword: too_little}).status == "fail"


def test_allow_ftz():
    def flush(x):
        return numpy.where(abs(x) < 2**-14, x * 0, x)

    assert ulpgate.measure(flush, "x", "f16", max_ulp=0).failed == 2046
    assert ulpgate.assert_accurate(flush, "x", "f16", max_ulp=0, allow_ftz=True).flushed == 2046


@pytest.mark.parametrize(
    ("given", "inputs"),
    [(None, 65536), ("finite", 63488), ((1, 2), 1025), ({"x": [1, 2]}, 1025), ((32768, math.inf), 1025)],
)
def test_range(given, inputs):
    assert ulpgate.measure(numpy.negative, "-x", "f16", range=given).inputs == inputs


def test_a_type_may_have_its_library_s_name(library):
    result = library.measure(
        lambda x: library.cast(x, "float32"), "x", library.xp.float16, result=library.xp.float32, name="a_1"
    )
    assert result.id == "check/user/a_1/f16/to_f32"


def test_effort_seed_and_search():
    def quick(**keywords):
        return ulpgate.measure(numpy.exp, "exp", "f64", effort="quick", **keywords)

    first = quick(seed=1)
    assert (first.report["effort"], first.report["seed"], first.exhaustive) == ("quick", 1, False)
    assert first.input_digest == quick(seed=1).input_digest != quick(seed=2).input_digest
    with pytest.raises(ValueError, match="a search needs effort full"):
        quick(search=2)


@pytest.mark.parametrize("at", [1.5, "0x1.8p+0", numpy.float32(1.5), [1.5]])
def test_at(at):
    result = ulpgate.measure(numpy.square, "x * x", "f32", at=at)
    assert (result.inputs, result.worst[0].args, result.worst[0].got) == (1, (1.5,), 2.25)


def test_budgets(tmp_path):
    path = tmp_path / "budgets.json"
    limit = {"cases": "check/user/up/f16", "max_ulp": 0.5}
    known = {"cases": "check/user/up/f16", "max_ulp": 1, "known_failure": "it rounds up"}
    keywords = {"range": (1, 2), "name": "up"}
    path.write_text(json.dumps({"schema": "ulpgate.budgets/1", "budgets": [limit]}))
    assert ulpgate.measure(one_step_up, "x", "f16", budgets=path, **keywords).status == "fail"
    path.write_text(json.dumps({"schema": "ulpgate.budgets/1", "budgets": [limit, known]}))
    assert ulpgate.assert_accurate(one_step_up, "x", "f16", budgets=[str(path)], **keywords).status == "known"


def test_baseline_and_slack():
    keywords = {"range": (1, 2), "max_ulp": 8}
    keywords["baseline"] = ulpgate.measure(numpy.copy, "x", "f16", **keywords)
    assert ulpgate.measure(numpy.copy, "x", "f16", **keywords).baseline["change"] == "identical"
    assert ulpgate.measure(one_step_up, "x", "f16", slack=1.5, **keywords).status == "pass"
    with pytest.raises(AssertionError, match="worse than the baseline"):
        ulpgate.assert_accurate(one_step_up, "x", "f16", **keywords)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"function": "exp"}, TypeError, "function to measure"),
        ({"truth": numpy.exp}, TypeError, "the truth"),
        ({"truth": "epx"}, ValueError, "epx"),
        ({"truth": "x +"}, ValueError, "x \\+"),
        ({"dtype": "int32"}, ValueError, "no type"),
        ({"result": "f17"}, ValueError, "no type"),
        ({"xp": "numpy"}, TypeError, "module"),
        ({"device": "cuda"}, ValueError, "xp=torch"),
        ({"max_ulps": 1}, TypeError, "unknown keyword"),
        ({"max_ulp": -1}, ValueError, "max_ulp"),
        ({"max_ulp": "1"}, ValueError, "max_ulp"),
        ({"max_ulp": True}, ValueError, "max_ulp"),
        ({"max_abs": math.nan}, ValueError, "max_abs"),
        ({"max_rel": math.inf}, ValueError, "max_rel"),
        ({"max_steps": -1}, ValueError, "max_steps"),
        ({"allow_ftz": "no"}, ValueError, "allow_ftz"),
        ({"range": (2, 1)}, ValueError, "lower first"),
        ({"range": 3}, ValueError, "a range is"),
        ({"range": (0, math.nan)}, ValueError, "range"),
        ({"range": {"y": (0, 1)}}, ValueError, "argument y"),
        ({"effort": "slow"}, ValueError, "effort"),
        ({"seed": -1}, ValueError, "seed"),
        ({"search": 0.5}, ValueError, "search"),
        ({"name": "My/Exp"}, ValueError, "name"),
        ({"budgets": "no_such_file.json"}, ValueError, "no_such_file"),
        ({"baseline": "no_such_file.json"}, ValueError, "no_such_file"),
        ({"slack": 1}, ValueError, "baseline"),
        ({"at": (1, 2)}, ValueError, "argument"),
        ({"at": "one"}, ValueError, "one"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_bad_values_are_refused_before_any_call(keywords, error, words):
    arguments = {"function": lambda x: pytest.fail("it was called"), "truth": "exp", "dtype": "f16"} | keywords
    with pytest.raises(error, match=words):
        ulpgate.measure(**arguments)


@pytest.mark.parametrize("keywords", [{"at": ""}, {"at": ()}, {"at": 5, "range": (1, 2)}, {"range": (0, 10**400)}])
def test_an_input_that_cannot_be_tried_is_refused(keywords):
    with pytest.raises(ValueError):
        ulpgate.measure(numpy.exp, "exp", "f16", **keywords)


def test_one_input_is_no_baseline_for_all():
    one = ulpgate.measure(numpy.sqrt, "sqrt", "f16", at=2)
    assert "cannot be held" in ulpgate.measure(numpy.sqrt, "sqrt", "f16", max_ulp=1, baseline=one).reason


def test_a_budget_that_the_call_overrides_is_named(tmp_path):
    path = tmp_path / "budgets.json"
    path.write_text('{"schema": "ulpgate.budgets/1", "budgets": [{"cases": "check/*", "max_ulp": 0.1}]}')
    with pytest.warns(UserWarning, match="never wins"):
        ulpgate.assert_accurate(numpy.sqrt, "sqrt", "f16", max_ulp=1, budgets=path)


def test_a_caller_that_flushes_keeps_its_subnormal_range():
    torch = pytest.importorskip("torch")
    ends = (5e-324, 1e-320)
    torch.set_flush_denormal(True)
    try:
        result = ulpgate.measure(lambda x: x * 1.0, "x", "f64", xp=torch, max_ulp=0.5, range=ends)
    finally:
        torch.set_flush_denormal(False)
    assert (result.status, result.inputs, result.worst[0].args) == ("fail", 2024, (1e-320,))


@pytest.mark.parametrize("dtype", ["e4m3", "e5m2"])
def test_three_arguments_of_fp8_are_sampled(dtype):
    assert ulpgate.measure(lambda x, y, z: z, "z", dtype, max_ulp=0.5, effort="quick").status == "pass"
    assert ulpgate.measure(lambda x, y, z: y, "z", dtype, max_ulp=0.5, effort="quick").status == "fail"
