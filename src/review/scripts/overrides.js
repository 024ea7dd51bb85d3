// The open student's overrides: those that there are, a form for one more, and held scores.

import { el, prose } from 'report/dom.js';
import { veilOf } from 'review/names.js';
import { bindDraft, button, fixed, keyedIn, leaveField, link, numberIn } from 'review/parts.js';
import { changed, state } from 'review/state.js';
import { decide } from 'review/steps.js';

/** @import { Open, Part } from 'review/types.js' */

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {string} words What Undo calls it.
 * @property {HTMLInputElement | HTMLSelectElement | null} field
 * @property {(text: string) => object} keys Those of the override, from the field's text.
 * @property {(text: string) => string} [ownerOf] Who it is for, if not the open student.
 */

const NUMBER = { required: true, pattern: String.raw`\s*[\-+−]?(\d+[.,]?\d*|[.,]\d+)\s*` };

/**
 * @param {Open} open
 * @returns {Kind[]}
 */
function kindsToChooseFiles({ detail }) {
  const choices = detail.problems.flatMap(({ sheet, uploader, files }) =>
    files.flatMap(({ chooseAs: path }) => (path ? [{ problem: sheet.problem, path, uploader }] : [])),
  );
  if (choices.length === 0) return [];
  const options = choices.map(({ problem, path }, k) => {
    const words = detail.problems.length > 1 ? `${path} for ${problem}` : path;
    return el('option', veilOf(detail.names)(words), { value: `${k}` });
  });
  const chosen = (/** @type {string} */ value) => choices[Number(value)];
  return [
    {
      name: 'Grade another file',
      words: 'the choice of another file',
      field: el('select', { ariaLabel: 'File' }, options),
      keys: (value) => ({ choose: { [chosen(value).problem]: chosen(value).path } }),
      ownerOf: (value) => chosen(value).uploader,
    },
  ];
}

/**
 * @param {string} name
 * @param {string} words
 * @param {string} key
 * @returns {Kind[]}
 */
function kindsOfTime(name, words, key) {
  if (!state.late) return [];
  const field = el('input', { type: 'datetime-local', required: true, ariaLabel: 'Time' });
  const keys = (/** @type {string} */ time) => ({ [key]: `${time.replace('T', ' ')}:00` });
  return [{ name: `${name} (${state.late.zone})`, words, field, keys }];
}

/**
 * @param {Open} open
 * @returns {Kind[]}
 */
function kindsOf(open) {
  return [
    ...kindsToChooseFiles(open),
    {
      name: 'Adjust the score',
      words: 'an adjustment',
      field: el('input.points', NUMBER, { placeholder: '-5', ariaLabel: 'Points' }),
      keys: (text) => ({ adjust: numberIn(text) }),
    },
    { name: 'Excuse', words: 'an excuse', field: null, keys: () => ({ excused: true }) },
    ...kindsOfTime('Extend the due time', 'an extension', 'due'),
    ...kindsOfTime('Set when it was handed in', 'a time of handing in', 'submitted'),
    {
      name: 'Add a note for the student',
      words: 'a note',
      field: el('input', { placeholder: 'The student reads this', required: true, ariaLabel: 'Note' }),
      keys: (comment) => ({ comment }),
    },
  ];
}

/**
 * Adds an override, once the marker has answered any question about it.
 * @param {Open} open
 * @param {HTMLElement} asking Where the question is put.
 * @param {{ words: string, owner: string, keys: object, drafts: string[] }} request
 * @param {boolean} isConfirmed
 */
async function add(open, asking, request, isConfirmed = false) {
  const { words, owner, keys, drafts } = request;
  const seen = open.detail.overrides.map(({ id }) => id);
  const sent = drafts.map((key) => ({ key, draft: state.drafts[key] }));
  leaveField();
  asking.replaceChildren(el('p.soft', 'Saving, and grading again if the files have changed…'));
  const about = { words, student: open.student.id };
  const outcome = await decide(about, owner, { add: { keys, seen, isConfirmed } });
  asking.replaceChildren();
  if (!outcome) return;
  if (outcome.questions.length === 0) {
    // What was typed meanwhile is for the next one.
    for (const { key, draft } of sent) if (state.drafts[key] === draft) delete state.drafts[key];
    changed();
    return;
  }
  const no = button('Cancel', () => {
    leaveField();
    asking.replaceChildren();
  });
  const yes = button('Save it all the same', () => add(open, asking, request, true));
  const questions = outcome.questions.map((question) => el('p', veilOf(open.detail.names)(question)));
  asking.append(el('div.question', { role: 'alert' }, questions, el('div.controls', no, yes)));
  no.focus();
}

/**
 * @param {Open} open
 * @returns {Part & { hasDrafts: () => boolean }}
 */
