// Does, undoes and redoes. Every change that a marker makes comes through here.
//
// A step has, for each field, the values that go and those that come. Undo swaps the two.

import { ask, inTurn } from 'review/connection.js';
import { joined } from 'review/fields.js';
import { catchUp } from 'review/loading.js';
import { post, send } from 'review/outbox.js';
import { attempt, changed, state, whileLoading } from 'review/state.js';

/** @import { Edit, Step } from 'review/types.js' */
/** @typedef {{ edits: Edit[], questions: string[], trouble: string | null }} Outcome */

/** @type {WeakMap<Step, object>} The spell of typing that a step comes from. */
const spells = new WeakMap();

/**
 * @param {Step} step
 * @returns {Step}
 */
function reversed(step) {
  const changes = step.changes.map(({ field, from, to }) => ({ field, from: to, to: from }));
  if (!step.override) return { ...step, changes };
  const edits = step.override.edits.map(({ file, from, to }) => ({ file, from: to, to: from }));
  return { ...step, override: { ...step.override, edits } };
}

/** @param {Step} step */
function remember(step) {
  state.undo.push(step);
  state.redo = [];
  state.said = { verb: '', step };
}

/**
 * Makes a change to a student's marks or comments. Steps of the same `spell` are undone together.
 * @param {Step} step
 * @param {object} [spell]
 */
export function perform(step, spell) {
  if (step.changes.length === 0) return;
  const last = state.undo.at(-1);
  if (spell && last && spells.get(last) === spell) {
    last.changes = joined(last.changes, step.changes);
  } else {
    remember(step);
    if (spell) spells.set(step, spell);
  }
  post(step);
}

/**
 * Sends something that the server may well refuse, and waits until the page shows it.
 * @template Result
 * @param {() => Promise<Result>} request
 */
function saveAndWait(request) {
  return whileLoading(async () => {
    const result = await attempt('saving', () => inTurn(request));
    await catchUp().catch(() => {});
    return result;
  });
}

/**
 * Changes items, and tells whether that was saved.
 * @param {Step} step
 */
export async function performOnItems(step) {
  const isSaved = await saveAndWait(() => send(step).then(() => remember(step)).then(() => true));
  return isSaved ?? false;
}

/**
 * @param {string} owner
 * @param {object} action
 * @returns {Promise<Outcome>}
 */
async function askToDecide(owner, action) {
  /** @type {Outcome} */
  const outcome = await ask('override', { owner, action });
  if (outcome.trouble) state.complaints.set('grading', outcome.trouble);
  return outcome;
}

/**
 * Adds or withdraws an override. It gives nothing if that failed.
 * @param {Pick<Step, 'words' | 'student'>} about
 * @param {string} owner
 * @param {object} action
 */
export function decide(about, owner, action) {
  return saveAndWait(async () => {
    const outcome = await askToDecide(owner, action);
    const { edits } = outcome;
    if (edits.length > 0) remember({ ...about, problem: '', changes: [], override: { owner, edits } });
    return outcome;
  });
}

/**
 * Tells whether it was carried out.
 * @param {Step} step
 */
function carryOut(step) {
  const { override } = step;
  if (override) return saveAndWait(() => askToDecide(override.owner, { edit: override.edits }));
  if (!step.changes[0].field.student) return saveAndWait(() => send(step).then(() => true));
  post(step);
  return true;
}

/**
 * Undoes the last step, or redoes the last that was undone. Gives that step.
 * @param {'undo' | 'redo'} way
 */
export async function travel(way) {
  const step = state[way].at(-1);
  if (!step) return undefined;
  spells.delete(step);
  const isDone = await carryOut(way === 'undo' ? reversed(step) : step);
  // One that the server refuses would otherwise stand in the way of all those before it.
  if (isDone || state.isOnline) state[way] = state[way].filter((other) => other !== step);
  if (isDone) {
    state[way === 'undo' ? 'redo' : 'undo'].push(step);
    state.said = { verb: way === 'undo' ? 'Undone' : 'Redone', step };
  }
  changed();
  return isDone ? step : undefined;
}

/**
 * Undoes the latest changes to marks at once. They can be redone.
 * @param {number} kept How many steps stay.
 */
export function undoSince(kept) {
  for (const step of state.undo.splice(kept).reverse()) {
    state.redo.push(step);
    state.said = { verb: 'Undone', step };
    post(reversed(step));
  }
}
