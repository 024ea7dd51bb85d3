// Hides whose work it is, from a marker who would rather not know. It keeps no secret from them.

import { all } from 'report/dom.js';
import { fold, hash } from 'report/text.js';
import { state } from 'review/state.js';

/** @import { Row, Student } from 'report/types.js' */

const VEIL = '•••';
/** What follows a label such as "Author:" at the top of a file. */
const NAME_IN_HEADER =
  /(\b(?:names?|authors?|students?|partners?|by|e?id|e-?mail|login)\b[^:\n]{0,20}:\s*)\S.*/i;
const HEADER_LINES = 40;
/** A word, or one hump of a word in camel case, or a number. */
const PIECE = /(?:\p{Lu}\p{M}*)+(?![\p{Ll}\p{M}])|\p{Lu}?[\p{Ll}\p{M}]+|\p{N}+|[\p{L}\p{M}]+/gu;
/** How many pieces one name may be written in. */
const MOST_PIECES = 4;
/** @type {Record<string, string>} How people type a letter that their keyboard lacks. */
const SPELT = {
  ä: 'ae', ö: 'oe', ü: 'ue', å: 'aa', ß: 'ss', æ: 'ae', ø: 'o', ł: 'l', đ: 'd', ı: 'i', þ: 'th',
};

/** Everyone, in an order that is the same for every marker and is not that of the alphabet. */
let roll = {
  /** @type {Row[]} What it was made from. */
  rows: [],
  /** @type {Map<string, number>} By id, from 1. */
  numbers: new Map(),
  /** @type {string[]} */
  uploaders: [],
  /** @type {Set<string>} */
  words: new Set(),
  /** @type {Set<string>} */
  fullNames: new Set(),
};

/**
 * The words of a name, folded, in each spelling. A short number is more likely a score than an id.
 * @param {string} name
 */
function wordsOf(name) {
  const words = name.normalize().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const spellings = words.flatMap((word) => {
    const spelt = [...word.toLowerCase()].map((letter) => SPELT[letter] ?? letter).join('');
    return [fold(word), fold(spelt)];
  });
  return [...new Set(spellings)].filter((word) => !/^(\p{Script=Latin}|\d{1,3})$/u.test(word));
}

/**
 * Any two words of a name, run together in either order.
 * @param {string} name
 */
function fullNamesOf(name) {
  const words = wordsOf(name);
  return words.flatMap((one) => words.filter((it) => it !== one).map((other) => one + other));
}

/**
 * All that could stand for one of these people: a word of their name, with or without an initial.
 * @param {string[]} names
 */
function signsOf(names) {
  return names.flatMap((name) => {
    const words = wordsOf(name);
    const long = words.filter((word) => word.length > 3);
    const initialled = long.flatMap((word) => words.flatMap(([it]) => [it + word, word + it]));
    return [...words, ...initialled, ...fullNamesOf(name), words.join('')];
  });
}

/**
 * Numbers the class, unless that is done. It has to be before anyone is named.
 * @param {Row[]} rows
 */
export function callRoll(rows) {
  if (rows === roll.rows) return roll;
  const order = rows.toSorted(
    (a, b) => hash(a.uploader) - hash(b.uploader) || hash(a.id) - hash(b.id),
  );
  const names = rows.flatMap(({ id, name }) => [id, name ?? '']);
  roll = {
    rows,
    numbers: new Map(order.map(({ id }, k) => [id, k + 1])),
    uploaders: [...new Set(order.map(({ uploader }) => uploader))],
    words: new Set(signsOf(names)),
    fullNames: new Set(names.flatMap(fullNamesOf)),
  };
  return roll;
}

const currentRoll = () => callRoll(state.page.data?.students ?? roll.rows);
const hidesNames = () => state.preferences.hidesNames;

/** @param {Student} student */
const numberOf = (student) => currentRoll().numbers.get(student.id);

