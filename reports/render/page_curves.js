// Works out what a plot shows: the largest error along one argument, the limit, and where the limit was broken.
/* exported ARGUMENT_KEYS, budgetsOf, curveOf, measuresOf */
'use strict';

/**
 * A span is the values of an argument from its end nearer zero to its other end. A stretch is a cell or a band.
 * @typedef {'max_ulp'|'max_nearby_ulp'|'max_abs'} Measure
 * @typedef {{inner: number, outer: number}} Span
 * @typedef {Span & {error: number, mismatches: number, over: number, limit?: number}} Stretch
 * @typedef {{value: number, error: number, isOver: boolean, args: string[]}} Dot
 * @typedef {{stretches: Stretch[], dots: Dot[], ownLimits: Stretch[], over: Span[], allowed: Span[]}} Curve
 */

// What reports and budget files call the arguments of every function.
const ARGUMENT_KEYS = ['x', 'y', 'z', 'w'];

/** @param {Case} result */
const budgetsOf = (result) => (result.regions ?? [result]).flatMap((region) => region.budget ?? []);

/** A report gives the error in ulp nearby only where it is not the error in ulp. @param {Case} result */
const nearbyDiffers = (result) =>
  [result, ...result.regions ?? [], ...result.by_input ?? []].some((each) => each.max_nearby_ulp !== undefined);

/** The error in ulp is always plotted. Those in which the limit is stated come before it. @param {Case} result */
function measuresOf(result) {
  /** @type {Measure[]} */
  const others = nearbyDiffers(result) ? ['max_nearby_ulp', 'max_abs'] : ['max_abs'];
  return [...others.filter((measure) => budgetsOf(result).some((budget) => budget[measure] !== undefined)),
    /** @type {Measure} */ ('max_ulp')];
}

/** @param {Span} span @param {number} value */
function spanHolds({inner, outer}, value) {
  if (!Number.isFinite(inner) || !Number.isFinite(value)) return !Number.isFinite(inner) && !Number.isFinite(value);
  return isNegative(inner) === isNegative(value) && Math.abs(inner) <= Math.abs(value) && Math.abs(value) < Math.abs(outer);
}

/** @param {Cells} cells @returns {Stretch[]} Those that were tried, in the order of the number line. */
function stretchesOfCells(cells) {
  const edges = [...dataOf('grids')[cells.grid], Infinity, NaN];
  const half = cells.max_ulp.length / 2;
  const stretches = cells.max_ulp.map((error, cell) => {
    const [sign, place] = cell < half ? [-1, half - 1 - cell] : [1, cell - half];
    return {inner: sign * edges[place], outer: sign * edges[place + 1], error, mismatches: 0, over: 0};
  });
  for (const [cell, count] of Object.values(cells.mismatches ?? {}).flat()) stretches[cell].mismatches += count;
  for (const [cell, count] of [...cells.failed ?? [], ...cells.known ?? []]) stretches[cell].over += count;
  return stretches.filter((_, cell) => !cells.digests.startsWith('00000000', 8 * cell));
}

/** @param {Case} result @param {string} key @param {Measure} measure @returns {Stretch[]} */
function stretchesOfBands(result, key, measure) {
  // The `unpromised` bands have what a search found, which the others lack.
  const bands = [...result.by_input ?? [], ...result.unpromised ?? []].filter((band) => band.argument === key);
  return (result.by_input ?? []).filter((band) => band.argument === key).map(({from, to, mismatches = 0}) => ({
    inner: numberIn(from), outer: numberIn(to), mismatches, over: 0,
    error: Math.max(...bands.filter((band) => band.from === from).map((band) => band[measure] ?? band.max_ulp)),
  }));
}

/**
 * The budgets that may hold where one argument has a value. The last whose ranges hold an input is its budget, so
 * there are several if that depends on another argument.
 * @param {Budget[]} budgets @param {string} key @param {number} value
 */
function budgetsAt(budgets, key, value) {
  const found = [];
  for (const budget of budgets.toReversed()) {
    const ranges = Object.entries(budget.range ?? {});
    const own = ranges.filter(([name]) => name.includes(key));
    const holds = own.every(([name, [low, high]]) => {
      const compared = name === key ? value : Math.abs(value);
      return numberIn(low) <= compared && compared <= numberIn(high);
    });
    if (holds) found.push(budget);
    if (holds && own.length === ranges.length) break;
  }
  return found;
}

/**
 * Sets each stretch's limit to the loosest of any input in it, or to none if some input has none in this measure.
 * @param {Case} result @param {string} key @param {Measure} measure @param {Stretch[]} stretches
 * @param {(stretch: Stretch) => boolean} isWithin Whether every input of a stretch is known to have met its limit.
 */
