// A field for a comment. It is saved as it is typed, and offers comments that were written before.

import { el } from 'report/dom.js';
import { fold, hasEveryWord } from 'report/text.js';
import { has, valuesOf } from 'review/fields.js';
import { leaveField, show } from 'review/parts.js';
import { state } from 'review/state.js';

/** @import { Change, Field, Part, Value } from 'review/types.js' */

const MOST_OFFERED = 5;
/** Longer text is a comment, and no search for one. */
const LONGEST_SEARCH = 40;

/**
 * @typedef {object} Binding
 * @property {string} problem
 * @property {() => Field} field
 * @property {string} placeholder
 * @property {(value: Value) => string} textOf
 * @property {(text: string) => Value} valueWith
 * @property {(changes: Change[], spell: object) => void} save
 */

/**
 * @param {string} problem
 * @param {string} text
 */
function offersFor(problem, text) {
  if (text.length > LONGEST_SEARCH || text.includes('\n')) return [];
  // What was saved of this very comment a moment ago is among them.
  const isOwn = (/** @type {string} */ earlier) => text.trim().startsWith(earlier);
  const fits = (/** @type {string} */ it) => !isOwn(it) && hasEveryWord(fold(it), text);
  return (state.earlier.get(problem) ?? []).filter(fits).slice(0, MOST_OFFERED);
}

/**
 * Enter leaves the field, and Shift+Enter starts a line.
 * @param {Binding} binding
 * @returns {Part}
 */
export function commentField({ problem, field, placeholder, textOf, valueWith, save }) {
  const area = el('textarea', { rows: 1, placeholder, ariaLabel: placeholder, maxLength: 50_000 });
  const list = el('div.earlier', { role: 'listbox' });
  /** @type {Value} Which of the field's values it shows. */
  let shown = null;
  /** Stands for one stay of the focus, which one Undo takes back. */
  let spell = {};
  /** @type {string[]} */
  let offered = [];
  /** @type {string | undefined} */
  let chosen;

  function store() {
    const from = [shown];
    // With no value, a comment from a CSV file would show through.
    const isNone = area.value.trim() === '' && textOf(null) === '';
    shown = isNone ? null : valueWith(area.value);
    if (!has(from, shown)) save([{ field: field(), from, to: [shown] }], spell);
  }

  /** @param {string} text */
  function take(text) {
    area.value = text;
    spell = {};
    store();
    leaveField();
  }

  function offer() {
    // The list stands still while the marker is choosing from it.
    if (document.activeElement !== area) [offered, chosen] = [[], undefined];
    else if (chosen === undefined) offered = offersFor(problem, area.value);
    const options = offered.map((text, k) =>
      el('div', text, { role: 'option', ariaSelected: `${text === chosen}`, data: { k } }),
    );
    show(list, options.length > 0 && el('h4', 'Earlier comments: ↓ and Enter'), options);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const at = offered.findIndex((text) => text === chosen);
    const isAtEnd = area.selectionStart === area.value.length;
    if (event.key === 'ArrowDown' && isAtEnd && offered.length > 0) {
      chosen = offered[Math.min(offered.length - 1, at + 1)];
    } else if (event.key === 'ArrowUp' && at >= 0) {
      chosen = offered[at - 1];
    } else if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) {
      if (chosen === undefined) leaveField();
      else take(chosen);
    } else {
      return;
    }
    event.preventDefault();
    offer();
  }

  function update() {
    const values = valuesOf(problem, field());
    if (!has(values, shown)) shown = values.find((value) => value !== null) ?? null;
    const isBeingEmptied = shown === null && document.activeElement === area && !area.value.trim();
    if (!isBeingEmptied && area.value !== textOf(shown)) area.value = textOf(shown);
    area.rows = area.value.split('\n').length;
    offer();
  }

  area.onkeydown = onKey;
  area.onblur = offer;
  area.onfocus = () => {
    spell = {};
    offer();
  };
  area.oninput = () => {
    chosen = undefined;
    store();
    offer();
  };
  list.onmousedown = (event) => event.preventDefault();
  list.onclick = ({ target }) => {
    if (target instanceof HTMLElement && target.dataset.k) take(offered[Number(target.dataset.k)]);
  };
  return { node: el('div.field', area, list), update };
}
