// Takes steps to the disk, in order. One that does not get there stays, and is tried again.
//
// The page shows what is on the disk, with the unsent steps laid over it.

import { Offline, ask, inTurn } from 'review/connection.js';
import { joined, keyOf, noteSaved } from 'review/fields.js';
import { catchUp } from 'review/loading.js';
import { changed, state } from 'review/state.js';

/** @import { Step, Unsaved } from 'review/types.js' */

let isSending = false;

/** @param {Step} step */
const keysOf = (step) => step.changes.map(({ field }) => step.problem + keyOf(field));

/**
 * The page shows it at once.
 * @param {Step} step
 */
export function post(step) {
  const last = state.outbox.at(-1);
  if (last && !last.wasSent && `${keysOf(last)}` === `${keysOf(step)}`) {
    last.changes = joined(last.changes, step.changes);
  } else {
    state.outbox.push({ ...step });
  }
  changed();
  sendAll();
}

/** The first step that was not refused, and does not build on one that was. */
function nextToSend() {
  const blocked = new Set();
  for (const step of state.outbox) {
    if (!step.refusal && !keysOf(step).some((key) => blocked.has(key))) return step;
    keysOf(step).forEach((key) => blocked.add(key));
  }
  return undefined;
}

/**
 * Sends a step past the outbox, and fails if it is not saved.
 * @param {Step} step
 */
export async function send(step) {
  await ask('step', { problem: step.problem, changes: step.changes });
  noteSaved(step);
}

/** @param {Unsaved} step */
async function sendFromOutbox(step) {
  step.wasSent = true;
  try {
    await send(step);
    state.outbox = state.outbox.filter((other) => other !== step);
  } catch (error) {
    if (!(error instanceof Offline)) step.refusal = /** @type {Error} */ (error).message;
  }
  changed();
}

/** Sends all that can be sent. */
export async function sendAll() {
  if (isSending || !nextToSend()) return;
  isSending = true;
  await inTurn(async () => {
    for (let step = nextToSend(); step && state.isOnline; step = nextToSend()) {
      await sendFromOutbox(step);
    }
    isSending = false;
  });
  // The next look for news complains if this fails.
  await catchUp().catch(() => {});
}

/** What stood in the way, such as a config that was half edited, may be gone. */
export async function tryAgain() {
  // It waits its turn, since a refusal may still be on its way.
  await inTurn(async () => state.outbox.forEach((step) => delete step.refusal));
  return sendAll();
}

/**
 * Gives up a refused step, with the later ones that build on it.
 * @param {Unsaved} [step]
 */
export function drop(step) {
  const keys = step ? keysOf(step) : [];
  const isApart = (/** @type {Step} */ other) => !keysOf(other).some((key) => keys.includes(key));
  state.outbox = state.outbox.filter(isApart);
  state.undo = state.undo.filter(isApart);
  state.redo = state.redo.filter(isApart);
  changed();
}