/** How students are named, in the page and in its address. */
export const naming = {
  hidesNames,
  /** @param {Student} student */
  label: (student) => (hidesNames() ? `Student ${numberOf(student)}` : (student.name ?? student.id)),
  /** @param {Student} student */
  secondLabel: (student) => (!hidesNames() && student.name ? student.id : ''),
  /** @param {Student} student */
  keyOf: (student) => (hidesNames() ? `no.${numberOf(student)}` : student.id),
  /** @param {string} key */
  find: (key) =>
    state.page.byId(key) ?? state.page.students.find((one) => key === `no.${numberOf(one)}`),
};

/**
 * The uploads are cut into runs of even length, so a team stays together, and a late student moves
 * at most one other across each cut.
 * @param {Student} student
 */
export function isInShare({ uploader }) {
  if (!state.preferences.share) return true;
  const [part, of] = state.preferences.share;
  const { uploaders } = currentRoll();
  return Math.floor((uploaders.indexOf(uploader) * of) / uploaders.length) + 1 === part;
}

/**
 * Blanks each run of pieces that spells one of the `signs`, however it is joined and capitalised.
 * @param {string} text
 * @param {Set<string>[]} signs
 */
function blanked(text, signs) {
  const pieces = [...text.matchAll(PIECE)];
  const endOf = (/** @type {number} */ at) => pieces[at].index + pieces[at][0].length;
  let [result, done] = ['', 0];
  for (let first = 0; first < pieces.length; first += 1) {
    let [spelt, last] = ['', -1];
    for (let at = first; at < Math.min(pieces.length, first + MOST_PIECES); at += 1) {
      if (at > first && pieces[at].index - endOf(at - 1) > 2) break;
      const sofar = spelt + fold(pieces[at][0]);
      if (signs.some((set) => set.has(sofar))) last = at;
      spelt = sofar;
    }
    if (last < 0) continue;
    result += text.slice(done, pieces[first].index) + VEIL;
    [done, first] = [endOf(last), last];
  }
  return result + text.slice(done);
}

/**
 * @param {Node} root
 * @param {(text: string, parent: Element | null) => string} change
 */
function changeTexts(root, change) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    node.nodeValue = change(node.nodeValue ?? '', node.parentElement);
  }
}

/**
 * Blanks everyone's names in a piece of the class's page.
 * @param {HTMLElement} node
 */
export function veilClass(node) {
  if (hidesNames()) changeTexts(node, (text) => blanked(text, [currentRoll().words]));
}

/**
 * A function that blanks the names of those who made one work, and the full names of all others.
 * @param {string[]} names
 * @returns {(text: string) => string}
 */
export function veilOf(names) {
  if (!hidesNames()) return (text) => text;
  const signs = [new Set(signsOf(names)), currentRoll().fullNames];
  // These scripts have no spaces to find a name by.
  const unspaced = names.flatMap(wordsOf).filter((word) => /^\p{Lo}{2,}$/u.test(word));
  return (text) =>
    unspaced.reduce((rest, word) => rest.replaceAll(word.normalize(), VEIL), blanked(text, signs));
}

/**
 * The same, throughout a node that has just been drawn.
 * @template {HTMLElement} Drawn
 * @param {Drawn} node
 * @param {string[]} names
 */
export function veiled(node, names) {
  if (hidesNames()) changeTexts(node, veilOf(names));
  return node;
}

/**
 * The same for a file. Code loses only full names, since a student called Max may well use `max`.
 * @param {HTMLElement} node
 * @param {string[]} names
 * @param {boolean} isCode
 */
export function veilFile(node, names, isCode) {
  if (!hidesNames()) return;
  const veil = veilOf(names);
  const prose = '.remark, .text, .text-cell, .outputs';
  const isProse = (/** @type {Element | null} */ it) => !isCode || it?.closest(prose);
  changeTexts(node, (text, parent) =>
    isProse(parent) ? veil(text) : blanked(text, [currentRoll().fullNames]),
  );
  all('a[title]', node).forEach((link) => link.setAttribute('title', veil(link.title)));
  for (const line of all('.line', node).slice(0, HEADER_LINES)) {
    changeTexts(line, (text, parent) =>
      isProse(parent) ? text.replace(NAME_IN_HEADER, `$1${VEIL}`) : text,
    );
  }
}
