// The keys for marking. Words that are typed by mistake outside a field are never run as keys.

import { el, isTextField, oneOf } from 'report/dom.js';
import { commentHere } from 'review/comments.js';
import { moveCursor } from 'review/cursor.js';
import { marksOf } from 'review/mark.js';
import * as moving from 'review/moving.js';
import { enter, leaveField } from 'review/parts.js';
import { toggleNames } from 'review/preferences.js';
import { changed, onChange, state } from 'review/state.js';
import { undoSince } from 'review/steps.js';
import { catchText, typeIn } from 'review/stray.js';
import { goesOnWithWord, isCutWord, startOfWord } from 'review/words.js';

/** @import { Mark } from 'review/mark.js' */

/** Keys that follow each other within this many milliseconds may be letters of one word. */
const LONGEST_GAP = 700;
/** These change no mark, so they work while it is unclear which student is meant. */
const MOVES = 'npu';

const LIST = [
  ['u', 'next unmarked student'],
  ['n p', 'next, previous student'],
  ['1 … 0', 'apply an item, or take it off'],
  ['f', 'full marks'],
  ['g', 'give points'],
  ['m', 'comment on the whole'],
  ['x', 'unmark'],
  ['t', 'next check or problem'],
  ['e', 'edit the items'],
  ['j k', 'line down, up; with Shift, a range'],
  ['] [', 'ten lines down, up'],
  ['c', 'comment on the lines'],
  ['o', 'overrides'],
  ['h', 'hide names'],
  ['Ctrl Z', 'undo; with Shift, redo'],
  ['Esc', 'leave a field, then the student'],
];

/** The list of keys, which lies over the page. */
export const keyList = el(
  'div',
  { id: 'keys', popover: 'auto' },
  LIST.map(([keys, what]) => el('span', el('kbd', keys), ` ${what}`)),
);

/** @param {(mark: Mark) => unknown} action */
function onMark(action) {
  const { open } = state;
  const marks = open ? marksOf(open.student, open.detail.problems[state.problem].sheet) : [];
  const mark = marks.find(({ check }) => check.name === state.check);
  if (!mark) return;
  action(mark);
  moving.showCurrentCheck();
}

/** @param {string} selector */
const enterInBox = (selector) => enter(document.querySelector(`.mark.current ${selector}`));

/** @type {Record<string, (() => unknown) | undefined>} */
const CLASS_KEYS = { u: moving.goToUnmarked, h: toggleNames };

/** @type {typeof CLASS_KEYS} */
const PANEL_KEYS = {
  ...CLASS_KEYS,
  n: () => moving.stepStudent(1),
  p: () => moving.stepStudent(-1),
  t: moving.nextCheck,
  f: () => onMark((mark) => mark.giveFullMarks()),
  x: () => onMark((mark) => mark.unmark()),
  g: () => enterInBox('.points'),
  m: () => enterInBox('textarea'),
  e: () => enterInBox('.editor .new'),
  o: () => enter(document.querySelector('#decisions select')),
  c: () => commentHere(),
  j: () => moveCursor(1, false),
  k: () => moveCursor(-1, false),
  J: () => moveCursor(1, true),
  K: () => moveCursor(-1, true),
  ']': () => moveCursor(10, false),
  '[': () => moveCursor(-10, false),
  '?': () => keyList.togglePopover(),
};
for (let at = 0; at < 10; at += 1) {
  PANEL_KEYS[(at + 1) % 10] = () =>
    onMark((mark) => at < mark.check.items.length && mark.toggle(mark.check.items[at]));
}

/** @param {KeyboardEvent} event */
function before({ key, timeStamp }) {
  const { open, undo, problem, check, cursor, preferences } = state;
  const place = { problem, check, cursor, hidesNames: preferences.hidesNames };
  return { key, timeStamp, student: open?.student, steps: undo.length, ...place };
}

/** @type {ReturnType<typeof before>[]} The latest quick run of shortcuts, each with what it found. */
let run = [];
/** @type {KeyboardEvent[]} Those that were pressed while something was loading. */
let waiting = [];
/** The key that opened the field that has the focus, if the typing went straight on. */
let opener = '';
/** @type {Element | null} What had the focus after the last shortcut. */
let focused = null;

const typed = () => run.map(({ key }) => key).join('');

/** @param {KeyboardEvent} event */
function forgetSlowKeys({ timeStamp }) {
  if (timeStamp - (run.at(-1)?.timeStamp ?? 0) > LONGEST_GAP) run = [];
}

/**
 * Takes back the shortcuts that were the start of a word, and lets the typing go on as text.
 * @param {string} key
 */
