// The cursor, which chooses the places in a file that a comment is on.

import { all } from 'report/dom.js';
import { changed, state } from 'review/state.js';

/** @import { FileView } from 'review/file_view.js' */
/** @import { File, FileComment } from 'review/types.js' */

/** Lines past this many characters are not kept with a comment. */
const LONGEST_QUOTE = 8000;

/** @type {WeakMap<Element, { file: File, view: FileView, places: HTMLElement[] }>} */
const drawnFiles = new WeakMap();

/**
 * Makes a file's places known to the cursor.
 * @param {HTMLElement} node Its `.file`.
 * @param {File} file
 * @param {FileView} view
 * @param {HTMLElement[]} places
 */
export function offerPlaces(node, file, view, places) {
  drawnFiles.set(node, { file, view, places });
}

const openFiles = () => all('.file[open]').flatMap((node) => drawnFiles.get(node) ?? []);
const fileOfCursor = () => openFiles().find(({ file }) => file.path === state.cursor?.file);

/**
 * The notebook at a path, once it has been drawn.
 * @param {string} path
 */
export function notebookAt(path) {
  const drawn = all('.file').flatMap((node) => drawnFiles.get(node) ?? []);
  return drawn.find(({ file }) => file.path === path)?.view.notebook;
}

/**
 * The chosen places of one file, from 0: the first, and the one after the last.
 * @param {string} path
 */
export function chosenIn(path) {
  const { cursor } = state;
  if (cursor?.file !== path) return [0, 0];
  return [Math.min(cursor.anchor, cursor.head), Math.max(cursor.anchor, cursor.head) + 1];
}

/**
 * Puts the cursor on the place that a node lies in. Tells whether it lies in one.
 * @param {EventTarget | null} target
 * @param {boolean} extend
 */
export function pointAt(target, extend) {
  const inner = target instanceof Text ? target.parentElement : target;
  const place = inner instanceof Element ? inner.closest('.line') : null;
  const drawn = place && drawnFiles.get(place.closest('.file') ?? place);
  const head = drawn?.places.findIndex((one) => one === place) ?? -1;
  if (!drawn || head < 0) return false;
  const anchor = extend && state.cursor?.file === drawn.file.path ? state.cursor.anchor : head;
  state.cursor = { file: drawn.file.path, anchor, head };
  changed();
  return true;
}

/** The first place that is in view or, if none is, the first that there is. */
function firstInView() {
  const places = openFiles().flatMap((drawn) => drawn.places);
  const top = places[0]?.closest('.half')?.getBoundingClientRect().top ?? 0;
  return places.find((place) => place.getBoundingClientRect().bottom > top) ?? places[0];
}

/**
 * Moves through the open files. A range stays within one.
 * @param {number} step
 * @param {boolean} extend
 */
export function moveCursor(step, extend) {
  const own = fileOfCursor()?.places;
  const places = extend && own ? own : openFiles().flatMap((drawn) => drawn.places);
  const here = own && state.cursor ? places.indexOf(own[state.cursor.head]) : -1;
  const place = here < 0 ? firstInView() : places.at(Math.max(0, here + step)) ?? places.at(-1);
  if (pointAt(place ?? null, extend)) place?.scrollIntoView({ block: 'nearest' });
}

/** Puts the cursor on the text that is selected. With none and no cursor, it starts in view. */
export function settleCursor() {
  const selection = getSelection();
  if (selection && !selection.isCollapsed && pointAt(selection.anchorNode, false)) {
    pointAt(selection.focusNode, true);
    selection.removeAllRanges();
  } else if (!fileOfCursor()) {
    moveCursor(0, false);
  }
}

/**
 * A comment with no text, on the chosen places. The server keeps just these keys.
 * @returns {FileComment | null}
 */
export function commentAtCursor() {
  const drawn = fileOfCursor();
  if (!drawn) return null;
  const { file, view, places } = drawn;
  const [from, to] = chosenIn(file.path);
  const [first, last] = [Number(places[from].dataset.first), Number(places[to - 1].dataset.last)];
  const quote = view.unit === 'line' ? (view.text?.split('\n').slice(first - 1, last) ?? []) : [];
  return {
    file: file.path,
    lines: [first, last],
    text: '',
    source: file.fingerprint,
    ...(view.unit !== 'line' && { unit: view.unit }),
    ...(quote.length > 0 && quote.join('').length <= LONGEST_QUOTE && { quote }),
  };
}
