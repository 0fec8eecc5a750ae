// Draws a case's plots and its histogram, at the width that they will have, so that their text keeps its size.
/* exported charts */
'use strict';

const PLOT = {height: 240, left: 56, right: 14, top: 20, bottom: 26};
const HISTOGRAM_WIDTH = 340;
const CHART_GAP = 20;
const MEASURE_NAMES = {max_ulp: 'error in ulp', max_nearby_ulp: 'error in ulp nearby', max_abs: 'absolute error'};

/** Both signs, by exponent, with more room for those near 1. @param {Span[]} spans @param {number} width */
function inputAxis(spans, width) {
  const exponents = spans.flatMap((each) => [each.inner, each.outer])
    .map((end) => Math.abs(Math.log2(Math.abs(end)))).filter(Number.isFinite);
  const reach = 1.12 * Math.max(8, ...exponents);
  const warp = (/** @type {number} */ exponent) => Math.asinh(exponent / 8);
  const half = (width - PLOT.left - PLOT.right) / 2;
  const place = (/** @type {number} */ value) => {
    const exponent = Number.isNaN(value) ? reach : Math.max(-reach, Math.min(reach, Math.log2(Math.abs(value))));
    return PLOT.left + half + (isNegative(value) ? -half : half) * (warp(exponent) / warp(reach) + 1) / 2;
  };
  const ticks = [0];
  for (const exponent of [0, 16, -16, 64, -64, 4, -4, 512, -512].filter((each) => Math.abs(each) < 0.8 * reach)) {
    const hasRoom = ticks.every((tick) => Math.abs(place(tick) - place(2 ** exponent)) > 38);
    if (hasRoom) ticks.push(2 ** exponent, -(2 ** exponent));
  }
  /** @param {Span} span @param {number} least */
  const box = ({inner, outer}, least = Number.isFinite(inner) ? 0 : 4) => {
    const ends = [place(inner), place(Number.isNaN(outer) ? inner : outer)];
    const wide = Math.max(Math.abs(ends[0] - ends[1]), least);
    return {x: (ends[0] + ends[1] - wide) / 2, width: wide};
  };
  return {ticks, place, box};
}

/** Linear while the errors are within a few dozen units. @param {number} largest @param {number} unit */
function errorAxis(largest, unit) {
  const linear = largest <= 32 * unit;
  const warp = (/** @type {number} */ error) => (linear ? error : Math.log10(unit + error) - Math.log10(unit));
  const top = warp(largest) * 1.12;
  const ticks = [0];
  if (linear) {
    const decade = 10 ** Math.floor(Math.log10(top / 5));
    const step = decade * ([1, 2, 5].find((factor) => top / (decade * factor) <= 6) ?? 10);
    for (let i = 1; i * step <= top; ++i) ticks.push(i * step);
  } else {
    const stride = Math.ceil(top / 6);
    for (let i = Math.round(Math.log10(unit)) + stride; warp(10 ** i) <= top; i += stride) ticks.push(10 ** i);
  }
  const height = PLOT.height - PLOT.top - PLOT.bottom;
  return {ticks, place: (/** @type {number} */ error) => PLOT.top + height * (1 - Math.min(warp(error) / top, 1))};
}

/** @param {string} kind @param {string} title @param {string[][]} legend @param {number} width @param {Node[]} marks */
function figure(kind, title, legend, width, marks) {
  const keys = legend.map(([className, text]) => html('span', `legend ${className}`, text));
  const node = html('figure', kind, html('figcaption', '', html('h3', '', title), ...keys),
    svg('svg', {viewBox: `0 0 ${width} ${PLOT.height}`, role: 'img', 'aria-label': title}, ...marks));
  node.style.width = `${width}px`;
  return node;
}

/**
 * A path with a level piece for each box. Neighbours are joined, and each run of them starts and ends at `floor`, if
 * that is given.
 * @param {{x: number, width: number, y: number}[]} boxes @param {number} [floor]
 */
function steppedPath(boxes, floor) {
  const touch = (/** @type {number} */ i) =>
    i > 0 && i < boxes.length && Math.abs(boxes[i - 1].x + boxes[i - 1].width - boxes[i].x) < 0.01;
  return boxes.map(({x, width, y}, i) => `${touch(i) ? '' : `M${x} ${floor ?? y}`}V${y}H${(x + width).toFixed(2)}` +
    (floor === undefined || touch(i + 1) ? '' : `V${floor}`)).join('');
}

