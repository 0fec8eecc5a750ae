"""What `assert_accurate` says, and that what it proposes works."""

import re
import sys

import numpy
import pytest

import ulpgate


def message_of(call, *arguments, **keywords):
    with pytest.raises(AssertionError) as raised:
        call(*arguments, **keywords)
    return str(raised.value)


def labelled_lines(message):
    return dict(re.findall(r"^  (input|got|truth|error|limit|repeat) +(.*)$", message, re.MULTILINE))


def test_it_names_the_input_the_error_and_the_limit():
    message = message_of(ulpgate.assert_accurate, lambda x: x + (x == 3), "x", "f16", range=(1, 4), max_ulp=2)
    lines = labelled_lines(message)
    assert (lines["input"], lines["got"]) == ("x = 3.0 (0x1.8p+1)", "4.0 (0x1p+2)")
    assert lines["truth"].startswith("3") and lines["error"].startswith("512 ulp") and "max_ulp=2" in lines["limit"]


@pytest.mark.parametrize("truth", ["exp", "cos(x) - 1"])
def test_with_no_limit_it_refuses_and_its_proposal_passes(library, truth):
    function = library.xp.exp if truth == "exp" else lambda x: library.xp.cos(x) - 1
    message = message_of(library.assert_accurate, function, truth, "f32", range=(2**-20, 4), effort="quick")
    assert "needs a limit" in message
    proposal = eval(f"dict({re.search('It would keep to (.*), which', message)[1]})")
    assert (
        library.assert_accurate(function, truth, "f32", range=(2**-20, 4), effort="quick", **proposal).status == "pass"
    )


@pytest.mark.parametrize(
    ("make", "truth", "dtype", "keywords"),
    [
        (lambda xp: xp.exp, "exp", "f32", {"max_ulp": 0.25, "range": (1, 4), "effort": "quick", "seed": 3}),
        (lambda xp: lambda x, y: x + y, "sub", "f64", {"max_abs": 1e-3, "range": (1, 4), "effort": "quick"}),
        (lambda xp: lambda x: xp.abs(xp.sin(x)), "sin", "f16", {"max_ulp": 1, "range": (-0.0, 1), "name": "zero"}),
        (lambda xp: xp.nan_to_num, "x", "f16", {"max_ulp": 1}),
    ],
    ids=["error", "two arguments", "zero's sign", "not finite"],
)
def test_the_repeat_line_repeats_the_failure(library, make, truth, dtype, keywords):
    function = make(library.xp)
    lines = labelled_lines(message_of(library.assert_accurate, function, truth, dtype, **keywords))
    names = {"ulpgate": ulpgate, library.name: sys.modules[library.name], "function": function}
    assert labelled_lines(message_of(eval, lines["repeat"], names)) == lines


def test_the_repeat_line_repeats_a_failure_in_the_tail():
    def negate_whole_blocks(x):
        return numpy.concatenate([-x[: len(x) // 16 * 16], x[len(x) // 16 * 16 :]])

    lines = labelled_lines(message_of(ulpgate.assert_accurate, negate_whole_blocks, "-x", "f16", max_ulp=0))
    names = {"ulpgate": ulpgate, "negate_whole_blocks": negate_whole_blocks}
    assert labelled_lines(message_of(eval, lines["repeat"], names)) == lines


def test_a_result_is_neither_true_nor_false():
    with pytest.raises(TypeError, match="status"):
        bool(ulpgate.measure(numpy.negative, "x", "f16", range=(1, 2)))


def test_against_a_baseline_it_shows_an_input_that_got_worse():
    earlier = ulpgate.measure(lambda x: x * x, "x * x", "f16", range=(1, 2))
    message = message_of(
        ulpgate.assert_accurate, lambda x: x * x * 1.002, "x * x", "f16", range=(1, 2), max_ulp=9, baseline=earlier
    )
    assert "worse than the baseline" in message and re.search(r"at \(0x.*\) it gave 0x.*, and now gives 0x", message)
