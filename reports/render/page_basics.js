// What the page's scripts share: the types of its data, and how numbers are read and written. The scripts are
// joined into one, with this first. Text from a report only ever becomes text nodes.
/* exported byId, dataOf, html, svg, numberIn, short, counted, isNegative, power, interval, inputText */
'use strict';

/**
 * These are the types of docs/report.schema.json, as far as they are used here, and what html.cpp adds.
 * @typedef {{range?: Record<string, (number|string)[]>, max_ulp?: number, max_nearby_ulp?: number,
 *   max_steps?: number, steps_per_abs_x?: number, max_abs?: number, bit_exact?: boolean,
 *   known_failure?: string, source?: string}} Budget
 * @typedef {{got: string, ulp?: number, mismatch?: string}} Output
 * @typedef {Output & {args: string[], expected: string, exact: string, verdict: string, check?: string}} Sample
 * @typedef {{args: string[], verdict: string, max_ulp?: number, max_nearby_ulp?: number, max_abs?: number}} ListedInput
 * @typedef {{args: string[], change: string, old: Output, new: Output, exact: string}} ChangedInput
 * @typedef {{inputs: number, max_ulp?: number, max_nearby_ulp?: number, max_abs?: number, failed?: number,
 *   known?: number, budget?: Budget, known_failure?: Budget, budget_text: string, ceiling_text?: string}} Region
 * @typedef {{argument: string, from: string, to: string, mismatches?: number, max_ulp: number,
 *   max_nearby_ulp?: number, max_abs: number}} Band
 * @typedef {{grid: string, digests: string, max_ulp: number[], mismatches?: Record<string, number[][]>,
 *   failed?: number[][], known?: number[][], steps?: unknown}} Cells
 * @typedef {Region & {worst: Sample[], listed: ListedInput[], rounding_ulp: number, mismatches: Record<string, number>,
 *   regions?: Region[], cells?: Cells, by_input?: Band[], unpromised?: Band[],
 *   histogram?: {min_steps: number, count: number}[], tensor?: {text: string}, search?: {text: string}}} Case
 * @typedef {{from: string, to: string, change: string, old_max_ulp: number, new_max_ulp: number}} ChangedRange
 * @typedef {{change: string, ranges?: ChangedRange[], retried?: ChangedInput[],
 *   inputs?: {compared: number, changed: number, undecided: number, worst: ChangedInput[]}}} Comparison
 * @typedef {{arguments: string[], reproduce: {text: string, is_command: boolean}[], comparison?: Comparison,
 *   old?: Case, new?: Case}} Item
 * @typedef {{name: string, result: Case}} Side
 */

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

/** @param {number} count @param {string} one @param {string} several */
const counted = (count, one, several = `${one}s`) => `${count.toLocaleString('en')} ${count === 1 ? one : several}`;

/** "a = 0x1p+1 (2), x = inf". The lanes of a packet have no names. @param {Item} item @param {string[]} args */
function inputText(item, args) {
  if (item.arguments.length === 0) return args.join(', ');
  return args.map((text, i) => `${item.arguments[i]} = ${text}${text.includes('p') ? ` (${short(numberIn(text))})` : ''}`).join(', ');
}
