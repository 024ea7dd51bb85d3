// The line at the foot of the page, and the notices over it. They never move anything else.

import { el, prose } from 'report/dom.js';
import { goTo, travelAndShow } from 'review/moving.js';
import { naming, veilOf } from 'review/names.js';
import { drop, tryAgain } from 'review/outbox.js';
import { button, fixed, keyedIn, show } from 'review/parts.js';
import { changed, state } from 'review/state.js';
import { strayPart } from 'review/stray.js';

/** @import { Part, Step } from 'review/types.js' */

const OFFLINE =
  '`judge review` does not answer. Go on marking this student: it is all kept, and is saved when ' +
  'you start `judge review` again.';

/**
 * "Ada: full marks in design", with the problem if there are several.
 * @param {Pick<Step, 'words' | 'student' | 'problem'>} step
 */
function inWords({ words, student, problem }) {
  const who = state.page.byId(student);
  const where = problem && state.page.data.problems.length > 1 ? ` (${problem})` : '';
  return `${words}${where}${who ? `, for ${naming.label(who)}` : ''}`;
}

/** @param {string} key The topic and the message, as JSON. */
function complaint(key) {
  const [topic, message] = JSON.parse(key);
  const dismiss = button('Dismiss', () => {
    state.complaints.delete(topic);
    changed();
  });
  const text = veilOf(state.open?.detail.names ?? [])(message);
  return fixed(el('div.notice.fail.controls', el('span', prose(text)), dismiss));
}

/** The first step that the server would not save. */
function refusalPart() {
  const refused = () => state.outbox.find(({ refusal }) => refusal);
  const text = el('span');
  const giveUp = button('Drop my change', () => drop(refused()));
  const node = el('div.notice.fail.controls', text, button('Try again', tryAgain), giveUp);

  function update() {
    const step = refused();
    node.hidden = !step;
    show(text, step && prose(`Not saved: ${inWords(step)}. ${step.refusal}`));
  }

  return { node, update };
}

/** Says "Saved" only when nothing is on its way and nothing typed is waiting for its form. */
function savedPart() {
  const firstDraft = () => Object.values(state.drafts)[0];
  const node = el('button.link', { id: 'saved', role: 'status' });
  node.onclick = () => {
    const draft = firstDraft();
    const student = draft && state.page.byId(draft.student);
    if (student) goTo(student, { problem: draft.problem });
  };

  function update() {
    const draft = firstDraft();
    const isStuck = !state.isOnline || state.outbox.some(({ refusal }) => refusal);
    const onItsWay = state.outbox.length > 0 && (isStuck ? 'Not saved yet' : 'Saving…');
    show(node, onItsWay || (draft ? `Not saved: ${inWords(draft)}` : 'Saved'));
    node.classList.toggle('mistake', Boolean(draft) || (isStuck && state.outbox.length > 0));
  }

  return { node, update };
}

/** @returns {Part} */
export function statusPart() {
  const undo = button('Undo', () => travelAndShow('undo'), 'Ctrl Z');
  const redo = button('Redo', () => travelAndShow('redo'));
  const said = el('span', { id: 'said', role: 'status' });
  const offline = el('div.notice.fail', prose(OFFLINE));
  const complaints = el('div');
  const updateComplaints = keyedIn(complaints, complaint);
  const parts = [refusalPart(), strayPart(), savedPart()];
  const notices = el('div', { id: 'notices' }, offline, complaints, parts[0].node, parts[1].node);

  function update() {
    const { verb, step } = state.said ?? {};
    undo.ariaDisabled = `${state.undo.length === 0}`;
    redo.ariaDisabled = `${state.redo.length === 0}`;
    show(said, step && `${verb || 'Done'}: ${inWords(step)}`);
    offline.hidden = state.isOnline;
    const shown = [...state.complaints].filter(([topic]) => state.isOnline || topic !== 'loading');
    updateComplaints(shown.map((entry) => JSON.stringify(entry)));
    parts.forEach((part) => part.update());
  }

  const node = el('footer.screen', { id: 'status' }, notices, undo, redo, said, parts[2].node);
  return { node, update };
}
