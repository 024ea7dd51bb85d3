// Catches words that are typed outside any field, so that they are neither lost nor run as keys.

import { el } from 'report/dom.js';
import { commentHere } from 'review/comments.js';
import { bindDraft, button, enter, leaveField } from 'review/parts.js';
import { changed, state } from 'review/state.js';

/** @import { Part } from 'review/types.js' */

const KEY = 'stray';
const area = el('textarea', { rows: 1, ariaLabel: 'Text outside a comment' });

function about() {
  return { student: state.open?.student.id ?? '', problem: '', words: 'text outside a comment' };
}

/**
 * Adds to the stray text, and lets the typing go on there.
 * @param {string} text
 */
export function catchText(text) {
  const earlier = state.drafts[KEY]?.text;
  state.drafts[KEY] = { ...about(), text: earlier ? `${earlier} ${text}` : text };
  changed();
  area.focus({ preventScroll: true });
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

function discard() {
  delete state.drafts[KEY];
  leaveField();
  changed();
}

/** On the chosen lines if there are any, and otherwise on the whole. */
function makeComment() {
  const text = area.value;
  const whole = document.querySelector('.mark.current textarea');
  if (!state.cursor && whole instanceof HTMLTextAreaElement) {
    enter(whole);
    whole.selectionStart = whole.value.length;
    typeIn(whole.value === '' ? text : `\n${text}`);
  } else if (!commentHere(false, text)) {
    return;
  }
  discard();
}

/** @returns {Part} */
export function strayPart() {
  const updateArea = bindDraft(area, KEY, about);
  const add = button('Make it a comment', makeComment, 'Enter');
  const node = el(
    'div.notice.stray',
    el('p', 'You are typing outside a comment, so no key was taken for a shortcut.'),
    area,
    el('div.controls', add, button('Discard', discard)),
  );
  area.addEventListener('input', () => area.value === '' && leaveField());
  area.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    makeComment();
  };

  function update() {
    node.hidden = !(KEY in state.drafts);
    add.hidden = !state.open;
    updateArea();
  }

  return { node, update };
}
