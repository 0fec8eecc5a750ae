// What is shown under a row when it is opened.
/* exported detail */
'use strict';

/** @param {string} title @param {string[]} headings @param {string[][]} rows */
function listing(title, headings, rows) {
  if (rows.length === 0) return [];
  const head = html('tr', '', ...headings.map((text) => html('th', '', text)));
  const body = rows.map((row) => html('tr', 'values', ...row.map((text) => html('td', text.length > 50 ? 'long' : '', text))));
  return [html('h3', '', title), html('div', 'scroll', html('table', '', head, ...body))];
}

/** @param {string} text */
function command(text) {
  const code = html('code', '', text);
  const copy = html('button', '', 'Copy');
  copy.setAttribute('aria-live', 'polite');
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = 'Copied';
    } catch {
      // A browser may refuse, and has no clipboard for a page that is served without TLS.
      getSelection()?.selectAllChildren(code);
      copy.textContent = 'Press Ctrl+C';
    }
    setTimeout(() => (copy.textContent = 'Copy'), 3000);
  };
  return html('div', 'command', code, copy);
}

/** @param {Output} output */
const errorText = (output) => (output.mismatch ? `${output.mismatch} mismatch` : `${short(output.ulp)} ulp`);

/** @param {Item} item */
function changeListings(item) {
  const inputs = [...item.comparison?.inputs?.worst ?? [], ...item.comparison?.retried ?? []];
  return [
    ...listing('Changed inputs with the largest errors', ['', 'input', 'old', 'error', 'new', 'error', 'truth'],
      inputs.map((each) => [each.change, inputText(item, each.args), each.old.got, errorText(each.old), each.new.got,
        errorText(each.new), each.exact])),
    ...listing('Where bits changed', ['', item.arguments[0] ?? 'x', 'old max ulp', 'new max ulp'],
      (item.comparison?.ranges ?? []).map((each) =>
        [each.change, interval(numberIn(each.from), numberIn(each.to)),
          // A range can be worse under a largest error that fell, and those figures would only contradict it.
          ...(each.change === 'worse' && each.new_max_ulp <= each.old_max_ulp
            ? ['', ''] : [short(each.old_max_ulp), short(each.new_max_ulp)])])),
  ];
}

/** @param {Item} item @param {Case} result @param {string} which */
function resultListings(item, result, which) {
  const regions = result.regions ?? [result];
  const count = (value = 0) => value.toLocaleString('en');
  return [
    ...listing(`Worst inputs${which}`, ['', result.tensor ? 'element' : 'input', 'error', 'got', 'correctly rounded', 'truth'],
      result.worst.map((each) => [each.verdict, inputText(item, each.args) + (each.check ? ` of ${each.check}` : ''),
        errorText(each), each.got, each.expected, each.exact])),
    ...listing(`Budget${which}`, ['limit', 'inputs', 'failed', 'known', 'max ulp', 'max abs', 'source'],
      regions.filter((each) => each.budget || each.known_failure).map((each) => [each.budget_text, count(each.inputs),
        count(each.failed), count(each.known), short(each.max_ulp), short(each.max_abs), each.budget?.source ?? ''])),
    ...listing(`Known failures${which}`, ['ceiling', 'inputs', 'known', 'reason'],
      regions.filter((each) => each.known_failure).map((each) => [each.ceiling_text ?? '', count(each.inputs),
        count(each.known), each.known_failure?.known_failure ?? ''])),
  ];
}

/** @param {Item} item @param {Case} result */
function notesOn(item, result) {
  const over = (result.failed ?? 0) + (result.known ?? 0);
  const mismatches = Object.entries(result.mismatches)
    .map(([kind, count]) => counted(count, `${kind} mismatch`, `${kind} mismatches`)).join(', ');
  const changes = item.comparison?.inputs;
  const keys = ARGUMENT_KEYS.slice(0, item.arguments.length).join(', ');
  return [
    changes && `Of ${counted(changes.compared, 'input')}, ${changes.changed.toLocaleString('en')} gave other bits.`,
    item.old?.inputs && item.new?.inputs && item.comparison?.change !== 'identical' &&
      `Over all inputs, the largest error was ${short(item.old.max_ulp)} ulp, and is now ${short(item.new.max_ulp)}.`,
    changes?.undecided && `The truth was undecided at ${counted(changes.undecided, 'changed input')}.`,
    over && `Over the limit: ${counted(over, 'output')}${mismatches && `, with ${mismatches}`}.`,
    result.tensor?.text && `The checks of its sums found: ${result.tensor.text}.`,
    result.search?.text,
    keys !== item.arguments.join(', ') && `The arguments are (${item.arguments.join(', ')}). Budget files and reports call them (${keys}).`,
  ].flatMap((text) => text || []);
}

/** @param {Item} item @param {string} outcome @param {number} width */
function detail(item, outcome, width) {
  const sides = /** @type {const} */ (['old', 'new']).flatMap((name) => {
    const result = item[name];
    const repeats = name === 'old' && item.comparison?.change === 'identical';
    return result?.inputs && !repeats ? [{name, result}] : [];
  });
  const meaning = html('p', 'note', html('b', '', `${outcome}: `), meaningOf(outcome));
  const lines = item.reproduce.map((line) => (line.is_command ? command(line.text) : html('p', 'note', line.text)));
  const reproduce = lines.length ? [html('section', 'reproduce', html('h3', '', 'To reproduce'), ...lines)] : [];
  if (sides.length === 0) return [meaning, ...reproduce];
  const {name, result} = sides[sides.length - 1];
  return [meaning, ...notesOn(item, result).map((text) => html('p', 'note', text)), charts(item, sides, width), ...reproduce,
    ...changeListings(item), ...resultListings(item, result, item.old ? `, ${name}` : '')];
}