/** @param {Stretch} stretch */
const stretchText = ({error, limit, over, mismatches}) => [short(error), limit !== undefined && `limit ${short(limit)}`,
  over && `${counted(over, 'input')} over the limit`, mismatches && counted(mismatches, 'mismatch', 'mismatches')]
  .filter(Boolean).join(', ');

/** @param {Item} item @param {Side[]} sides @param {number} argument @param {Measure} measure @param {number} width */
function errorPlot(item, sides, argument, measure, width) {
  const curves = sides.map(({name, result}) => ({name, ...curveOf(result, ARGUMENT_KEYS[argument], measure)}));
  const stretches = curves.flatMap((curve) => curve.stretches);
  if (stretches.length === 0) return [];
  const newest = curves[curves.length - 1];
  const {result} = sides[sides.length - 1];
  const isPair = sides.length > 1;
  const changed = argument === 0 ? item.comparison?.ranges ?? [] : [];

  const limits = newest.stretches.flatMap((each) => each.limit ?? []);
  const unit = (measure === 'max_abs' && limits.find((limit) => limit > 0)) || 1;
  const largest = Math.max(...curves.flatMap((curve) => [...curve.stretches, ...curve.dots]).map((each) => each.error));
  // A limit that grows with x would dwarf the errors, so it leaves the plot at the top.
  const grows = budgetsOf(result).some((budget) => budget.steps_per_abs_x);
  const highest = grows ? 4 * Math.max(largest, Math.min(...limits)) : Infinity;
  const top = Math.max(unit / 2, largest, ...limits.filter((limit) => limit <= highest));
  const x = inputAxis(stretches, width);
  const y = errorAxis(top, unit);
  const floor = y.place(0);

  const marks = changed.map((range) => svg('rect',
    {class: 'changed', y: PLOT.top, height: floor - PLOT.top, ...x.box({inner: numberIn(range.from), outer: numberIn(range.to)})}));
  for (const tick of y.ticks) {
    marks.push(svg('path', {class: 'grid', d: `M${PLOT.left} ${y.place(tick)}H${width - PLOT.right}`}),
      svg('text', {class: 'left', x: PLOT.left - 6, y: y.place(tick) + 4}, short(tick)));
  }
  for (const tick of x.ticks) {
    marks.push(svg('path', {class: 'axis', d: `M${x.place(tick)} ${floor + 4}V${tick === 0 ? PLOT.top : floor}`}),
      svg('text', {x: x.place(tick), y: floor + 18}, power(tick)));
  }
  curves.forEach((curve, row) => {
    const drawn = curve.stretches.filter((each) => Number.isFinite(each.inner) || each.error > 0);
    marks.push(svg('path', {class: `series ${curve.name}`,
      d: steppedPath(drawn.map((each) => ({...x.box(each), y: y.place(each.error)})), floor)}));
    const along = (/** @type {string} */ kind, /** @type {Span[]} */ spans) =>
      spans.map((span) => svg('rect', {class: kind, y: 4 + 7 * row, height: 5, ...x.box(span, 3)}));
    marks.push(...along('allowed', curve.allowed), ...along(isPair ? `over ${curve.name}` : 'over', curve.over));
  });
  const line = steppedPath(newest.stretches.flatMap((each, i) => {
    if (each.limit === undefined || each.limit > top) return [];
    // The line goes on over values that were not tried.
    const box = x.box(each);
    const before = newest.stretches[i - 1]?.limit === each.limit ? x.box(newest.stretches[i - 1]) : undefined;
    const start = before ? before.x + before.width : box.x;
    return {x: start, width: box.x + box.width - start, y: y.place(each.limit)};
  }));
  if (line) marks.push(svg('path', {class: 'limit', d: line}));
  marks.push(...newest.ownLimits.map((each) =>
    svg('path', {class: 'own-limit', d: steppedPath([{...x.box(each, 12), y: y.place(each.limit ?? 0)}])})));
  for (const stretch of newest.stretches) {
    const figures = curves.flatMap((curve) => curve.stretches.filter((each) => Object.is(each.inner, stretch.inner))
      .map((each) => (isPair ? `${curve.name}: ` : '') + stretchText(each)));
    marks.push(svg('rect', {class: 'hover', y: 0, height: floor, ...x.box(stretch)},
      svg('title', {}, [`${item.arguments[argument]} in ${interval(stretch.inner, stretch.outer)}`, ...figures].join('\n'))));
  }
  for (const {name, dots} of curves) {
    marks.push(...dots.map((dot) => svg('circle',
      {class: dot.isOver && !isPair ? 'over' : name, cx: x.place(dot.value), cy: y.place(dot.error), r: 2.5},
      svg('title', {}, `${short(dot.error)} at ${inputText(item, dot.args)}`))));
  }

  const legend = isPair ? sides.map(({name}) => [name, name]) : [];
  const limitText = new Set((result.regions ?? [result]).map((each) => each.budget_text)).size > 1 ? 'by region' : result.budget_text;
  const inUlp = /^\d+ steps?$/.test(limitText) ? `, drawn at ${short(Math.min(...limits))} ulp` : '';
  legend.push(line ? ['limit', `limit: ${limitText}${inUlp}`] : ['plain', `no line for the limit (${limitText})`]);
  if (line && newest.stretches.some((each) => Number.isFinite(each.inner) && each.limit === undefined)) {
    legend.push(['plain', 'no line where some inputs have no limit in this measure']);
  }
  if (curves.some((curve) => curve.dots.length)) legend.push(['dot new', 'worst inputs']);
  if (curves.some((curve) => curve.over.length)) legend.push([isPair ? 'plain' : 'mark over', 'along the top: over the limit']);
  if (curves.some((curve) => curve.allowed.length)) legend.push(['mark allowed', 'along the top: allowed mismatches']);
  if (changed.length) legend.push(['changed', 'bits changed']);
  return [figure('plot', `Largest ${MEASURE_NAMES[measure]}, by ${item.arguments[argument]}`, legend, width, marks)];
}

