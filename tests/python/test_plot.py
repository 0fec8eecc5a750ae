"""The plot that a notebook shows."""

import json
from xml.etree import ElementTree

import numpy
import pytest

import ulpgate

RED = "#e5484d"


class Plot:
    def __init__(self, result):
        self.root = ElementTree.fromstring(result._repr_html_())
        self.caption = self.root[-1].text
        self.bars = self.root.findall(".//{*}rect")
        self.limits = self.root.findall(".//*[@class='limit']")
        self.mismatches = self.root.findall(".//*[@class='mismatch']")
        self.labels = {"".join(each.itertext()): each for each in self.root.findall(".//{*}text")}


def test_a_good_function_stays_under_the_limit_line():
    plot = Plot(ulpgate.measure(numpy.exp, "exp", "f16", max_ulp=1))
    limit_y = float(plot.limits[0].get("d").split()[1].partition("H")[0])
    assert plot.bars and all(float(bar.get("y")) > limit_y and bar.get("fill") != RED for bar in plot.bars)
    assert not plot.mismatches
    assert plot.caption.startswith("pass: exp in f16") and "all 65,536 inputs; limit 1 ulp" in plot.caption
    assert "largest error, ulp" in plot.labels


@pytest.mark.parametrize("dtype", ["f16", "f32", "f64"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_failure_stands_in_its_own_binade(dtype, sign):
    def function(x):
        return numpy.where((abs(x) >= 16) & (abs(x) < 32), x * 1.25, x)

    keywords = {"range": sorted((4 * sign, 128 * sign)), "effort": "quick", "max_ulp": 1}
    plot = Plot(ulpgate.measure(function, "x", dtype, **keywords))
    (bar,) = plot.bars
    left, right = sorted(float(plot.labels[str(edge * sign)].get("x")) for edge in (16, 32))
    assert bar.get("fill") == RED
    assert (float(bar.get("x")), float(bar.get("width"))) == pytest.approx((left, right - left), abs=1.2)
    assert "largest error, ulp (log scale)" in plot.labels


def test_mismatches_are_marked():
    plot = Plot(ulpgate.measure(lambda x: numpy.where(x == 3, numpy.nan, x), "x", "f16"))
    assert len(plot.mismatches) == 1 and not plot.limits
    assert "1 mismatch" in plot.caption


def test_an_exact_function_says_so():
    plot = Plot(ulpgate.measure(numpy.negative, "-x", "f16", max_ulp=0))
    assert not plot.bars and "no error reaches 0.0001 ulp" in plot.labels


def test_the_largest_errors_stay_in_the_frame():
    plot = Plot(ulpgate.measure(lambda x: x * 0 + 1e308, "x", "f64", effort="quick", range="finite", max_ulp=1))
    assert plot.bars and all(39 < float(bar.get("y")) < 222 for bar in plot.bars)


def test_no_line_stands_for_limits_that_differ_by_range(tmp_path):
    entries = [{"cases": "check/*", "max_ulp": 1}, {"cases": "check/*", "range": {"x": [1, 2]}, "max_ulp": 4}]
    (tmp_path / "b.json").write_text(json.dumps({"schema": "ulpgate.budgets/1", "budgets": entries}))
    plot = Plot(ulpgate.measure(numpy.exp, "exp", "f16", range=(0, 4), budgets=tmp_path / "b.json"))
    assert not plot.limits and "limit by range" in plot.caption


def test_text_is_escaped():
    hostile = '"><script>alert(1)</script>&'
    result = ulpgate.measure(numpy.exp, "exp", "f16", at=1)
    result.case["check"]["truth"] = hostile
    assert hostile in Plot(result).caption and "<script" not in result._repr_html_()
    del result.case["cells"]
    result.text = hostile
    assert ElementTree.fromstring(result._repr_html_()).text == hostile
