// Small pieces that the summary, the table and the panel all use.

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
