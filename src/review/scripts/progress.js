// How far the marking has come, and the card over the class that starts and ends it.

import { isUnmarked } from 'report/class_view.js';
import { el } from 'report/dom.js';
import { ask, inTurn } from 'review/connection.js';
import { catchUp } from 'review/loading.js';
import { goToUnmarked } from 'review/moving.js';
import { isInShare } from 'review/names.js';
import { button, show } from 'review/parts.js';
import { namesSwitch, shareFields } from 'review/preferences.js';
import { attempt, changed, state } from 'review/state.js';

/** @import { Student } from 'report/types.js' */
/** @import { Part } from 'review/types.js' */

/** @param {Student} student */
function hasMarkedChecks(student) {
  const isToMark = (/** @type {number} */ at, /** @type {number} */ index) =>
    /[APFU]/.test(student.parts[at].charAt(index));
  const { problems } = state.page.data;
  return problems.some(({ parts }, at) => parts.some((it, k) => it.isMarked && isToMark(at, k)));
}

/**
 * The button for the next unmarked student, and a count of those in the marker's share.
 * @returns {Part}
 */
export function progressPart() {
  const next = button('Next unmarked', goToUnmarked, 'u');
  const [bar, count] = [el('progress'), el('span')];
  const node = el('span.progress.controls', next, bar, count);
  next.classList.add('main');

  function update() {
    const own = state.page.students.filter((it) => it.status !== 'excused' && hasMarkedChecks(it));
    const students = own.filter(isInShare);
    const done = students.filter((student) => !isUnmarked(student)).length;
    node.hidden = own.length === 0;
    Object.assign(bar, { max: Math.max(1, students.length), value: done });
    show(count, `${done} of ${students.length} marked`);
  }

  return { node, update };
}

/** @returns {Part} */
export function markingCard() {
  const parts = [progressPart(), namesSwitch()];
  const reports = el('span.soft', { id: 'reports', role: 'status' });
  let isWriting = false;

  async function write() {
    isWriting = true;
    changed();
    await attempt('reports', () => inTurn(() => ask('reports', {})).then(catchUp));
    isWriting = false;
    changed();
  }

  function update() {
    if (state.open) return;
    const isBehind = state.isAheadOfReports || state.outbox.length > 0;
    const words = isBehind
      ? 'The scores, feedback and upload in the results folder lack the latest changes.'
      : 'The results folder has every change.';
    const unknown = !state.isOnline && 'The server does not answer.';
    show(reports, isWriting ? 'Writing…' : unknown || words);
    parts.forEach((part) => part.update());
  }

  const node = el(
    'section.card.screen',
    { id: 'marking' },
    el('div.spread', parts[0].node, el('div.controls.wide', shareFields(), parts[1].node)),
    el('div.controls', Object.assign(button('Write the reports', write), { id: 'write' }), reports),
  );
  return { node, update };
}