function overrideForm(open) {
  const student = open.student.id;
  const kinds = kindsOf(open);
  const keyOf = (/** @type {string} */ name) => JSON.stringify([student, 'override', name]);
  const keys = [...kinds.map(({ words }) => keyOf(words)), keyOf('reason')];
  const about = () => ({ student, problem: '', words: 'an override' });
  const menu = el('select', { ariaLabel: 'Decision' }, kinds.map(({ name }) => el('option', name)));
  const reason = el('input.reason', {
    placeholder: 'The reason, which only staff see',
    required: true,
    ariaLabel: 'Reason',
  });
  const updates = [...kinds.map(({ field }) => field), reason].flatMap((field, k) =>
    field instanceof HTMLInputElement ? [bindDraft(field, keys[k], about)] : [],
  );
  const asking = el('div.asking');
  menu.selectedIndex = Math.max(0, kinds.findIndex((_, k) => keys[k] in state.drafts));

  function update() {
    kinds.forEach(({ field }, k) => {
      if (field) field.hidden = field.disabled = k !== menu.selectedIndex;
    });
    updates.forEach((updateField) => updateField());
  }

  function clear() {
    keys.forEach((key) => delete state.drafts[key]);
    asking.replaceChildren();
    changed();
  }

  const fields = kinds.map(({ field }) => field);
  const actions = [el('button.button', 'Save'), link('Clear', clear)];
  const form = el('form.controls', menu, fields, reason, actions);
  menu.onchange = update;
  // A question is about what was typed when it was put.
  form.oninput = () => asking.querySelector('.question')?.remove();
  form.onsubmit = (event) => {
    event.preventDefault();
    const at = menu.selectedIndex;
    const { words, field, ownerOf } = kinds[at];
    const text = field?.value ?? '';
    const own = { reason: reason.value, ...kinds[at].keys(text) };
    const drafts = [keys[at], keyOf('reason')];
    add(open, asking, { words, owner: ownerOf?.(text) ?? student, keys: own, drafts });
  };
  const hasDrafts = () => keys.some((key) => key in state.drafts);
  return { node: el('div', form, asking), update, hasDrafts };
}

/**
 * @param {Open} open
 * @returns {Part}
 */
export function overridesPart(open) {
  /** @param {string} key An override, as JSON. */
  function made(key) {
    const { owner, id, words } = JSON.parse(key);
    const about = { words: 'the withdrawal of an override', student: open.student.id };
    const withdraw = link('Withdraw', () => decide(about, owner, { withdraw: id }));
    const text = `${owner === open.student.id ? '' : `For ${owner}: `}${words} `;
    return fixed(el('li', veilOf(open.detail.names)(text), withdraw));
  }

  const list = el('ul');
  const updateList = keyedIn(list, made);
  const form = overrideForm(open);
  const isUnclear = open.detail.problems.some(
    ({ files }) => !files.some(({ isGraded }) => isGraded) && files.some(({ chooseAs }) => chooseAs),
  );
  const node = el(
    'details.card.screen',
    { id: 'decisions', open: isUnclear || open.detail.overrides.length > 0 || form.hasDrafts() },
    el('summary', 'Choose the file, extend, adjust or excuse ', el('kbd', 'o')),
    form.node,
    list,
    !state.late && el('p.soft', prose('An extension needs a due time: add `[late]` to the config.')),
  );

  function update() {
    updateList([...new Set(open.detail.overrides.map((one) => JSON.stringify(one)))]);
    form.update();
  }

  return { node, update };
}

/**
 * One press accepts a held score. Typing another number first changes it.
 * @param {Open} open
 * @returns {Part}
 */
export function holdsPart(open) {
  /** @param {string} key A hold with its problem and its owner, as JSON. */
  function held(key) {
    const { code, score, max, problem, owner } = JSON.parse(key);
    const points = el('input.points', NUMBER, { ariaLabel: 'Score' });
    const about = () => ({ student: open.student.id, problem, words: 'a held score' });
    const update = bindDraft(points, key, about, () => `${score}`);
    const asking = el('div.asking');
    const accept = el('button.button', 'Accept');
    const form = el('form.controls', `${problem} is held at`, points, `/ ${max}`, accept);
    form.onsubmit = (event) => {
      event.preventDefault();
      const wanted = numberIn(points.value);
      if (wanted !== score && (wanted < 0 || wanted > max)) {
        asking.replaceChildren(el('p.mistake', `Give a score from 0 to ${max}.`));
        return;
      }
      const change = wanted !== score && { score: wanted };
      const keys = { reason: 'Settled in the review', accept: code, ...change };
      add(open, asking, { words: `the held score of ${problem} settled`, owner, keys, drafts: [key] });
    };
    return { node: el('div.card.screen.hold', form, asking), update };
  }

  const node = el('div.holds');
  const updateHolds = keyedIn(node, held);
  const keys = () =>
    open.detail.problems.flatMap(({ hold, sheet, uploader }) =>
      hold ? [JSON.stringify({ ...hold, problem: sheet.problem, owner: uploader })] : [],
    );
  return { node, update: () => updateHolds(keys()) };
}
