// Sorts and filters the page's table, and draws a case when its row is opened. Text from a report only ever
// becomes text nodes. The types are those of docs/report.schema.json, as far as they are used here.
'use strict';

/**
 * @typedef {{range?: Record<string, (number|string)[]>, max_ulp?: number, max_steps?: number,
 *   steps_per_abs_x?: number, max_abs?: number, bit_exact?: boolean, source?: string}} Budget
 * @typedef {{got: string, ulp?: number, mismatch?: string}} Output
 * @typedef {Output & {args: string[], expected: string, exact: string, verdict: string, check?: string,
 *   command?: string}} Sample
 * @typedef {{args: string[], change: string, old: Output, new: Output, exact: string}} ChangedInput
 * @typedef {{inputs: number, max_ulp?: number, max_abs?: number, failed?: number, known?: number,
 *   budget?: Budget, budget_text: string, ceiling_text?: string}} Region
 * @typedef {{argument: string, from: string, to: string, mismatches?: number, max_ulp: number,
 *   max_abs: number}} Band
 * @typedef {{grid: string, digests: string, max_ulp: number[], mismatches?: Record<string, number[][]>}} Cells
 * @typedef {Region & {worst: Sample[], mismatches: Record<string, number>, misrounded?: number,
 *   regions?: Region[], cells?: Cells, by_input?: Band[], histogram?: {min_steps: number, count: number}[],
 *   tensor?: {text: string}, search?: {text: string}}} Case
 * @typedef {{from: string, to: string, change: string, old_max_ulp: number, new_max_ulp: number}} ChangedRange
 * @typedef {{change: string, ranges?: ChangedRange[], retried?: ChangedInput[],
 *   inputs?: {worst: ChangedInput[]}}} Comparison
 * @typedef {{reason: string, evidence: {text: string, is_command: boolean}[], comparison?: Comparison,
 *   old?: Case, new?: Case}} Item
 * @typedef {{inner: number, outer: number, error: number, mismatches: number}} Stretch
 * @typedef {{name: string, result: Case}} Side
 */

const PLOT = {width: 860, height: 240, left: 52, right: 14, top: 16, bottom: 26};
const HISTOGRAM_WIDTH = 340;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const dataOf = (id) => JSON.parse(byId(id).textContent ?? '');

