// What the pieces of the page are made with. None of it rebuilds a node that has the focus.

import { el, isTextField, refill } from 'report/dom.js';
import { changed, state } from 'review/state.js';

/** @import { Child } from 'report/dom.js' */
/** @import { Draft, Part } from 'review/types.js' */

/** Gives the keys back to the panel. The column that had the focus keeps it, for scrolling. */
export function leaveField() {
  const column = document.activeElement?.closest('.half') ?? document.querySelector('.half');
  if (column instanceof HTMLElement && state.open) column.focus({ preventScroll: true });
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {string} key Its shortcut.
 */
export function button(label, onclick, key = '') {
  return el('button.button', { type: 'button', onclick }, label, key && [' ', el('kbd', key)]);
}

/**
 * A button that looks like a link.
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const link = (label, onclick) => el('button.link', { type: 'button', onclick }, label);

/**
 * Gives a node new content, and leaves alone whatever of it is the same.
 * @param {Element} node
 * @param {...Child} children
 */
export function show(node, ...children) {
  refill(node, [...el('div', children).childNodes]);
}

/**
 * Parts that come and go by key. One that is there already is never moved or made again, and one
 * that is being typed in stays until it is left.
 * @param {(key: string) => Part} create
 * @param {(node: HTMLElement, key: string, previous?: HTMLElement) => void} insert
 * @returns {(keys: string[]) => void}
 */
export function keyed(create, insert) {
  /** @type {Map<string, Part>} */
  const parts = new Map();
  return (keys) => {
    for (const [key, { node }] of parts) {
      const hasFocus = node.contains(document.activeElement);
      if (keys.includes(key) || (hasFocus && isTextField(document.activeElement))) continue;
      if (hasFocus) leaveField();
      node.remove();
      parts.delete(key);
    }
    let previous;
    for (const key of keys) {
      const part = parts.get(key) ?? create(key);
      if (!parts.has(key)) insert(part.node, key, previous);
      parts.set(key, part);
      part.update();
      previous = part.node;
    }
  };
}

/**
 * The same, for parts that are all the children of one node.
 * @param {HTMLElement} parent
 * @param {(key: string) => Part} create
 */
export function keyedIn(parent, create) {
  return keyed(create, (node, _, previous) => (previous ? previous.after(node) : parent.prepend(node)));
}

/**
 * A part that never changes.
 * @param {HTMLElement} node
 * @returns {Part}
 */
export const fixed = (node) => ({ node, update: () => {} });

/**
 * Ties an input to a draft, which is there whenever the input differs from what is saved.
 * Returns the function that updates the input.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {string} key
 * @param {() => Omit<Draft, 'text'>} about
 * @param {() => string} saved
 */
export function bindDraft(input, key, about, saved = () => '') {
  input.addEventListener('input', () => {
    if (input.value === saved()) delete state.drafts[key];
    else state.drafts[key] = { ...(state.drafts[key] ?? about()), text: input.value };
    changed();
  });
  return () => {
    const text = state.drafts[key]?.text ?? saved();
    if (input.value !== text) input.value = text;
    input.classList.toggle('draft', key in state.drafts);
  };
}

/**
 * A number as people type it, or NaN.
 * @param {string} text
 */
export function numberIn(text) {
  const isNumber = /^[-+−]?(\d+[.,]?\d*|[.,]\d+)$/.test(text.trim());
  return isNumber ? Number(text.replace(',', '.').replace('−', '-')) : NaN;
}

/**
 * Puts the focus in a field, unfolding what it lies in.
 * @param {Element | null | undefined} field
 */
export function enter(field) {
  if (!(field instanceof HTMLElement)) return;
  field.closest('details')?.toggleAttribute('open', true);
  field.focus();
  if (field instanceof HTMLInputElement && !field.matches('.draft')) field.select();
}
