// Comments on places in files: where each belongs, its box, and the steps that start and move one.

import { all, el, prose } from 'report/dom.js';
import { cellsInWords, quotedAsTyped } from 'report/notebook.js';
import { clashPart } from 'review/clash.js';
import { commentField } from 'review/comment_field.js';
import { commentAtCursor, notebookAt, settleCursor } from 'review/cursor.js';
import { slotsOf, toSet, valueOf, valuesOf } from 'review/fields.js';
import { veilOf } from 'review/names.js';
import { fixed, keyedIn, leaveField, link, show } from 'review/parts.js';
import { changed, state } from 'review/state.js';
import { perform } from 'review/steps.js';

/** @import { Change, Field, FileComment, Lines, Open, Part, Problem } from 'review/types.js' */

/**
 * @typedef {object} Placed
 * @property {string} key It changes when the comment's box has to stand elsewhere.
 * @property {string | null} id None for a partner's, which is only read here.
 * @property {FileComment} comment
 * @property {Lines | null} lines Where it belongs in today's file, if anywhere.
 * @property {boolean} isStale
 */

/**
 * @param {Problem} problem
 * @param {string} id
 * @returns {Field}
 */
const fieldOf = ({ sheet }, id) => ({ student: sheet.student, kind: 'file-comment', id });

/**
 * @param {Problem} problem
 * @param {string | null} id
 * @param {FileComment} comment
 * @returns {Placed}
 */
function place(problem, id, comment) {
  const file = problem.files.find(({ path }) => path === comment.file);
  // An earlier version's fingerprint may have more after a `+`.
  const source = comment.source?.split('+')[0] ?? file?.fingerprint;
  const isStale = !file || source !== file.fingerprint;
  const lines = isStale ? (problem.sheet.followed[id ?? ''] ?? null) : comment.lines;
  const key = JSON.stringify([id ?? comment, comment.file, lines]);
  return { key, id, comment, lines, isStale };
}

/**
 * Every comment on a problem's files, with the one that is being started.
 * @param {Problem} problem
 */
export function commentsOn(problem) {
  const { sheet } = problem;
  const placed = sheet.partnerComments.map((comment) => place(problem, null, comment));
  for (const { field, values } of slotsOf(sheet.problem, sheet.student)) {
    const comment = /** @type {FileComment} */ (values.find((value) => value !== null));
    if (field.kind === 'file-comment' && comment) placed.push(place(problem, field.id ?? '', comment));
  }
  const { newComment } = state;
  if (newComment && placed.every(({ id }) => id !== newComment.id)) {
    placed.push(place(problem, newComment.id, newComment.comment));
  }
  return placed;
}

/** @param {FileComment} comment */
const isOnNotebook = ({ file }) => /\.ipynb$/i.test(file);

/**
 * "lines 3 to 5".
 * @param {FileComment} comment
 * @param {Lines | null} lines Where it is in today's file, if anywhere.
 */
function placeInWords(comment, lines = comment.lines) {
  const notebook = notebookAt(comment.file);
  if (notebook && lines) return cellsInWords(notebook, lines);
  if (isOnNotebook(comment) && !lines) return 'a cell';
  const [unit, [first, last]] = [comment.unit ?? 'line', lines ?? comment.lines];
  if (unit === 'file') return 'the whole file';
  return first === last ? `${unit} ${first}` : `${unit}s ${first} to ${last}`;
}

/**
 * @param {Open} open
 * @param {Placed} placed
 */
function headingOf(open, { comment, lines, isStale }) {
  const words = placeInWords(comment, lines);
  if (lines) return isStale ? `${words}, found again in the changed work` : words;
  return `${veilOf(open.detail.names)(comment.file)}, ${words} of an earlier version`;
}

/**
 * @param {Open} open
 * @param {Problem} problem
 * @param {string} words
 * @param {Change[]} changes
 * @param {object} [spell]
 */
function step(open, problem, words, changes, spell) {
  perform({ student: open.student.id, problem: problem.sheet.problem, words, changes }, spell);
}

/**
 * Gives a comment another place, and keeps its text.
 * @param {Open} open
 * @param {Problem} problem
 * @param {string} id
 * @param {FileComment} to
 */
function move(open, problem, id, to) {
  const field = fieldOf(problem, id);
  const old = /** @type {FileComment | null} */ (valueOf(problem.sheet.problem, field));
  if (!old) return;
  const changes = toSet(problem.sheet.problem, field, { ...to, text: old.text }, [old]);
  step(open, problem, `a comment put on ${placeInWords(to)}`, changes);
}

