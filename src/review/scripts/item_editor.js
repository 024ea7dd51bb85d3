// Edits a check's items. A change holds for everyone who has the item.

import { el } from 'report/dom.js';
import { slotsOf, toSet, valuesOf } from 'review/fields.js';
import { bindDraft, button, keyedIn, leaveField, numberIn } from 'review/parts.js';
import { changed, state } from 'review/state.js';
import { performOnItems } from 'review/steps.js';

/** @import { Mark } from 'review/mark.js' */
/** @import { Change, Field, Part } from 'review/types.js' */
/** @typedef {'item-label' | 'item-points'} Column */

/** The id of the row for a new item. No label is empty. */
const NEW = '';
/** @type {Column[]} */
const COLUMNS = ['item-label', 'item-points'];

/**
 * @param {() => Mark} mark
 * @returns {Part}
 */
export function itemEditor(mark) {
  const about = { student: mark().student.id, problem: mark().sheet.problem };
  const { problem } = about;
  const check = mark().check.name;
  const ids = () => [...mark().check.items.map(({ id }) => id), NEW];
  const itemOf = (/** @type {string} */ id) => mark().check.items.find((item) => item.id === id);

  /** @type {(id: string, kind: Field['kind']) => Field} */
  const fieldOf = (id, kind) => ({ kind, check, id });
  /** @type {(id: string, kind: Column) => string} */
  const draftKey = (id, kind) => JSON.stringify([problem, check, id, kind]);
  /** @type {(id: string, kind: Column) => string} */
  const savedText = (id, kind) => `${itemOf(id)?.[kind === 'item-label' ? 'label' : 'points'] ?? ''}`;
  const draftKeys = () => ids().flatMap((id) => COLUMNS.map((kind) => draftKey(id, kind)));

  /**
   * What was typed in one row. It throws if that cannot be saved.
   * @param {string} id
   * @returns {Change[]}
   */
  function changesOf(id) {
    const [ofLabel, ofPoints] = COLUMNS.map((kind) => state.drafts[draftKey(id, kind)]);
    if (!ofLabel && !ofPoints) return [];
    const label = (ofLabel?.text ?? savedText(id, 'item-label')).trim();
    const points = numberIn(ofPoints?.text ?? savedText(id, 'item-points'));
    if (label === '') throw new Error('An item needs a label.');
    if (Number.isNaN(points)) throw new Error(`Give “${label}” its points, such as -2.`);
    if (id === NEW) return changesToAdd(label, points);
    return [
      ...(ofLabel ? toSet(problem, fieldOf(id, 'item-label'), label, ofLabel.seen) : []),
      ...(ofPoints ? toSet(problem, fieldOf(id, 'item-points'), points, ofPoints.seen) : []),
    ];
  }

  /**
   * An item is known by its first label, so a removed one of that label comes back.
   * @param {string} label
   * @param {number} points
   */
  function changesToAdd(label, points) {
    if (itemOf(label)) throw new Error(`Another item is called “${label}”, or was.`);
    const slots = slotsOf(problem).filter(({ field }) => field.check === check);
    const places = slots.filter(({ field }) => field.kind === 'item-place');
    const place = Math.max(-1, ...places.map(({ values }) => Number(values[0] ?? -1))) + 1;
    return [
      ...toSet(problem, fieldOf(label, 'item-label'), label),
      ...toSet(problem, fieldOf(label, 'item-points'), points),
      ...toSet(problem, fieldOf(label, 'item-place'), place),
      ...toSet(problem, fieldOf(label, 'item-removed'), null),
    ];
  }

  function discard() {
    draftKeys().forEach((key) => delete state.drafts[key]);
    mistake.textContent = '';
    changed();
  }

  async function save() {
    let changes;
    try {
      changes = ids().flatMap(changesOf);
    } catch (error) {
      mistake.textContent = /** @type {Error} */ (error).message;
      return;
    }
    const sent = draftKeys().map((key) => ({ key, text: state.drafts[key]?.text }));
    const step = { ...about, words: `a change to the items of ${check}`, changes };
    mistake.textContent = '';
    leaveField();
    if (changes.length > 0 && !(await performOnItems(step))) return;
    for (const { key, text } of sent) if (state.drafts[key]?.text === text) delete state.drafts[key];
    changed();
  }

  /** @param {string} id */
  async function remove(id) {
    const words = `the removal of the item “${itemOf(id)?.label}”`;
    const changes = [{ field: fieldOf(id, 'item-removed'), from: [null], to: [true] }];
    if (!(await performOnItems({ ...about, words, changes }))) return;
    COLUMNS.forEach((kind) => delete state.drafts[draftKey(id, kind)]);
    changed();
  }

  /** @param {string} id */
  function row(id) {
    const label = el('input', { placeholder: 'A new item', ariaLabel: 'Label' });
    const points = el('input.points', { placeholder: '-1', ariaLabel: 'Points' });
    const updates = [label, points].map((input, k) => {
      const kind = COLUMNS[k];
      const words = `the items of ${check}`;
      const draft = () => ({ ...about, words, seen: valuesOf(problem, fieldOf(id, kind)) });
      return bindDraft(input, draftKey(id, kind), draft, () => savedText(id, kind));
    });
    label.classList.toggle('new', id === NEW);
    const node = el('div.controls', label, points, id !== NEW && button('Remove', () => remove(id)));
    return { node, update: () => updates.forEach((update) => update()) };
  }

  const rows = el('div');
  const updateRows = keyedIn(rows, row);
  const mistake = el('p.mistake', { role: 'alert' });
  const actions = el('div.controls', el('button.button.submit', 'Save'), button('Cancel', discard));
  const form = el('form', rows, actions, mistake);
  form.onsubmit = (event) => {
    event.preventDefault();
    save();
  };
  const node = el(
    'details.editor',
    { open: draftKeys().some((key) => key in state.drafts) },
    el('summary', 'Edit the items ', el('kbd', 'e')),
    el('p.soft', 'A change holds for everyone who has the item.'),
    form,
  );
  return { node, update: () => updateRows(ids()) };
}
