// Makes elements. Every piece of data reaches the page as a text node, never as markup.

// By a case's or a part's letter: its tone, its sign and its words.
const CELLS = {
  A: ['pass', '·', 'passed'],
  P: ['part', '½', 'in part'],
  W: ['fail', '×', 'wrong answer'],
  R: ['fail', '!', 'runtime error'],
  T: ['fail', 'T', 'time limit'],
  M: ['fail', 'M', 'memory limit'],
  O: ['fail', 'O', 'output limit'],
  F: ['fail', 'F', 'check failed'],
  N: ['part', 'i', 'advice'],
  S: ['skip', '–', 'skipped'],
  U: ['wait', '○', 'to be marked'],
  J: ['part', '?', 'judge error'],
};

const $ = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Characters that draw nothing, or reorder the text around them, are spelt out.
const INVISIBLE = /[^\P{Cc}\n\t]|[\u00a0\u00ad\u061c\u200b-\u200f\u2028-\u202f\u2060-\u2069\ufeff\ufffe\uffff]/gu;
const inert = (text) => text.replace(INVISIBLE, (char) => `\\u{${char.codePointAt(0).toString(16)}}`);

// `tag.class`, then properties or children in any order. `data` holds the data attributes.
function el(name, ...parts) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  if (classes.length > 0) node.className = classes.join(' ');
  for (const part of parts.flat(3)) {
    if (typeof part === 'string') {
      node.append(inert(part));
    } else if (part instanceof Node) {
      node.append(part);
    } else if (part) {
      const { data, ...properties } = part;
      Object.assign(node, properties);
      if (data) Object.assign(node.dataset, data);
    }
  }
  return node;
}

// Replaces a node's children, leaving out those that are `false`.
const fill = (node, ...children) => node.replaceChildren(...children.flat(3).filter(Boolean));

// Messages quote code and output between backticks.
const prose = (text) => text.split(/`([^`]*)`/).map((piece, k) => (k % 2 ? el('code', piece) : piece));
const excerpt = (name, text) => Boolean(text) && el('div', el('h4', name), el('pre', text, { tabIndex: 0 }));
const cell = (letter, title) => el(`span.cell.${CELLS[letter][0]}`, CELLS[letter][1], { title });

// Without case and accents, for searching.
const fold = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
const hasEveryWord = (text, query) => fold(query).split(/\s+/).every((word) => text.includes(word));

// A number that is the same for the same text, and tells nothing of its place in the alphabet.
function hash(text) {
  let sum = 0x811c9dc5;
  for (const char of text) sum = Math.imul(sum ^ char.codePointAt(0), 0x01000193);
  sum = Math.imul(sum ^ (sum >>> 16), 0x45d9f3b);
  return (sum ^ (sum >>> 16)) >>> 0;
}

const isTextField = (node) => node.matches('textarea, #student select, input:not([type=checkbox])');