/**
 * @param {Open} open
 * @param {number} at The problem's place.
 * @param {string} key
 * @returns {Part}
 */
export function commentBox(open, at, key) {
  const problem = () => open.detail.problems[at];
  const find = () => commentsOn(problem()).find((one) => one.key === key);
  let placed = /** @type {Placed} */ (find());
  const { id, comment } = placed;
  if (id === null) {
    return fixed(el('div.comment', el('h4', headingOf(open, placed)), el('p', prose(comment.text))));
  }
  const name = problem().sheet.problem;
  const field = () => fieldOf(problem(), id);
  const words = `a comment on ${placeInWords(comment)}`;
  const text = commentField({
    problem: name,
    field,
    placeholder: 'A comment',
    textOf: (value) => /** @type {FileComment | null} */ (value)?.text ?? '',
    valueWith: (typed) => ({ ...placed.comment, text: typed }),
    save: (changes, spell) => step(open, problem(), words, changes, spell),
  });

  function confirm() {
    const source = problem().files.find(({ path }) => path === comment.file)?.fingerprint;
    const { lines } = placed;
    if (id && lines) move(open, problem(), id, { ...placed.comment, lines, source });
  }

  function moveToCursor() {
    const to = commentAtCursor();
    if (id && to) move(open, problem(), id, to);
    else state.complaints.set('moving', 'First click the line where this comment belongs.');
    if (to) state.complaints.delete('moving');
    changed();
  }

  function remove() {
    leaveField();
    step(open, problem(), `the deletion of ${words}`, toSet(name, field(), null));
  }

  const [heading, quote, clashes] = [el('h4'), el('pre'), el('div.clashes')];
  const about = { student: open.student.id, problem: name };
  const updateClashes = keyedIn(clashes, (slot) => clashPart(about, slot));
  const holds = link('It still holds', confirm);
  const moves = link('Move to the chosen lines', moveToCursor);
  const actions = el('span.controls.screen', holds, moves, link('Delete', remove));
  const top = el('div.spread', heading, actions);
  const node = el('div.comment.editable', top, quote, text.node, clashes);
  Object.assign(node.dataset, { key, id });

  function update() {
    placed = find() ?? placed;
    const values = valuesOf(name, field());
    show(heading, headingOf(open, placed));
    const quoted = placed.comment.quote ?? [];
    const typed = isOnNotebook(comment) ? quotedAsTyped(quoted) : quoted;
    show(quote, veilOf(open.detail.names)(typed.slice(0, 8).join('\n')));
    quote.hidden = placed.lines !== null || !placed.comment.quote;
    holds.hidden = !placed.isStale || !placed.lines;
    moves.hidden = !placed.isStale;
    node.classList.toggle('stale', placed.isStale);
    updateClashes(values.length > 1 ? [JSON.stringify({ field: field(), values })] : []);
    text.update();
  }

  // An empty box goes once the focus has arrived elsewhere. It stays while another window has it.
  node.addEventListener('focusout', () =>
    setTimeout(() => {
      if (state.newComment?.id === id && focusedId() !== id) state.newComment = null;
      changed();
    }),
  );
  return { node, update };
}

/** The id of the comment that is being typed in. */
function focusedId() {
  const box = document.activeElement?.closest('.editable');
  return box instanceof HTMLElement ? box.dataset.id : undefined;
}

/**
 * Opens a box on the chosen places, or goes to the one that is there. With `extend`, the comment
 * that is being typed takes in those places.
 * @param {boolean} extend
 * @param {string} text What it starts with.
 */
export function commentHere(extend = false, text = '') {
  settleCursor();
  const { open } = state;
  const comment = commentAtCursor();
  if (!open || !comment) return false;
  const problem = open.detail.problems[state.problem];
  const isHere = (/** @type {Placed} */ it) =>
    it.id !== null && it.comment.file === comment.file && `${it.lines}` === `${comment.lines}`;
  const growing = extend ? focusedId() : null;
  const there = text === '' ? commentsOn(problem).find(isHere)?.id : null;
  const id = growing ?? there ?? Date.now().toString(36) + crypto.randomUUID().slice(0, 4);
  state.newComment = { id, comment };
  if (growing) move(open, problem, id, comment);
  if (text !== '') {
    const changes = toSet(problem.sheet.problem, fieldOf(problem, id), { ...comment, text });
    step(open, problem, `a comment on ${placeInWords(comment)}`, changes);
  }
  changed();
  const key = commentsOn(problem).find((one) => one.id === id)?.key;
  all('.editable').find((box) => box.dataset.key === key)?.querySelector('textarea')?.focus();
  return true;
}
