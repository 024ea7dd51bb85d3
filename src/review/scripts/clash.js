// Shows each version of a field that two people changed at once, and lets the marker choose.

import { el } from 'report/dom.js';
import { toSet } from 'review/fields.js';
import { button, fixed } from 'review/parts.js';
import { perform, performOnItems } from 'review/steps.js';

/** @import { Field, Part, Slot, Value } from 'review/types.js' */

/** @param {Field} field */
function nameOf({ kind, id }) {
  if (kind === 'points') return 'the points';
  if (kind === 'applied') return `the item “${id}”`;
  if (kind === 'item-label') return `the label of “${id}”`;
  if (kind === 'item-points') return `the points of “${id}”`;
  return 'this comment';
}

/**
 * @param {Field} field
 * @param {Value} value
 */
function inWords({ kind }, value) {
  if (kind === 'applied') return value === null ? 'Not applied' : `Applied, from ${value} points`;
  if (value === null) return kind === 'points' ? 'Not marked' : 'Deleted';
  if (value instanceof Object) return 'text' in value ? value.text : '';
  return value === 'full' && kind === 'points' ? 'Full marks' : `${value}`;
}

/**
 * One comment with the text of each version, if all are comments.
 * @param {Slot} slot
 * @returns {Value}
 */
function bothOf({ field, values }) {
  if (!field.kind.endsWith('comment') || values.includes(null)) return null;
  const text = values.map((value) => inWords(field, value)).join('\n');
  return values[0] instanceof Object ? { ...values[0], text } : text;
}

/**
 * @param {{ student: string, problem: string }} about
 * @param {string} key The slot as JSON, so that other values make another part.
 * @returns {Part}
 */
export function clashPart(about, key) {
  /** @type {Slot} */
  const slot = JSON.parse(key);
  const { field, values } = slot;

  /** @param {Value} value */
  function keep(value) {
    const changes = toSet(about.problem, field, value, values);
    const step = { ...about, words: `a choice between two versions of ${nameOf(field)}`, changes };
    return field.student ? perform(step) : performOnItems(step);
  }

  const versions = values.map((value) =>
    el('div.version', el('p', inWords(field, value)), button('Keep this', () => keep(value))),
  );
  const both = bothOf(slot);
  return fixed(
    el(
      'div.clash',
      { role: 'alert' },
      el('p', el('strong', `Two people changed ${nameOf(field)}.`)),
      versions,
      both !== null && el('div', button('Keep both', () => keep(both))),
    ),
  );
}
