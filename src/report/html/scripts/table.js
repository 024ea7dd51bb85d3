// The table of students, with a column for each part and a cell for each case.

import { address, addressWith, go } from 'report/address.js';
import { CELLS, drawCell } from 'report/cells.js';
import { letterOf, scoreOf } from 'report/class_view.js';
import { drawKind } from 'report/concerns.js';
import { all, el, one, oneOf, prose } from 'report/dom.js';

/** @import { ClassView, Column } from 'report/class_view.js' */
/** @import { Student } from 'report/types.js' */

const ROWS_TO_A_PAGE = 100;
const MOST_CELLS_AT_FULL_SIZE = 55;
const MOST_FLAGS_IN_WORDS = 3;
// A row's reasons and its score say these already.
const KINDS_IN_REASONS = ['ungraded', 'held', 'zero'];

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {Student} student
 * @param {Column} column
 */
function cellsOf(student, column) {
  const { part, at, firstCase } = column;
  if (!part.cases) return [...letterOf(student, column)];
  return [...student.cases[at].slice(firstCase, firstCase + part.cases.length)];
}

/**
 * What a student is sorted by: points, and among equals the cases that pass.
 * @param {Student} student
 * @param {Column | undefined} column Without one, it is the score.
 */
function rankOf(student, column) {
  if (!column) return { points: scoreOf(student) ?? -1, passes: 0 };
  const hasPoints = !['', 'U'].includes(letterOf(student, column));
  return {
    points: hasPoints ? student.points[column.at][column.index] : -1,
    passes: cellsOf(student, column).filter((letter) => letter === 'A').length,
  };
}

/**
 * Puts the students in the order that the address names: a column's key, after a minus if it falls.
 * @param {ClassView} view
 */
export function sortStudents(view) {
  const { sort = 'name' } = address();
  const key = sort.replace(/^-/, '');
  const direction = key === sort ? 1 : -1;
  const column = view.columns.find((other) => other.key === key);
  const ranked = view.students.map((student) => {
    return { student, label: view.host.label(student), ...rankOf(student, column) };
  });
  ranked.sort((a, b) => {
    const byName = collator.compare(a.label, b.label);
    if (!column && key !== 'score') return direction * byName;
    return direction * (a.points - b.points || a.passes - b.passes) || byName;
  });
  view.sorted = ranked.map(({ student }) => student);
}

/**
 * @param {string} key
 * @param {import('report/dom.js').Child} content
 * @param {boolean} isForPaper
 */
function drawSorter(key, content, isForPaper) {
  const { sort = 'name' } = address();
  const ariaSort = { [key]: 'ascending', [`-${key}`]: 'descending' }[sort] ?? null;
  const onclick = () => go({ sort: sort === key ? `-${key}` : key, page: '' });
  // Chromium leaves buttons out of a heading that it repeats on later sheets.
  const label = isForPaper ? el('span', content) : el('button', { onclick }, content);
  return el(key === 'score' ? 'th.score' : 'th', { scope: 'col', ariaSort, data: { key } }, label);
}

/**
 * @param {ClassView} view
 * @param {boolean} isForPaper
 */
function drawHeading(view, isForPaper) {
  const namesProblems = view.data.problems.length > 1;
  const parts = view.columns.map(({ key, problem, part, index }) => {
    const above = namesProblems && index === 0 && [el('strong', problem.name), el('br')];
    return drawSorter(key, [above, part.name], isForPaper);
  });
  const first = [drawSorter('name', 'Student', isForPaper), drawSorter('score', 'Score', isForPaper)];
  view.show(one('#grid thead tr'), first, parts);
  const cases = view.columns.flatMap(({ part }) => part.cases ?? []);
  one('#grid').classList.toggle('dense', cases.length > MOST_CELLS_AT_FULL_SIZE);
  const legend = Object.keys(CELLS).map((it) => el('span', drawCell(it), ` ${CELLS[it].words}`));
  view.show(one('#legend'), legend);
}

/**
 * @param {Student} student
 * @param {Column} column
 */
function drawCells(student, column) {
  const { problem, part, index, at } = column;
  const cells = cellsOf(student, column).map((letter, k) => {
    return drawCell(letter, part.cases?.[k][0] ?? part.name);
  });
  const isMissing = index === 0 && student.missing[at] && student.status !== 'excused';
  return el(
    'td',
    isMissing && el('span.tag.fail', 'missing'),
    el('div.cells', { data: { problem: problem.name } }, cells),
  );
}

