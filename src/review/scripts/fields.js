// What each field holds: what the disk had, with the steps that are still on their way to it.

import { state } from 'review/state.js';

/** @import { Change, Field, Sheet, Slot, Step, Value } from 'review/types.js' */

/** @param {Field} field */
export function keyOf({ student = '', kind, check = '', id = '' }) {
  return JSON.stringify([student, kind, check, id]);
}

/**
 * @param {string} problem
 * @param {string} student
 */
const keyOfSheet = (problem, student = '') => JSON.stringify([problem, student]);

/**
 * The same for values that are equal, whatever the order of their keys.
 * @param {Value} value
 */
export function spelling(value) {
  return JSON.stringify(value, value instanceof Object ? Object.keys(value).sort() : undefined);
}

/**
 * @param {Value[]} values
 * @param {Value} value
 */
export const has = (values, value) => values.map(spelling).includes(spelling(value));

/**
 * As `Slot::change` does on the server.
 * @param {Value[]} values
 * @param {Change} change
 */
function after(values, { from, to }) {
  const kept = values.filter((value) => !has(from, value));
  return [...kept, ...to.filter((value) => !has(kept, value))];
}

/**
 * Takes in what the server says that the disk has.
 * @param {Sheet} sheet
 */
export function adoptSheet({ problem, student, slots, earlier }) {
  for (const owner of [student, '']) {
    const own = slots.filter(({ field }) => (field.student ?? '') === owner);
    const byKey = new Map(own.map((slot) => [keyOf(slot.field), slot]));
    state.saved.set(keyOfSheet(problem, owner), byKey);
  }
  state.earlier.set(problem, earlier);
}

/**
 * Notes that a step is on the disk.
 * @param {Step} step
 */
export function noteSaved({ problem, changes }) {
  for (const change of changes) {
    const { field } = change;
    const sheet = state.saved.get(keyOfSheet(problem, field.student));
    const values = after(sheet?.get(keyOf(field))?.values ?? [null], change);
    sheet?.set(keyOf(field), { field, values });
  }
}

/** @param {string} problem */
function unsavedChanges(problem) {
  return state.outbox.flatMap((step) => (step.problem === problem ? step.changes : []));
}

/**
 * One value or, where there is a clash, several.
 * @param {string} problem
 * @param {Field} field
 */
export function valuesOf(problem, field) {
  const key = keyOf(field);
  const saved = state.saved.get(keyOfSheet(problem, field.student))?.get(key)?.values ?? [null];
  return unsavedChanges(problem).filter((it) => keyOf(it.field) === key).reduce(after, saved);
}

/**
 * The first value that there is.
 * @param {string} problem
 * @param {Field} field
 */
export function valueOf(problem, field) {
  return valuesOf(problem, field).find((value) => value !== null) ?? null;
}

/**
 * Every field of a student or, with none, of the items.
 * @param {string} problem
 * @param {string} student
 * @returns {Slot[]}
 */
export function slotsOf(problem, student = '') {
  const saved = state.saved.get(keyOfSheet(problem, student))?.values() ?? [];
  const known = [...saved, ...unsavedChanges(problem)].map(({ field }) => field);
  const own = known.filter((field) => (field.student ?? '') === student);
  const distinct = new Map(own.map((field) => [keyOf(field), field]));
  return [...distinct.values()].map((field) => ({ field, values: valuesOf(problem, field) }));
}

/**
 * What it takes to give a field one value: a change, or none if it has that already.
 * @param {string} problem
 * @param {Field} field
 * @param {Value} value
 * @param {Value[]} from What the marker saw there.
 * @returns {Change[]}
 */
export function toSet(problem, field, value, from = valuesOf(problem, field)) {
  return from.length === 1 && has(from, value) ? [] : [{ field, from, to: [value] }];
}

/**
 * One list of changes that does what two do, one after the other.
 * @param {Change[]} earlier
 * @param {Change[]} later
 */
export function joined(earlier, later) {
  const byField = new Map(earlier.map((change) => [keyOf(change.field), change]));
  for (const change of later) {
    const { from = [], to = [] } = byField.get(keyOf(change.field)) ?? {};
    const alsoSeen = change.from.filter((value) => !has(to, value) && !has(from, value));
    const both = { field: change.field, from: [...from, ...alsoSeen], to: after(to, change) };
    byField.set(keyOf(change.field), both);
  }
  return [...byField.values()];
}
