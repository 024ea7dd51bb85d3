// Talks to `judge review`, and finds it again after a restart.

import { state } from 'review/state.js';

/** The server did not answer, so the request may or may not have been carried out. */
export class Offline extends Error {}

let root = location.pathname;
let key = '';
/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/**
 * Runs `work` after all that was asked for before it, so that no answer is older than the last.
 * @template Result
 * @param {() => Promise<Result>} work
 */
export function inTurn(work) {
  const result = lastTurn.then(work);
  lastTurn = result.catch(() => {});
  return result;
}

/**
 * Gets JSON, or posts it.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const headers = { 'Content-Type': 'application/json' };
  const post = body && { method: 'POST', headers, body: JSON.stringify(body) };
  const reply = state.isOnline ? await fetch(root + path, post).catch(() => null) : null;
  const text = await reply?.text().catch(() => undefined);
  if (!reply || text === undefined || reply.status === 403) {
    state.isOnline = false;
    throw new Offline('`judge review` does not answer.');
  }
  if (!reply.ok) throw new Error(text);
  return JSON.parse(text);
}

/**
 * The marker's sitting, as the server remembers it.
 * @returns {Promise<{ class: string, preferences: import('review/types.js').Preferences }>}
 */
export async function openSession() {
  const session = await ask('session');
  key = session.key;
  // The history has addresses with the secrets of earlier starts.
  window.addEventListener('popstate', showOwnAddress);
  return session;
}

function showOwnAddress() {
  history.replaceState(null, '', root + location.hash);
}

/**
 * Works out the secret of a server that has started again, as `guard.rs` does. The key itself is
 * never sent, so whatever else has taken the port learns nothing.
 */
export async function reconnect() {
  const reply = await fetch('/start').catch(() => null);
  if (!reply?.ok) return;
  const words = new TextEncoder().encode(`${key} ${location.port} ${await reply.text()}`);
  const bytes = new Uint8Array(await crypto.subtle.digest('SHA-256', words)).slice(0, 16);
  const path = `/${[...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join('')}/`;
  if (!(await fetch(`${path}session`).catch(() => null))?.ok) return;
  root = path;
  showOwnAddress();
  Object.assign(state, { isOnline: true, revision: null });
}
