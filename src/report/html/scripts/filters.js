// The table's usual filters, and the menu that offers them with those of the summary.

import { address } from 'report/address.js';
import { isUnmarked, scoreOf } from 'report/class_view.js';
import { el, oneOf } from 'report/dom.js';

/** @import { ClassView } from 'report/class_view.js' */
/** @import { Student } from 'report/types.js' */

const LONGEST_NAME = 70;

/**
 * @param {Student} student
 * @param {number} at
 */
const lacks = (student, at) => student.status !== 'excused' && student.missing[at];

/**
 * Starts the filters afresh, with those that every class has.
 * @param {ClassView} view
 */
export function addUsualFilters(view) {
  /** @type {(key: string, name: string, accepts: (student: Student) => boolean) => unknown} */
  const add = (key, name, accepts) => view.addFilter(key, { name, accepts });
  const { attention, problems } = view.data;
  view.filters.clear();
  add('', 'Everyone', () => true);
  add('attention', 'Needs attention', (student) => view.flagsOf(student).length > 0);
  add('lost', 'Lost points', ({ hasLost }) => hasLost);
  add('full', 'Full marks', (student) => scoreOf(student) !== null && !student.hasLost);
  if (view.columns.some(({ part }) => part.isMarked)) add('unmarked', 'To be marked', isUnmarked);
  if (view.students.some(({ isHeld }) => isHeld)) add('held', 'Held', ({ isHeld }) => isHeld);
  add('ungraded', 'Ungraded', ({ status }) => status === 'ungraded');
  add('missing', 'Missing any problem', (one) => problems.some((_, at) => lacks(one, at)));
  if (problems.length > 1) {
    problems.forEach(({ name }, at) => {
      add(`missing-${name}`, `Missing ${name}`, (student) => lacks(student, at));
    });
  }
  for (const { kind, title, students } of attention) {
    // Those who are held or ungraded have their filters above.
    if (students.length === 0 || view.filters.has(kind)) continue;
    add(`flag-${kind}`, `Flag: ${title}`, (one) => view.flagsOf(one).some((it) => it.kind === kind));
  }
}

/**
 * Fills the menu. One that is open is left until it is next drawn.
 * @param {ClassView} view
 */
export function drawFilterMenu(view) {
  const menu = oneOf(HTMLSelectElement, '#filter');
  const isOpen = menu.matches(CSS.supports('selector(:open)') ? ':open' : ':focus');
  if (!isOpen) {
    // A name is cut after the host has veiled it, so that no half of a student's name is left.
    const options = [...view.filters].map(([value, { name }]) => el('option', name, { value }));
    for (const option of options) {
      view.host.veil(option);
      option.text = option.text.slice(0, LONGEST_NAME);
    }
    view.show(menu, options);
  }
  const { filter = '' } = address();
  const value = view.filters.has(filter) ? filter : '';
  if (menu.value !== value) menu.value = value;
}
