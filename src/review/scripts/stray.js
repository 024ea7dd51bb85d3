// Catches words that are typed outside any field, so that they are neither lost nor run as keys.

import { el } from 'report/dom.js';
import { commentHere } from 'review/comments.js';
import { goTo } from 'review/moving.js';
import { naming } from 'review/names.js';
import { bindDraft, button, enter, keyedIn, leaveField, show } from 'review/parts.js';
import { changed, state } from 'review/state.js';

/** @import { Student } from 'report/types.js' */
/** @import { Part } from 'review/types.js' */

/** Each student's text is a draft of its own, under this and their id. */
const PREFIX = 'stray:';
const strays = el('div');

/** @param {string} key */
function about(key) {
  return { student: key.slice(PREFIX.length), problem: '', words: 'text outside a comment' };
}

/**
 * Adds to a student's stray text, and lets the typing go on there.
 * @param {string} text
 * @param {Student} [student]
 */
export function catchText(text, student = state.open?.student) {
  const key = PREFIX + (student?.id ?? '');
  const earlier = state.drafts[key]?.text;
  state.drafts[key] = { ...about(key), text: earlier ? `${earlier} ${text}` : text };
  changed();
  const areas = [...strays.querySelectorAll('textarea')];
  areas.find(({ dataset }) => dataset.key === key)?.focus({ preventScroll: true });
}

/**
 * Types text into the field that has the focus.
 * @param {string} text
 */
export function typeIn(text) {
  const field = document.activeElement;
  if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement)) return;
  if (field.selectionStart === null) return;
  field.setRangeText(text, field.selectionStart, field.selectionEnd ?? field.selectionStart, 'end');
  field.dispatchEvent(new Event('input', { bubbles: true }));
}

/** @param {string} key */
function discard(key) {
  delete state.drafts[key];
  leaveField();
  changed();
}

/**
 * For the student on whom it was typed: on the chosen lines if there are any, or else on the whole.
 * @param {string} key
 */
async function makeComment(key) {
  const student = state.page.byId(about(key).student);
  if (student && student !== state.open?.student) await goTo(student, {});
  const text = state.drafts[key]?.text;
  if (!text || student !== state.open?.student) return;
  const whole = document.querySelector('.mark.current textarea');
  if (!state.cursor && whole instanceof HTMLTextAreaElement) {
    enter(whole);
    whole.selectionStart = whole.value.length;
    typeIn(whole.value === '' ? text : `\n${text}`);
  } else if (!commentHere(false, text)) {
    return;
  }
  discard(key);
}

/**
 * @param {string} key
 * @returns {Part}
 */
function strayBox(key) {
  const area = el('textarea', { rows: 1, ariaLabel: 'Text outside a comment', data: { key } });
  const updateArea = bindDraft(area, key, () => about(key));
  const notice = el('p');
  const add = button('Make it a comment', () => makeComment(key), 'Enter');
  const controls = el('div.controls', add, button('Discard', () => discard(key)));
  area.addEventListener('input', () => {
    if (area.value === '') discard(key);
  });
  area.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    makeComment(key);
  };

  function update() {
    const student = state.page.byId(about(key).student);
    const where = student ? ` on ${naming.label(student)}` : '';
    show(notice, `This was typed outside a comment${where}, so none of it counts as a shortcut.`);
    updateArea();
  }

  return { node: el('div.notice.stray', notice, area, controls), update };
}

/** @returns {Part} */
export function strayPart() {
  const updateBoxes = keyedIn(strays, strayBox);
  const keys = () => Object.keys(state.drafts).filter((key) => key.startsWith(PREFIX));
  return { node: strays, update: () => updateBoxes(keys()) };
}
