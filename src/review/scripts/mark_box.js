// The box in which one check is marked: its points, its items and its comment.

import { el } from 'report/dom.js';
import { clashPart } from 'review/clash.js';
import { commentField } from 'review/comment_field.js';
import { valuesOf } from 'review/fields.js';
import { itemEditor } from 'review/item_editor.js';
import { Mark } from 'review/mark.js';
import { bindDraft, button, keyedIn, leaveField, link, numberIn, show } from 'review/parts.js';
import { changed, state } from 'review/state.js';

/** @import { Open, Part } from 'review/types.js' */

/** @param {number} points */
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

/**
 * Enter saves the number, and so does leaving the field. Esc puts back what was there.
 * @param {() => Mark} mark
 * @returns {Part & { mistake: () => string }}
 */
function pointsField(mark) {
  const { student, sheet, check } = mark();
  const key = JSON.stringify([sheet.problem, check.name, sheet.student, 'points']);
  const input = el('input.points', { inputMode: 'decimal', ariaLabel: 'Points' });
  const about = () => ({
    student: student.id,
    problem: sheet.problem,
    words: `the points of ${check.name}`,
    seen: valuesOf(sheet.problem, mark().field('points')),
  });
  const update = bindDraft(input, key, about, () => `${mark().pointsBeforeItems ?? ''}`);

  function mistake() {
    const text = state.drafts[key]?.text.trim();
    const { worth } = mark().check;
    const isRight = !text || (numberIn(text) >= 0 && numberIn(text) <= worth);
    return isRight ? '' : `Not saved: give a number from 0 to ${worth}.`;
  }

  function save() {
    const draft = state.drafts[key];
    if (!draft || mistake()) return;
    delete state.drafts[key];
    if (draft.text.trim() !== '') mark().givePoints(numberIn(draft.text), draft.seen);
    changed();
  }

  input.onblur = () => document.hasFocus() && save();
  input.onkeydown = (event) => {
    if (event.key === 'Escape') delete state.drafts[key];
    if (event.key === 'Enter') save();
    if (event.key === 'Enter' && !mistake()) leaveField();
    changed();
  };
  return { node: input, update, mistake };
}

/**
 * @param {() => Mark} mark
 * @param {string} id
 * @returns {Part}
 */
function itemRow(mark, id) {
  const placeOf = () => mark().check.items.findIndex((item) => item.id === id);
  const onchange = () => mark().toggle(mark().check.items[placeOf()]);
  const tick = el('input', { type: 'checkbox', onchange });
  const [label, points, key] = [el('span'), el('span.score'), el('kbd')];

  function update() {
    const at = placeOf();
    const item = mark().check.items[at];
    tick.checked = mark().items.includes(item);
    show(label, item.label);
    show(points, signed(item.points));
    show(key, at < 10 && `${(at + 1) % 10}`);
  }

  return { node: el('label.item', tick, label, points, key), update };
}

/**
 * @param {() => Mark} mark
 * @returns {Part}
 */
function commentOnTheWhole(mark) {
  return commentField({
    problem: mark().sheet.problem,
    field: () => mark().field('comment'),
    placeholder: 'A comment on the whole (m)',
    textOf: (value) => `${value ?? ((mark().isBorrowed && mark().check.otherwise?.comment) || '')}`,
    valueWith: (text) => text,
    save(changes, spell) {
      if (mark().isBorrowed) mark().give('a comment', changes, spell);
      else mark().step('a comment', changes, spell);
    },
  });
}

/**
 * The one thing most worth saying about a mark.
 * @param {Mark} mark
 */
function remarkOn(mark) {
  const { total, check, sheet } = mark;
  if (mark.hasTwoStarts) return 'Its items were counted from different points: give the points.';
  if (mark.isOverWorth) return 'This is more than the check is now worth: give the points.';
  if (mark.isStale) return 'The work has changed since this mark.';
  if (mark.isBorrowed) return 'This mark is from the CSV file, or from a partner.';
  const hasComment = valuesOf(sheet.problem, mark.field('comment')).some(Boolean);
  const isUnexplained = total !== null && total < check.worth && mark.items.length === 0;
  return isUnexplained && !hasComment ? 'The student will see no reason for the lost points.' : '';
}

/**
 * Nothing in it changes its size when a mark is given.
 * @param {Open} open
 * @param {number} at The problem's place.
 * @param {string} name
 * @returns {Part}
 */
export function markBox(open, at, name) {
  let check = open.detail.problems[at].sheet.checks[0];
  function mark() {
    const { sheet } = open.detail.problems[at];
    check = sheet.checks.find((one) => one.name === name) ?? check;
    return new Mark(open.student, sheet, check);
  }

  const about = { student: open.student.id, problem: mark().sheet.problem };
  const [total, pointsLabel, remark] = [el('span.score'), el('span'), el('span')];
  const [items, clashes] = [el('div.ticks'), el('div.clashes')];
  const updateItems = keyedIn(items, (id) => itemRow(mark, id));
  const updateClashes = keyedIn(clashes, (key) => clashPart(about, key));
  const parts = { points: pointsField(mark), comment: commentOnTheWhole(mark) };
  const editor = itemEditor(mark);
  const stillHolds = link('It still holds', () => mark().give('the mark confirmed', []));
  const node = el(
    'div.mark',
    { data: { check: name } },
    el('div.spread', el('h3', name), total),
    items,
    el(
      'div.controls',
      el('label', pointsLabel, parts.points.node, ' ', el('kbd', 'g')),
      button('Full marks', () => mark().giveFullMarks(), 'f'),
      button('Unmark', () => mark().unmark(), 'x'),
    ),
    parts.comment.node,
    el('p.aside', { role: 'status' }, remark, stillHolds),
    clashes,
    editor.node,
  );

  function makeCurrent() {
    if (state.check === name) return;
    state.check = name;
    changed();
  }

  function update() {
    const now = mark();
    const score = now.total === null ? `not marked · ${check.worth}` : `${now.total} / ${check.worth}`;
    show(total, now.isInDoubt ? `not settled · ${check.worth}` : score);
    show(pointsLabel, check.items.length > 0 ? 'Before items ' : 'Points ');
    show(remark, parts.points.mistake() || remarkOn(now));
    remark.classList.toggle('mistake', now.isStale || parts.points.mistake() !== '');
    stillHolds.hidden = !now.isStale;
    node.classList.toggle('unmarked', !now.isSettled);
    node.classList.toggle('current', state.check === name);
    updateItems(check.items.map(({ id }) => id));
    updateClashes(now.clashes.map((slot) => JSON.stringify(slot)));
    [parts.points, parts.comment, editor].forEach((part) => part.update());
  }

  node.addEventListener('focusin', makeCurrent);
  node.addEventListener('pointerdown', makeCurrent);
  return { node, update };
}