/** @param {string} tag @param {string} className @param {...(Node|string)} children */
function html(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Record<string, string|number>} attributes @param {...(Node|string)} children */
function svg(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {number|string} text A number, or a report's hex float, inf or nan. */
function numberIn(text) {
  const hex = /^(-?)0x([0-9a-f])\.?([0-9a-f]*)p([-+]\d+)$/.exec(String(text));
  if (!hex) return Number(String(text).replace('inf', 'Infinity'));
  return (hex[1] ? -1 : 1) * (parseInt(hex[2] + hex[3], 16) / 16 ** hex[3].length) * 2 ** Number(hex[4]);
}

/** @param {number|undefined} value */
function short(value) {
  if (value === undefined) return '';
  const rounded = Number(value.toPrecision(4));
  const size = Math.abs(rounded);
  return size !== 0 && (size >= 1e5 || size < 1e-3) ? rounded.toExponential().replace('+', '') : String(rounded);
}

/** @param {number} value */
const isNegative = (value) => value < 0 || Object.is(value, -0);

/** @param {number} value Zero, infinite or a power of two. */
function power(value) {
  const size = Math.abs(value);
  const sign = isNegative(value) ? '−' : '';
  if (!Number.isFinite(size)) return `${sign}∞`;
  if (size === 0 || (size >= 0.25 && size <= 256)) return sign + size;
  const raised = [...String(Math.round(Math.log2(size)))].map((c) => (c === '-' ? '⁻' : '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(c)]));
  return `${sign}2${raised.join('')}`;
}

/** @param {number} inner @param {number} outer */
function interval(inner, outer) {
  if (!Number.isFinite(inner)) return `${power(inner)} or NaN`;
  return isNegative(inner) ? `(${power(outer)}, ${power(inner)}]` : `[${power(inner)}, ${power(outer)})`;
}

/** @param {Cells} cells @returns {Stretch[]} Those that were tried, in the order of the number line. */
function stretchesOfCells(cells) {
  const edges = [...dataOf('grids')[cells.grid], Infinity, NaN];
  const half = cells.max_ulp.length / 2;
  const mismatches = Object.values(cells.mismatches ?? {}).flat();
  return cells.max_ulp
    .map((error, cell) => {
      const [sign, place] = cell < half ? [-1, half - 1 - cell] : [1, cell - half];
      const count = mismatches.reduce((sum, [where, more]) => sum + (where === cell ? more : 0), 0);
      return {inner: sign * edges[place], outer: sign * edges[place + 1], error, mismatches: count};
    })
    .filter((_, cell) => !cells.digests.startsWith('00000000', 8 * cell));
}

/** @param {Case} result @param {string} argument @param {'max_ulp'|'max_abs'} measure @returns {Stretch[]} */
function stretchesOf(result, argument, measure) {
  if (result.cells && argument === 'x' && measure === 'max_ulp') return stretchesOfCells(result.cells);
  return (result.by_input ?? [])
    .filter((band) => band.argument === argument)
    .map((band) => ({
      inner: numberIn(band.from), outer: numberIn(band.to), error: band[measure], mismatches: band.mismatches ?? 0,
    }));
}

/** @param {Case} result */
const budgetsOf = (result) => (result.regions ?? [result]).flatMap((region) => region.budget ?? []);

/**
 * The limit at one value of an argument. A result that is n steps off is up to n + 1/2 ulp off.
 * @param {Case} result @param {string} argument @param {'max_ulp'|'max_abs'} measure @param {number} value
 */
function limitAt(result, argument, measure, value) {
  const budget = budgetsOf(result).findLast((each) =>
    Object.entries(each.range ?? {}).every(([key, [low, high]]) => {
      const compared = {[argument]: value, [`|${argument}|`]: Math.abs(value)}[key];
      return numberIn(low) <= compared && compared <= numberIn(high);
    }));
  if (!budget || measure === 'max_abs') return budget?.max_abs;
  const steps = budget.bit_exact ? 0 : budget.max_steps;
  if (steps === undefined) return budget.max_ulp;
  const growth = argument === 'x' ? Math.floor((budget.steps_per_abs_x ?? 0) * Math.abs(value)) : 0;
  return Math.max(steps + growth + 0.5, budget.max_ulp ?? 0);
}

/** Both signs, by exponent, with more room for those near 1. @param {Stretch[]} stretches */
function inputAxis(stretches) {
  const exponents = stretches.flatMap((each) => [each.inner, each.outer])
    .map((end) => Math.abs(Math.log2(Math.abs(end)))).filter(Number.isFinite);
  const reach = 1.12 * Math.max(8, ...exponents);
  const warp = (/** @type {number} */ exponent) => Math.asinh(exponent / 8);
  const half = (PLOT.width - PLOT.left - PLOT.right) / 2;
  const middle = PLOT.left + half;
  return {
    ticks: [0, 4, -4, 16, -16, 64, -64, 512, -512]
      .filter((exponent) => Math.abs(exponent) < 0.8 * reach && (reach < 20 || Math.abs(exponent) !== 4))
      .flatMap((exponent) => [2 ** exponent, -(2 ** exponent)]),
    place(/** @type {number} */ value) {
      const exponent = Math.max(-reach, Math.min(reach, Math.log2(Math.abs(value))));
      return middle + (isNegative(value) ? -half : half) * (warp(exponent) / warp(reach) + 1) / 2;
    },
    value(/** @type {number} */ place) {
      const exponent = 8 * Math.sinh((2 * Math.abs(place - middle) / half - 1) * warp(reach));
      return Math.sign(place - middle) * Math.min(2 ** exponent, Number.MAX_VALUE);
    },
  };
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

/** @param {string} title @param {[string, string][]} legend @param {number} width @param {Node[]} marks */
function figure(title, legend, width, marks) {
  const keys = legend.map(([className, text]) => html('span', `legend ${className}`, text));
  return html('figure', width === PLOT.width ? 'plot' : 'histogram', html('h3', '', title, ...keys),
    svg('svg', {viewBox: `0 0 ${width} ${PLOT.height}`, role: 'img', 'aria-label': title}, ...marks));
}

/** @param {Side[]} sides @param {ChangedRange[]} changed @param {string} argument @param {'max_ulp'|'max_abs'} measure */
function errorPlot(sides, changed, argument, measure) {
  const series = sides.map(({name, result}) => ({name, stretches: stretchesOf(result, argument, measure)}));
  const all = series.flatMap((each) => each.stretches);
  if (all.length === 0) return [];
  const x = inputAxis(all);
  const {result} = sides[sides.length - 1];
  const limits = Array.from({length: PLOT.width - PLOT.left - PLOT.right},
    (_, i) => limitAt(result, argument, measure, x.value(PLOT.left + i + 0.5)));
  const least = Math.min(...limits.map((limit) => limit ?? Infinity));
  const unit = measure === 'max_abs' && least > 0 && least < Infinity ? least : 1;
  const y = errorAxis(Math.max(unit / 2, least < Infinity ? least : 0, ...all.map((each) => each.error)), unit);
  const floor = y.place(0);
  const extent = (/** @type {number} */ inner, /** @type {number} */ outer) => {
    const ends = [x.place(inner), x.place(Number.isNaN(outer) ? inner : outer)];
    return {x: Math.min(...ends), width: Math.max(Math.abs(ends[0] - ends[1]), Number.isFinite(inner) ? 0 : 4)};
  };

  const marks = changed.map((range) => svg('rect',
    {class: 'changed', y: PLOT.top, height: floor - PLOT.top, ...extent(numberIn(range.from), numberIn(range.to))}));
  for (const tick of y.ticks) {
    marks.push(svg('path', {class: 'grid', d: `M${PLOT.left} ${y.place(tick)}H${PLOT.width - PLOT.right}`}),
      svg('text', {class: 'left', x: PLOT.left - 6, y: y.place(tick) + 4}, short(tick)));
  }
  for (const tick of [0, ...x.ticks]) {
    marks.push(svg('path', {class: 'axis', d: `M${x.place(tick)} ${floor + 4}V${tick === 0 ? PLOT.top : floor}`}),
      svg('text', {x: x.place(tick), y: floor + 18}, power(tick)));
  }
  series.forEach(({name, stretches}, row) => {
    let outline = '';
    let end = NaN;
    for (const each of stretches) {
      const box = extent(each.inner, each.outer);
      if (each.mismatches) {
        marks.push(svg('rect', {class: sides.length > 1 ? name : 'mismatch', x: box.x, width: Math.max(box.width, 3),
          y: 3 + 6 * row, height: 5}));
      }
      if (!Number.isFinite(each.inner)) continue;
      if (!(Math.abs(box.x - end) < 0.01)) outline += `${outline && `V${floor}`}M${box.x} ${floor}`;
      end = box.x + box.width;
      outline += `V${y.place(each.error)}H${end}`;
    }
    if (outline) marks.push(svg('path', {class: `series ${name}`, d: `${outline}V${floor}`}));
  });
  const line = limits.map((limit, i) => (limit === undefined ? ''
    : `${limits[i - 1] === undefined ? 'M' : 'L'}${PLOT.left + i} ${y.place(limit)}h1`)).join('');
  if (line) marks.push(svg('path', {class: 'limit', d: line}));
  for (const {inner, outer} of series[series.length - 1].stretches) {
    const figures = series.flatMap(({name, stretches}) => stretches.filter((each) => Object.is(each.inner, inner))
      .map((each) => `${sides.length > 1 ? `${name}: ` : ''}${short(each.error)}` +
        (each.mismatches ? `, ${each.mismatches} mismatches` : '')));
    marks.push(svg('rect', {class: 'hover', y: 0, height: floor, ...extent(inner, outer)},
      svg('title', {}, [`${argument} in ${interval(inner, outer)}`, ...figures].join('\n'))));
  }

  /** @type {[string, string][]} */
  const legend = sides.length > 1 ? sides.map(({name}) => [name, name]) : [];
  if (line) legend.push(['limit', (result.regions?.length ?? 1) > 1 ? 'budget' : `budget: ${result.budget_text}`]);
  if (changed.length) legend.push(['changed', 'bits changed']);
  if (all.some((each) => each.mismatches)) legend.push([sides.length > 1 ? 'plain' : 'mismatch', 'mismatches are marked along the top']);
  const title = `Largest ${measure === 'max_abs' ? 'absolute error' : 'error in ulp'}, by ${argument}`;
  return [figure(title, legend, PLOT.width, marks)];
}

/** The bars are logarithmic: one input in billions must show. @param {Side[]} sides */
function histogram(sides) {
  const lists = sides.map(({result}) => result.histogram ?? []);
  const bins = lists.reduce((longest, list) => (list.length > longest.length ? list : longest));
  if (bins.length === 0) return [];
  const tallest = Math.log10(1 + Math.max(1, ...lists.flat().map((bin) => bin.count)));
  const floor = PLOT.height - PLOT.bottom;
  const pitch = (HISTOGRAM_WIDTH - 20) / Math.max(bins.length, 3);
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
  return [figure('Outputs by steps off (log scale)', [], HISTOGRAM_WIDTH, marks)];
}

/** @param {string} title @param {string[]} headings @param {string[][]} rows */
function listing(title, headings, rows) {
  if (rows.length === 0) return [];
  const head = html('tr', '', ...headings.map((text) => html('th', '', text)));
  const body = rows.map((row) => html('tr', 'values', ...row.map((text) => html('td', '', text))));
  return [html('h3', '', title), html('div', 'scroll', html('table', '', head, ...body))];
}

/** @param {string} text */
function command(text) {
  const code = html('code', '', text);
  const copy = html('button', '', 'Copy');
  copy.onclick = () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(text);
  };
  return html('div', 'command', code, copy);
}

/** @param {Output} output */
const errorText = (output) => (output.mismatch ? `${output.mismatch} mismatch` : `${short(output.ulp)} ulp`);
/** @param {string[]} args */
const inputText = (args) => args.join(', ') + (args.length === 1 && args[0].includes('p') ? ` (${short(numberIn(args[0]))})` : '');

/** @param {Comparison|undefined} comparison */
function changeListings(comparison) {
  const inputs = [...(comparison?.inputs?.worst ?? []), ...(comparison?.retried ?? [])];
  return [
    ...listing('Changed inputs with the largest errors', ['', 'input', 'old', 'error', 'new', 'error', 'truth'],
      inputs.map((each) => [each.change, inputText(each.args), each.old.got, errorText(each.old), each.new.got,
        errorText(each.new), each.exact])),
    ...listing('Where bits changed', ['', 'x', 'old max ulp', 'new max ulp'], (comparison?.ranges ?? []).map((each) =>
      [each.change, interval(numberIn(each.from), numberIn(each.to)),
        // A range can be worse under a largest error that fell, and those figures would only contradict it.
        ...(each.change === 'worse' && each.new_max_ulp <= each.old_max_ulp
          ? ['', ''] : [short(each.old_max_ulp), short(each.new_max_ulp)])])),
  ];
}

/** @param {Case} result @param {string} which */
function resultListings(result, which) {
  const regions = (result.regions ?? [result]).filter((region) => region.budget || region.ceiling_text);
  return [
    ...listing(`Worst inputs${which}`, ['', result.tensor ? 'element' : 'input', 'got', 'correctly rounded', 'error', 'truth'],
      (result.worst ?? []).map((each) => [each.verdict, inputText(each.args) + (each.check ? ` of ${each.check}` : ''),
        each.got, each.expected, errorText(each), each.exact])),
    ...listing(`Budget${which}`, ['limit', 'known up to', 'inputs', 'failed', 'known', 'max ulp', 'max abs', 'source'],
      regions.map((each) => [each.budget_text, each.ceiling_text ?? '', String(each.inputs), String(each.failed ?? 0),
        String(each.known ?? 0), short(each.max_ulp), short(each.max_abs), each.budget?.source ?? ''])),
  ];
}

/** @param {Item} item */
function detail(item) {
  const sides = /** @type {const} */ (['old', 'new']).flatMap((name) => {
    const result = item[name];
    const repeats = name === 'old' && item.comparison?.change === 'identical';
    return result?.inputs && !repeats ? [{name, result}] : [];
  });
  const notes = [item.reason, ...item.evidence.filter((line) => !line.is_command).map((line) => line.text)];
  const commands = item.evidence.filter((line) => line.is_command).map((line) => line.text);
  const charts = [];
  const listings = [];
  if (sides.length) {
    const {name, result} = sides[sides.length - 1];
    notes.push(result.tensor?.text ?? '', result.search?.text ?? '',
      Object.entries(result.mismatches).map(([kind, count]) => `${count} ${kind} mismatches`).join(', '));
    const worst = result.worst[0]?.command;
    if (worst && !commands.some((text) => text === worst || text.includes(' eval '))) commands.unshift(worst);
    const hasAbsoluteLimit = budgetsOf(result).some((budget) => budget.max_abs !== undefined);
    charts.push(...errorPlot(sides, item.comparison?.ranges ?? [], 'x', 'max_ulp'), ...histogram(sides),
      ...['y', 'z', 'w'].flatMap((argument) => errorPlot(sides, [], argument, 'max_ulp')),
      ...(hasAbsoluteLimit ? errorPlot(sides, [], 'x', 'max_abs') : []));
    listings.push(...changeListings(item.comparison), ...resultListings(result, item.old ? `, ${name}` : ''));
  }
  return [...notes.filter(Boolean).map((text) => html('p', 'note', text)), html('div', 'charts', ...charts),
    html('h3', '', 'To reproduce'), ...commands.map(command), ...listings];
}

const table = /** @type {HTMLTableElement} */ (byId('cases'));
const filter = /** @type {HTMLInputElement} */ (byId('filter'));
const rows = [...table.tBodies[0].rows];
/** @type {Map<HTMLTableRowElement, HTMLElement>} */
const details = new Map();
/** @type {Set<string>} */
const chosenOutcomes = new Set();

/** @param {HTMLTableRowElement} row */
function toggle(row) {
  details.get(row)?.remove();
  if (!details.delete(row)) {
    const cell = html('td', '', ...detail(dataOf(`item-${row.dataset.item}`)));
    cell.setAttribute('colspan', String(row.cells.length));
    const opened = html('tr', 'detail', cell);
    details.set(row, opened);
    row.after(opened);
  }
  row.setAttribute('aria-expanded', String(details.has(row)));
}

function applyFilter() {
  const pieces = filter.value.trim().toLowerCase().split(/[*\s]+/);
  for (const row of rows) {
    const id = row.cells[1].textContent ?? '';
    const end = pieces.reduce((from, piece) => {
      const found = from < 0 ? -1 : id.indexOf(piece, from);
      return found < 0 ? -1 : found + piece.length;
    }, 0);
    row.hidden = end < 0 || (chosenOutcomes.size > 0 && !chosenOutcomes.has(row.dataset.outcome ?? ''));
    details.get(row)?.toggleAttribute('hidden', row.hidden);
  }
  byId('shown').textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} cases`;
}

/** Numbers start with the largest, and empty cells always come last. @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const order = heading.getAttribute('aria-sort');
  const descending = order ? order === 'ascending' : heading.classList.contains('number');
  for (const other of table.rows[0].cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', descending ? 'descending' : 'ascending');
  const collator = new Intl.Collator('en', {numeric: true});
  rows.sort((one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex]);
    if (!a.textContent || !b.textContent) return Number(!a.textContent) - Number(!b.textContent);
    const difference = Number(a.dataset.value) - Number(b.dataset.value) || collator.compare(a.textContent, b.textContent);
    return descending ? -difference : difference;
  });
  table.tBodies[0].append(...rows.flatMap((row) => [row, details.get(row) ?? []].flat()));
}

function openLinkedCase() {
  const row = rows.find((each) => `#${each.cells[1].textContent}` === location.hash);
  if (row && !details.has(row)) toggle(row);
  row?.scrollIntoView({block: 'center'});
  return row;
}

for (const outcome of new Set(rows.map((row) => row.dataset.outcome ?? ''))) {
  const button = html('button', '', `${outcome} ${rows.filter((row) => row.dataset.outcome === outcome).length}`);
  button.onclick = () => {
    if (!chosenOutcomes.delete(outcome)) chosenOutcomes.add(outcome);
    button.setAttribute('aria-pressed', String(chosenOutcomes.has(outcome)));
    applyFilter();
  };
  byId('outcomes').append(button);
}
for (const heading of table.rows[0].cells) heading.onclick = () => sortBy(heading);
for (const row of rows) {
  row.onclick = () => toggle(row);
  row.onkeydown = (event) => event.key === 'Enter' ? toggle(row) : undefined;
}
filter.oninput = applyFilter;
onhashchange = openLinkedCase;
applyFilter();
if (!openLinkedCase() && rows[0]?.querySelector('.bad')) toggle(rows[0]);