/** @param {Student} student */
function drawScore({ score, soFar, isHeld, status }) {
  if (score !== null) return `${score}`;
  if (soFar === null) return el('span.tag.part', status);
  const why = isHeld ? el('span.why', el('span.tag.fail', 'held')) : el('span.why.soft', 'so far');
  return [`${soFar}`, why];
}

/**
 * The kinds of a student's flags and, while the table is filtered or searched, their words.
 * @param {ClassView} view
 * @param {Student} student
 */
function drawFlags(view, student) {
  const { filter, search } = address();
  const flags = view.flagsOf(student).filter(({ kind }) => !KINDS_IN_REASONS.includes(kind));
  const inWords = filter || search ? flags.slice(0, MOST_FLAGS_IN_WORDS) : [];
  const others = flags.filter((flag, k) => {
    return k >= inWords.length && flags.findIndex(({ kind }) => kind === flag.kind) === k;
  });
  return [
    inWords.map((flag) => el('span.why.flags', drawKind(flag), ' ', prose(flag.message))),
    others.length > 0 && el('span.why.flags', others.map((flag) => [drawKind(flag), ' '])),
  ];
}

/**
 * @param {ClassView} view
 * @param {Student} student
 */
function drawRow(view, student) {
  const usualPlace = view.filter.placeOf?.(student);
  const who = el(
    'a.who',
    { href: addressWith({ ...view.changesToOpen(student, usualPlace), pair: '' }) },
    view.host.label(student),
    el('span.soft', ` ${view.host.secondLabel(student)}`.trimEnd()),
  );
  /** @param {MouseEvent} event */
  function onclick({ target }) {
    if (!(target instanceof HTMLElement) || target.closest('a')) return;
    const { at } = target.dataset;
    const place = at ? { problem: target.parentElement?.dataset.problem, at } : usualPlace;
    go(view.changesToOpen(student, place));
  }
  const reasons = student.reasons.map((reason) => el('span.why.soft', reason));
  return el(
    'tr',
    { onclick, data: { index: student.index } },
    el('th', { scope: 'row' }, who, reasons, drawFlags(view, student)),
    el('td.score', drawScore(student)),
    view.columns.map((column) => drawCells(student, column)),
  );
}

/**
 * @param {number} number
 * @param {number} pages
 */
function drawPager(number, pages) {
  one('#pager').hidden = pages === 1;
  for (const [id, page] of Object.entries({ previous: number - 1, next: number + 1 })) {
    const exists = page >= 1 && page <= pages;
    const onclick = () => exists && go({ page });
    Object.assign(one(`#${id}`), { ariaDisabled: `${!exists}`, onclick });
  }
}

/**
 * Draws the page of the table that the address names, or for paper all of its rows.
 * @param {ClassView} view
 */
export function drawTable(view, { isForPaper = false } = {}) {
  const { search = '', filter, page } = address();
  const shown = view.sorted.filter(view.tableTest());
  const size = isForPaper ? shown.length + 1 : ROWS_TO_A_PAGE;
  const pages = Math.max(1, Math.ceil(shown.length / size));
  const number = Math.min(pages, Math.max(1, Math.floor(Number(page)) || 1));
  const [from, to] = [(number - 1) * size, Math.min(shown.length, number * size)];
  drawHeading(view, isForPaper);
  view.show(one('#grid tbody'), shown.slice(from, to).map((student) => drawRow(view, student)));
  const box = oneOf(HTMLInputElement, '#search');
  if (box.value !== search) box.value = search;
  one('#clear').ariaDisabled = `${!search && !filter}`;
  one('#nobody').hidden = shown.length > 0;
  one('#count').textContent =
    pages > 1 ? `${from + 1}–${to} of ${shown.length}` : `${to} of ${view.students.length}`;
  drawPager(number, pages);
}

/**
 * A student's row, if it is on this page of the table.
 * @param {Student} student
 */
export function rowOf(student) {
  return all(`#grid tbody tr[data-index="${student.index}"]`).at(0);
}

/**
 * Draws one student's row anew, where it stands.
 * @param {ClassView} view
 * @param {Student} student
 */
export function redrawRow(view, student) {
  const row = rowOf(student);
  if (row) view.show(row, [...drawRow(view, student).children]);
}
