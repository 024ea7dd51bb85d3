// Keeps unsaved steps and drafts in the browser, so that they outlast the tab and the server.

import { sendAll } from 'review/outbox.js';
import { changed, onChange, state } from 'review/state.js';

/**
 * Each tab has an entry, and holds a lock of the same name for as long as it lives.
 * @param {string} className What tells this class from others that have had the port.
 */
export function keepUnsavedWork(className) {
  const prefix = `unsaved ${className} `;
  const own = prefix + crypto.randomUUID();
  let kept = '';

  function keep() {
    const { outbox, drafts } = state;
    const isEmpty = outbox.length === 0 && Object.keys(drafts).length === 0;
    const text = isEmpty ? '' : JSON.stringify({ outbox, drafts });
    if (text === kept) return;
    kept = text;
    try {
      if (isEmpty) localStorage.removeItem(own);
      else localStorage.setItem(own, text);
    } catch {
      state.complaints.set('keeping', 'The browser has no room for unsaved work: keep this tab open.');
    }
  }

  /** @param {string} name The entry of a tab that has been closed or loaded again. */
  function takeOver(name) {
    const text = localStorage.getItem(name);
    if (!text) return;
    const { outbox, drafts } = JSON.parse(text);
    state.outbox.unshift(...outbox);
    state.drafts = { ...drafts, ...state.drafts };
    changed();
    localStorage.removeItem(name);
    sendAll();
  }

  for (const name of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
    navigator.locks.request(name, () => takeOver(name));
  }
  navigator.locks.request(own, () => new Promise(() => {}));
  onChange(keep);
}
