// Runs the page's table: it sorts, filters and opens rows, and keeps the open case in the address.
'use strict';

const table = /** @type {HTMLTableElement} */ (byId('cases'));
const filter = /** @type {HTMLInputElement} */ (byId('filter'));
const headings = [...table.rows[0].cells];
const rows = [...table.tBodies[0].rows];
/** @type {Map<HTMLTableRowElement, HTMLElement>} The open rows, in the order in which they were opened. */
const details = new Map();
/** @type {Set<string>} */
const chosenOutcomes = new Set();

/** @param {HTMLTableRowElement} row */
const idOf = (row) => row.cells[1].textContent ?? '';
/** @param {HTMLTableRowElement} row */
const addressOf = (row) => `#${encodeURIComponent(idOf(row)).replaceAll('%2F', '/')}`;

/** @param {HTMLTableRowElement} row @param {HTMLElement} opened */
function drawDetail(row, opened) {
  const cell = html('td', '');
  opened.replaceChildren(cell);
  // A row that is filtered out has no width.
  const width = Math.max(260, cell.clientWidth - 1);
  cell.append(...detail(dataOf(`item-${row.dataset.item}`), row.dataset.outcome ?? '', width));
}

/** @param {HTMLTableRowElement} row */
function toggle(row) {
  details.get(row)?.remove();
  if (!details.delete(row)) {
    const opened = html('tr', 'detail');
    details.set(row, opened);
    row.after(opened);
    drawDetail(row, opened);
  }
  row.setAttribute('aria-expanded', String(details.has(row)));
}

/** The address names the case that was opened last. @param {HTMLTableRowElement} row */
function toggleByUser(row) {
  toggle(row);
  const last = [...details.keys()].pop();
  history.replaceState(null, '', last ? addressOf(last) : location.href.split('#')[0]);
  // As much of the detail is shown as leaves its row in view.
  details.get(row)?.scrollIntoView({block: 'nearest'});
  row.scrollIntoView({block: 'nearest'});
}

/** Each word must be somewhere in the id. Within a word, * stands for anything. */
function applyFilter() {
  const patterns = filter.value.split(/\s+/).map((word) =>
    new RegExp(word.split(/\*+/).map((piece) => piece.replace(/\W/g, '\\$&')).join('.*'), 'i'));
  for (const row of rows) {
    const isChosen = chosenOutcomes.size === 0 || chosenOutcomes.has(row.dataset.outcome ?? '');
    row.hidden = !isChosen || !patterns.every((pattern) => pattern.test(idOf(row)));
    details.get(row)?.toggleAttribute('hidden', row.hidden);
  }
  for (const button of byId('outcomes').querySelectorAll('button')) {
    button.setAttribute('aria-pressed', String(chosenOutcomes.has(button.value)));
  }
  byId('shown').textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} cases`;
}

/** Numbers start with the largest, and cells without a value always come last. @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const isNumber = heading.classList.contains('number');
  const order = heading.getAttribute('aria-sort');
  const descending = order ? order === 'ascending' : isNumber;
  for (const other of headings) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', descending ? 'descending' : 'ascending');
  const collator = new Intl.Collator('en', {numeric: true});
  const column = heading.cellIndex;
  const lack = (/** @type {HTMLElement} */ cell) => (!cell.textContent ? 2 : Number(isNumber && !cell.dataset.value));
  rows.sort((one, other) => {
    const [a, b] = [one.cells[column], other.cells[column]];
    if (lack(a) || lack(b)) return lack(a) - lack(b);
    const difference = Number(a.dataset.value) - Number(b.dataset.value) || Number(a.dataset.then) - Number(b.dataset.then) ||
      collator.compare(a.textContent ?? '', b.textContent ?? '');
    return descending ? -difference : difference;
  });
  table.tBodies[0].append(...rows.flatMap((row) => [row, details.get(row) ?? []].flat()));
  // The headings stay in view when the table is scrolled, but the start of the new order would not be.
  rows.find((row) => !row.hidden)?.scrollIntoView({block: 'nearest'});
}

function openLinkedCase() {
  const row = rows.find((each) => location.hash === addressOf(each) || location.hash === `#${idOf(each)}`);
  if (!row) return false;
  if (row.hidden) {
    filter.value = '';
    chosenOutcomes.clear();
    applyFilter();
  }
  if (!details.has(row)) toggle(row);
  row.scrollIntoView({block: 'start'});
  row.focus({preventScroll: true});
  return true;
}

/** @param {HTMLTableRowElement} row @param {KeyboardEvent} event */
function onKey(row, event) {
  if (event.key === 'Enter' || event.key === ' ') {
    toggleByUser(row);
  } else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    const visible = rows.filter((each) => !each.hidden);
    const next = visible[visible.indexOf(row) + (event.key === 'ArrowDown' ? 1 : -1)] ?? row;
    next.focus({preventScroll: true});
    next.scrollIntoView({block: 'nearest'});
  } else {
    return;
  }
  event.preventDefault();
}

for (const outcome of new Set(rows.map((row) => row.dataset.outcome ?? ''))) {
  const button = html('button', '', `${outcome} ${rows.filter((row) => row.dataset.outcome === outcome).length}`);
  button.setAttribute('value', outcome);
  button.title = meaningOf(outcome);
  button.onclick = () => {
    if (!chosenOutcomes.delete(outcome)) chosenOutcomes.add(outcome);
    applyFilter();
  };
  byId('outcomes').append(button);
}
for (const heading of headings) {
  heading.title = meaningOf(heading.textContent ?? '');
  heading.onclick = () => sortBy(heading);
}
for (const row of rows) {
  row.cells[0].title = meaningOf(row.dataset.outcome ?? '');
  // A narrow page has no columns, so each figure is labelled.
  headings.forEach((heading, column) => (row.cells[column].dataset.label = heading.textContent ?? ''));
  row.onclick = () => toggleByUser(row);
  row.onkeydown = (event) => onKey(row, event);
}
byId('words').append(html('div', '', ...glossary(table.classList.contains('diff'))));
filter.oninput = applyFilter;
onhashchange = openLinkedCase;
let drawnWidth = innerWidth;
onresize = () => {
  // A phone changes the height as it scrolls.
  if (innerWidth !== drawnWidth) details.forEach((opened, row) => drawDetail(row, opened));
  drawnWidth = innerWidth;
};
applyFilter();
if (!openLinkedCase() && rows[0]?.querySelector('.bad')) toggle(rows[0]);
