// How a student's score comes about, and what else there is to say of it.

import { el, prose } from 'report/dom.js';

/** @import { Detail } from 'report/types.js' */

const IS_CUT =
  'Some detail is left out to keep this page small; `judge show` and `judge review` have it all.';

/**
 * The problems, lateness and adjustments, and their total. It is empty where nothing is added up.
 * @param {Pick<Detail, 'sum'>} detail
 */
export function drawSum({ sum }) {
  const rows = sum.map(({ words, points }) => el('tr', el('th', words), el('td.score', points)));
  return el('div.sum', rows.length > 0 && el('table', { ariaLabel: 'The sum of the score' }, rows));
}

/**
 * What neither the concerns nor the sum say, such as an extension.
 * @param {Pick<Detail, 'notes' | 'cut'>} detail
 */
export function drawNotes({ notes, cut }) {
  const said = cut ? [...notes, IS_CUT] : notes;
  return el('div.notes', said.map((note) => el('p.notice.part', prose(note))));
}
