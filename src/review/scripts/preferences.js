// The marker's share of the class, and whether names are hidden. The server remembers both.

import { goInPlace } from 'report/address.js';
import { el } from 'report/dom.js';
import { ask } from 'review/connection.js';
import { naming } from 'review/names.js';
import { changed, state } from 'review/state.js';

/** @import { Part, Preferences } from 'review/types.js' */

let isRemembered = true;

/** Tells the server of any change that it has not heard of. */
export async function rememberPreferences() {
  if (isRemembered) return;
  const sent = state.preferences;
  await ask('preferences', sent);
  isRemembered = sent === state.preferences;
}

/** @param {Partial<Preferences>} changes */
function prefer(changes) {
  state.preferences = { ...state.preferences, ...changes };
  isRemembered = false;
  // The next look for news tries again.
  rememberPreferences().catch(() => {});
  state.page.redraw();
  goInPlace({ student: state.open ? naming.keyOf(state.open.student) : '', pair: '' });
  changed();
}

/** Hides the names, or shows them. */
export const toggleNames = () => prefer({ hidesNames: !state.preferences.hidesNames });

/** @returns {Part} */
export function namesSwitch() {
  const tick = el('input.hide-names', { type: 'checkbox', onchange: toggleNames });
  const update = () => (tick.checked = state.preferences.hidesNames);
  return { node: el('label', tick, ' Hide names ', el('kbd', 'h')), update };
}

/** "I am marker 2 of 3". What is typed stays as it is, and counts once it makes sense. */
export function shareFields() {
  const [part, of] = ['marker', 'markers'].map((id, k) =>
    el('input.points', { id, type: 'number', min: '1', value: `${state.preferences.share?.[k] ?? 1}` }),
  );
  const hint = el('span.mistake', { role: 'status' });
  const node = el('span', el('label', 'I am marker ', part), el('label', ' of ', of), ' ', hint);
  node.oninput = () => {
    const [own, count] = [part.valueAsNumber, of.valueAsNumber];
    const isShare = Number.isInteger(own) && Number.isInteger(count) && own >= 1 && own <= count;
    hint.textContent = isShare ? '' : 'Not yet in force';
    if (isShare) prefer({ share: count > 1 ? [own, count] : null });
  };
  return node;
}
