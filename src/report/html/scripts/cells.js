// The small squares that say how a case or a part went.

import { el } from 'report/dom.js';

/**
 * By a case's or a part's letter.
 * @type {Record<string, { tone: string, sign: string, words: string }>}
 */
export const CELLS = {
  A: { tone: 'pass', sign: '·', words: 'passed' },
  P: { tone: 'part', sign: '½', words: 'in part' },
  W: { tone: 'fail', sign: '×', words: 'wrong answer' },
  R: { tone: 'fail', sign: '!', words: 'runtime error' },
  T: { tone: 'fail', sign: 'T', words: 'time limit' },
  M: { tone: 'fail', sign: 'M', words: 'memory limit' },
  O: { tone: 'fail', sign: 'O', words: 'output limit' },
  F: { tone: 'fail', sign: 'F', words: 'check failed' },
  N: { tone: 'part', sign: 'i', words: 'advice' },
  S: { tone: 'skip', sign: '–', words: 'skipped' },
  U: { tone: 'wait', sign: '○', words: 'to be marked' },
  J: { tone: 'part', sign: '?', words: 'judge error' },
};

/**
 * The square for a letter. `at` names its case or its part.
 * @param {string} letter
 * @param {string} [at]
 */
export function drawCell(letter, at) {
  const { tone, sign, words } = CELLS[letter];
  return el(`span.cell.${tone}`, sign, { title: at ? `${at}: ${words}` : words, data: { at } });
}