/** The bars are logarithmic: one input in billions must show. @param {Side[]} sides @param {number} fullWidth */
function histogram(sides, fullWidth) {
  const lists = sides.map(({result}) => result.histogram ?? []);
  const bins = lists.reduce((longest, list) => (list.length > longest.length ? list : longest));
  if (bins.length === 0) return [];
  const tallest = Math.log10(1 + Math.max(1, ...lists.flat().map((bin) => bin.count)));
  const floor = PLOT.height - PLOT.bottom;
  const pitch = (fullWidth - 20) / Math.max(bins.length, 3);
  const width = 0.84 * pitch / sides.length;
  const marks = bins.flatMap(({min_steps: from}, i) => {
    const bars = sides.flatMap(({name}, side) => {
      const count = lists[side][i]?.count ?? 0;
      if (count === 0) return [];
      const height = (floor - 30) * Math.log10(1 + count) / tallest;
      const x = 10 + (i + 0.08) * pitch + side * width;
      const label = count.toLocaleString('en', {notation: 'compact', maximumSignificantDigits: width > 36 ? 3 : 2});
      return [svg('rect', {class: name, x, y: floor - height, width: width - 1, height}, svg('title', {}, String(count))),
        svg('text', {x: x + width / 2, y: floor - height - 4 - (width < 28 ? 11 * side : 0)}, label)];
    });
    const text = from < 2 ? String(from) : `${power(from)}+`;
    return [...bars, svg('text', {x: 10 + (i + 0.5) * pitch, y: floor + 18}, text)];
  });
  return [figure('histogram', 'Outputs by steps off (log scale)', [], fullWidth, marks)];
}

/** The histogram goes beside the first plot if there is room. @param {Item} item @param {Side[]} sides @param {number} room */
function charts(item, sides, room) {
  const width = room < 900 ? room : Math.min(room - HISTOGRAM_WIDTH - CHART_GAP, 1100);
  const plots = measuresOf(sides[sides.length - 1].result).flatMap((measure) =>
    item.arguments.flatMap((_, argument) => errorPlot(item, sides, argument, measure, width)));
  const node = html('div', 'charts', ...plots.toSpliced(1, 0, ...histogram(sides, Math.min(room, HISTOGRAM_WIDTH))));
  node.style.columnGap = `${CHART_GAP}px`;
  return node;
}