function takeAsText(key) {
  const start = startOfWord(typed(), key);
  const first = start === '' ? undefined : run.at(-start.length);
  run = [];
  if (first) {
    undoSince(first.steps);
    if (first.hidesNames !== state.preferences.hidesNames) toggleNames();
  }
  catchText(start + key, first?.student);
  if (!first?.student) return;
  Promise.resolve(moving.goTo(first.student, {})).then(() => {
    if (state.open?.student !== first.student) return;
    moving.turnTo(first.problem, first.check);
    state.cursor = first.cursor;
    changed();
  });
}

/**
 * Tells whether it was one of ours.
 * @param {KeyboardEvent} event
 */
function actOnKey(event) {
  const { key } = event;
  const isLost = state.open && state.complaints.has('opening') && !MOVES.includes(key);
  const action = isLost ? undefined : (state.open ? PANEL_KEYS : CLASS_KEYS)[key];
  forgetSlowKeys(event);
  if (key === ' ') {
    // It scrolls or presses a button, and only what follows tells whether it ended a word.
    if (run.length > 0) run.push(before(event));
    return false;
  }
  if (!action && !state.open) return false;
  if (!action) {
    takeAsText(key);
  } else if (!event.repeat || 'npjkJK]['.includes(key)) {
    run.push(before(event));
    action();
    focused = document.activeElement;
  }
  return true;
}

/**
 * A field may have been opened by a letter of a word. Tells whether the key was taken as its next.
 * @param {KeyboardEvent} event
 */
function actOnKeyInField(event) {
  const field = document.activeElement;
  forgetSlowKeys(event);
  if (field !== focused) [run, opener] = [[], ''];
  if (goesOnWithWord(typed(), event.key)) {
    takeAsText(event.key);
    return true;
  }
  opener = run.at(-1)?.key ?? opener;
  run = [];
  if (event.key === ' ' && field instanceof HTMLTextAreaElement) {
    if (isCutWord(opener, field.value)) field.setRangeText(opener, 0, 0, 'preserve');
    opener = '';
  }
  return false;
}

/** @param {KeyboardEvent} event */
function wayOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  if (key.toLowerCase() === 'z') return shiftKey ? 'redo' : 'undo';
  return key === 'y' && ctrlKey ? 'redo' : undefined;
}

/** @param {KeyboardEvent} event */
function isCharacter(event) {
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  return [...event.key].length === 1 && (!isChord || event.getModifierState('AltGraph'));
}

/** @param {KeyboardEvent} event */
function pressInField(event) {
  const field = document.activeElement;
  if (isTextField(field)) field?.dispatchEvent(new KeyboardEvent('keydown', event));
}

/** One of the keys may have opened a field, for which the rest were meant. */
function actOnWaitingKeys() {
  if (state.complaints.has('opening') && state.loads === 0 && waiting.length > 0) {
    const text = waiting.filter(isCharacter).map(({ key }) => key).join('');
    waiting = [];
    // They were meant for a student who could not be opened.
    if (text !== '') catchText(text);
  }
  while (state.loads === 0 && waiting.length > 0) {
    const event = /** @type {KeyboardEvent} */ (waiting.shift());
    const way = wayOf(event);
    const field = document.activeElement;
    if (way) moving.travelAndShow(way);
    else if (isCharacter(event) && !isTextField(field)) actOnKey(event);
    else if (!isCharacter(event)) pressInField(event);
    else if (!actOnKeyInField(event)) typeIn(event.key);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || event.isComposing || oneOf(HTMLDialogElement, '#pair').open) return;
  const field = isTextField(event.target) ? /** @type {Element} */ (event.target) : null;
  const way = wayOf(event);
  const isBusy = state.loads > 0 || waiting.length > 0;
  if (event.key !== 'Shift' && !isCharacter(event)) [run, opener] = [[], ''];
  if (field && event.key === 'Escape' && state.open) {
    leaveField();
  } else if (waiting.length > 0 && isCharacter(event)) {
    // Even in a field, it must not overtake the keys before it.
    waiting.push(event);
  } else if (field && isCharacter(event)) {
    if (!actOnKeyInField(event)) return;
  } else if (field && !(way && field.matches('.field textarea'))) {
    // A draft has the browser's own undo.
    return;
  } else if (isBusy && (way || isCharacter(event) || event.key === 'Enter')) {
    waiting.push(event);
  } else if (way) {
    moving.travelAndShow(way);
  } else if (!isCharacter(event) || !actOnKey(event)) {
    return;
  }
  event.preventDefault();
}

/** Starts to listen. */
export function setUpKeys() {
  document.addEventListener('keydown', onKey);
  document.addEventListener('pointerdown', () => ([run, opener] = [[], '']));
  document.addEventListener('paste', (event) => {
    const text = event.clipboardData?.getData('text');
    if (!state.open || !text || isTextField(event.target)) return;
    event.preventDefault();
    catchText(text);
  });
  // A key changes the state, so it cannot be acted on while the page is following a change.
  onChange(() => waiting.length > 0 && queueMicrotask(actOnWaitingKeys));
}
