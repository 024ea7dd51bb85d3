// The histogram of scores and the pass rates. Each bar is a filter of the table.

import { isScored, letterOf, scoreOf } from 'report/class_view.js';
import { el, one } from 'report/dom.js';

/** @import { ClassView, Column } from 'report/class_view.js' */
/** @import { Student } from 'report/types.js' */

/**
 * How many students have a score in each tenth of the maximum.
 * @param {ClassView} view
 */
export function drawHistogram(view) {
  /** @param {Student} student */
  function tenthOf(student) {
    const share = (scoreOf(student) ?? 0) / (view.data.max || 1);
    return isScored(student) ? Math.min(10, Math.floor(10 * share + 1e-9)) : null;
  }
  const tenths = view.students.map(tenthOf);
  const counts = Array.from({ length: 11 }, (_, k) => tenths.filter((it) => it === k).length);
  const columns = counts.map((count, tenth) => {
    const range = tenth === 10 ? '100% or more' : `${10 * tenth}% to under ${10 * tenth + 10}%`;
    const bar = el('span.bar');
    bar.style.height = `${(88 * count) / Math.max(1, ...counts)}%`;
    const onclick = view.addFilter(`score-${10 * tenth}`, {
      name: `Score ${range}`,
      accepts: (student) => tenthOf(student) === tenth,
    });
    return el(
      'button',
      { onclick, ariaLabel: `${range}: ${count}` },
      el('span.column', count > 0 && `${count}`, bar),
      el('span.soft', `${10 * tenth}`),
    );
  });
  view.show(one('#histogram'), columns);
}

/**
 * Offers a filter for those with one of some letters on a part.
 * @param {ClassView} view
 * @param {Column} column
 * @param {{ letters: string[], key: string, words: string }} outcome
 */
function filterOn(view, column, { letters, key, words }) {
  const name = `${column.problem.name}: ${column.part.name}`;
  /** @param {Student} student */
  const accepts = (student) => letters.includes(letterOf(student, column));
  const placeOf = () => ({ problem: column.problem.name, at: column.part.name });
  const onclick = view.addFilter(`${key}-${name}`, { name: `${words} ${name}`, accepts, placeOf });
  return { count: view.students.filter(accepts).length, onclick };
}

const FAILED = { letters: ['P', 'F', 'N'], key: 'fails', words: 'Does not pass' };
const UNMARKED = { letters: ['U'], key: 'unmarked', words: 'To be marked on' };
const SKIPPED = { letters: ['S'], key: 'skipped', words: 'Skipped' };

/**
 * A rate is of those for whom the part ran. The others are counted beside it.
 * @param {ClassView} view
 * @param {Column} column
 */
function drawRate(view, column) {
  const { name, isMarked } = column.part;
  const failed = filterOn(view, column, FAILED);
  const others = filterOn(view, column, isMarked ? UNMARKED : SKIPPED);
  const passed = view.students.filter((student) => letterOf(student, column) === 'A').length;
  const ran = passed + failed.count;
  const percent = Math.floor((100 * passed) / Math.max(1, ran));
  const bar = el('span');
  bar.style.width = `${percent}%`;
  const counts = el('span.soft', ran > 0 ? `${passed}/${ran} · ` : '–');
  const figures = el('span', counts, ran > 0 && `${percent}%`);
  const ofOthers = `${others.count} ${isMarked ? 'to mark' : 'skipped'}`;
  return el(
    'div.rate',
    el('button', { onclick: failed.onclick }, el('span', name), el('span.track', bar), figures),
    others.count > 0 && el('button.link', ofOthers, { onclick: others.onclick }),
  );
}

/**
 * How many pass each part.
 * @param {ClassView} view
 */
export function drawRates(view) {
  const namesProblems = view.data.problems.length > 1;
  const rates = view.columns.map((column) => [
    namesProblems && column.index === 0 && el('h4', column.problem.name),
    drawRate(view, column),
  ]);
  view.show(one('#rates'), rates);
}
