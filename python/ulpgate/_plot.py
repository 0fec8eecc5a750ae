"""A case's largest error by binade of x, as HTML with an inline SVG."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

_WIDTH, _HEIGHT = 720, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 704, 40, 222
_MISMATCH_ROW = 28
# These are legible on white and on black. All else has the colour of the page's text.
_BLUE, _RED, _AMBER = "#3b8bd9", "#e5484d", "#c98a00"
# As CellGrid in reports/cells.cpp has them.
_EXPONENTS = {
    "f16": list(range(-14, 16)),
    "f32": list(range(-126, 128)),
    "f64": [each for each in range(-1022, 1024) if each == -1022 or abs(each) <= 64 or each % 16 == 0],
}
_LIMIT_UNITS = {"max_ulp": "ulp", "max_steps": "steps", "max_abs": "abs", "max_rel": "rel"}


class _Cell(NamedTuple):
    inner: float  # the end nearer zero
    ulp: float
    fails: bool
    mismatches: int


def _tried_cells(case: Mapping[str, Any]) -> list[_Cell]:
    """In the order of the number line."""
    cells = case["cells"]
    edges = [0.0, *(2.0**exponent for exponent in _EXPONENTS[cells["grid"]]), math.inf]
    ulps = dict(enumerate(cells["max_ulp"]))
    tried = {index for index in ulps if int(cells["digests"][8 * index : 8 * index + 8], 16)}
    failed = {index for index, _ in cells.get("failed", [])}
    mismatches = dict.fromkeys(ulps, 0)
    for counts in cells.get("mismatches", {}).values():
        for index, count in counts:
            mismatches[index] += count
    # The cells leave out what a search found.
    for sample in case.get("worst", []):
        text = sample["args"][0]
        outward = bisect_right(edges, abs(float.fromhex(text) if "x" in text else float(text)))
        index = len(edges) - outward if text.startswith("-") else len(edges) - 1 + outward
        tried.add(index)
        if sample["verdict"] == "fail":
            failed.add(index)
        if "mismatch" in sample:
            mismatches[index] = mismatches[index] or 1
        elif sample["verdict"] != "flushed":
            ulps[index] = max(ulps[index], sample["ulp"])
    inners = [-edge for edge in reversed(edges)] + edges
    return [_Cell(inners[index], ulps[index], index in failed, mismatches[index]) for index in sorted(tried)]


class _ErrorScale:
    """Linear, unless the errors are so large that one ulp would not show."""

    def __init__(self, largest: float) -> None:
        self.is_logarithmic = largest > 20
        if self.is_logarithmic:
            step = math.ceil(math.log10(largest) / 5)
            self.ticks = [10.0 ** min(step * n, 308) for n in range(math.ceil(math.log10(largest) / step) + 1)]
        else:
            spacing = next(each for each in (0.1, 0.25, 0.5, 1, 2, 5) if largest <= 5 * each)
            self.ticks = [spacing * n for n in range(math.ceil(max(largest, 0.5) / spacing) + 1)]

    def y_of(self, ulp: float) -> float:
        share = ulp / self.ticks[-1]
        if self.is_logarithmic:
            decades = math.log10(self.ticks[-1])
            below_one = max(1, decades / 10)
            share = (1 + math.log10(max(ulp, 0.1))) * below_one if ulp < 1 else math.log10(ulp) + below_one
            share /= decades + below_one
        return _BOTTOM - share * (_BOTTOM - _TOP)


def _text(x: float, y: float, markup: str, anchor: str = "middle", colour: str = "currentColor") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{markup}</text>'


def _rule(y: float, attributes: str) -> str:
    return f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="currentColor" {attributes}/>'


def _edge_markup(edge: float) -> str:
    if edge == 0:
        return "0"
    exponent = math.frexp(edge)[1] - 1
    size = f"{abs(edge):g}" if -2 <= exponent <= 10 else f'2<tspan dy="-5" font-size="9">{exponent}</tspan>'
    return "-" * (edge < 0) + size


def _x_axis(cells: list[_Cell], width: float) -> list[str]:
    places = {}
    for column, cell in enumerate(cells):
        if math.isfinite(cell.inner):
            places[cell.inner] = _LEFT + width * (column + (math.copysign(1, cell.inner) < 0))
    # Round exponents are labelled first, and others where there is room.
    labelled: dict[float, float] = {}
    for edge in sorted(places, key=lambda edge: (edge != 0, -math.gcd(math.frexp(edge)[1] - 1, 1024), abs(edge))):
        if all(abs(places[edge] - other) >= 44 for other in labelled.values()):
            labelled[edge] = places[edge]
    shapes = [f'<path d="M{x:.1f} {_BOTTOM}v4" stroke="currentColor"/>' for x in labelled.values()]
    shapes += [_text(x, _BOTTOM + 19, _edge_markup(edge)) for edge, x in labelled.items()]
    ends = "; infinities and NaN at the ends" if any(math.isinf(cell.inner) for cell in cells) else ""
    return [*shapes, _text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, f"x, by binade{ends}")]


def _only_budget(case: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """None if the inputs do not all have the same. An empty one if they have none."""
    budgets = [region.get("budget", {}) for region in case.get("regions") or [case]]
    return budgets[0] if all(each == budgets[0] for each in budgets) else None


def _svg(case: Mapping[str, Any], cells: list[_Cell], caption: str) -> str:
    limit = (_only_budget(case) or {}).get("max_ulp")
    scale = _ErrorScale(max(limit or 0, *(cell.ulp for cell in cells)))
    width = (_RIGHT - _LEFT) / len(cells)
    shapes = [_rule(_BOTTOM, ""), *_x_axis(cells, width)]
    for tick in scale.ticks:
        shapes += [_rule(scale.y_of(tick), 'opacity=".15"'), _text(_LEFT - 6, scale.y_of(tick) + 4, f"{tick:g}", "end")]
    title = "largest error, ulp" + (" (log scale)" if scale.is_logarithmic else "")
    shapes.append(f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 13, title)}</g>')
    # Failures come last, so that no neighbour covers one.
    for column, cell in sorted(enumerate(cells), key=lambda each: each[1].fails):
        x, y = _LEFT + column * width, scale.y_of(cell.ulp)
        if y < _BOTTOM:
            shapes.append(
                f'<rect x="{x:.1f}" y="{y:.1f}" width="{width - 1 if width > 5 else width + 0.3:.1f}" '
                f'height="{_BOTTOM - y:.1f}" fill="{_RED if cell.fails else _BLUE}" shape-rendering="crispEdges"/>'
            )
        if cell.mismatches:
            shapes.append(
                f'<path class="mismatch" d="M{x + width / 2 - 3:.1f} {_MISMATCH_ROW - 3}l6 6m0 -6l-6 6" '
                f'stroke="{_RED if cell.fails else _AMBER}" stroke-width="1.5"/>'
            )
    legend = []
    if limit is not None:
        shapes.append(_rule(scale.y_of(limit), 'class="limit" stroke-width="1.5" stroke-dasharray="6 4"'))
        legend.append(f"- - - limit, {limit:g} ulp")
    if any(cell.fails for cell in cells):
        legend.append(f'<tspan fill="{_RED}">&#9632;</tspan> an input fails')
    if any(cell.mismatches for cell in cells):
        legend.append("&#215; mismatch")
    elif not any(cell.ulp for cell in cells):
        shapes.append(_text((_LEFT + _RIGHT) / 2, _BOTTOM - 12, "no error reaches 0.0001 ulp"))
    shapes.append(_text(_RIGHT, 13, "&#8195;&#8195;".join(legend), "end"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" role="img" '
        f'aria-label="{escape(caption)}" style="max-width:100%;height:auto;font:12px sans-serif">'
        f"{''.join(shapes)}</svg>"
    )


def _caption(case: Mapping[str, Any]) -> str:
    tried = "all" if case["exhaustive"] else "a sample of"
    parts = [f"{case.get('max_ulp', 0):.4g} ulp on {tried} {case['inputs']:,} inputs"]
    if mismatches := sum(case["mismatches"].values()):
        parts.append(f"{mismatches:,} mismatch{'es' * (mismatches != 1)}")
    budget = _only_budget(case)
    limits = [f"{budget[key]:g} {unit}" for key, unit in _LIMIT_UNITS.items() if budget and key in budget]
    if budget is None or limits:
        parts.append(f"limit {' or '.join(limits) or 'by range'}")
    if case.get("baseline", {}).get("change") == "worse":
        parts.append("worse than the baseline")
    check = case.get("check", {})
    name = f"{check['name']} against " if "name" in check else ""
    return f"{case['status']}: {name}{check.get('truth', case['id'])} in {check.get('type')}, {'; '.join(parts)}"


def plot_html(case: Mapping[str, Any]) -> str | None:
    """None for a case that has nothing to plot."""
    cells = _tried_cells(case) if "cells" in case else []
    if not cells:
        return None
    caption = _caption(case)
    return f"<div>{_svg(case, cells, caption)}<div>{escape(caption)}</div></div>"