function setLimits(result, key, measure, stretches, isWithin) {
  const budgets = budgetsOf(result);
  const nearbyIsUlp = !nearbyDiffers(result);
  const rangeEnds = budgets.flatMap((budget) => Object.values(budget.range ?? {}).flat()).map(numberIn)
    .flatMap((end) => [end, -end]);
  for (const stretch of stretches.filter((each) => Number.isFinite(each.inner))) {
    // Every type has a value between this one and the stretch's outer end.
    const inside = Number.isFinite(stretch.outer) ? stretch.outer * (1 - 2 ** -8) : stretch.inner * 1.5;
    const last = stretch.inner === stretch.outer ? stretch.inner : inside;
    const here = [stretch.inner, last, ...rangeEnds.filter((end) => spanHolds(stretch, end))]
      .flatMap((value) => budgetsAt(budgets, key, value));
    // A result that is n steps from the correctly rounded one is up to n ulp and one rounding from the truth.
    const stepsInUlp = (/** @type {Budget} */ {bit_exact, max_steps = bit_exact ? 0 : -Infinity, steps_per_abs_x}) => {
      const growth = steps_per_abs_x ? Math.floor(steps_per_abs_x * (key === 'x' ? Math.abs(last) : Infinity)) : 0;
      return measure === 'max_ulp' ? max_steps + growth + result.rounding_ulp : -Infinity;
    };
    const limits = here.map((budget) => Math.max(budget[measure] ?? -Infinity, stepsInUlp(budget),
      measure === 'max_ulp' && nearbyIsUlp ? budget.max_nearby_ulp ?? -Infinity : -Infinity));
    if (limits.length === 0 || !limits.every(Number.isFinite)) continue;
    const limit = Math.max(...limits);
    // A cell's error is rounded to five digits.
    if (stretch.error <= limit * 1.0001 || !isWithin(stretch)) {
      stretch.limit = limit;
    } else if (here.some((budget) => stretch.error <= 2 * stepsInUlp(budget))) {
      // Where the truth is just under a power of two, each step beyond that power is 2 ulp.
      stretch.limit = stretch.error;
    }
    // Otherwise the error met a limit in another measure, so this one does not bind here.
  }
}

/** @param {Case} result @param {string} key @param {Measure} measure @returns {Curve} */
function curveOf(result, key, measure) {
  const cells = result.cells && key === 'x' ? stretchesOfCells(result.cells) : undefined;
  const stretches = cells && measure === 'max_ulp' ? cells : stretchesOfBands(result, key, measure);
  const listed = result.listed.map((input) => ({
    args: input.args, value: numberIn(input.args[ARGUMENT_KEYS.indexOf(key)]), error: input[measure] ?? NaN,
    isOver: input.verdict === 'fail' || input.verdict === 'known',
  }));

  // Cells and bands hold only the fixed inputs. What a search found is among the listed ones.
  const dots = listed.filter((dot) => dot.error > 0);
  for (const dot of dots) {
    const stretch = stretches.findLast((each) => spanHolds(each, dot.value));
    if (stretch) stretch.error = Math.max(stretch.error, dot.error);
  }

  // Only cells count the inputs that broke their limit, and those of older reports leave out known failures.
  const isCounted = cells && (result.cells?.steps || !result.known);
  const hasBadMismatches = Object.keys(result.mismatches).length > 0;
  const isBroken = (/** @type {Stretch} */ each) => each.over > 0 || (!isCounted && hasBadMismatches && each.mismatches > 0);
  const over = [...(cells ?? stretches).filter(isBroken),
    ...listed.filter((dot) => dot.isOver).map(({value}) => ({inner: value, outer: value}))];
  const allowed = (cells ?? stretches).filter((each) => each.mismatches > 0 && !isBroken(each));
  setLimits(result, key, measure, stretches, (stretch) =>
    !(result.failed || result.known) || Boolean(isCounted && !over.some(({inner}) => spanHolds(stretch, inner))));

  // An input may break a limit that is tighter than the loosest of its stretch, and then that limit is shown too.
  const broken = dots.filter((dot) => dot.isOver)
    .map(({value, error}) => /** @type {Stretch} */ ({inner: value, outer: value, error, mismatches: 0, over: 1}));
  setLimits(result, key, measure, broken, () => false);
  const ownLimits = broken.filter(({inner, error, limit}) => limit !== undefined && limit < error &&
    !stretches.some((each) => spanHolds(each, inner) && (each.limit ?? Infinity) < error));
  return {stretches, dots, ownLimits, over, allowed};
}
