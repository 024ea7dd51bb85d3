// A source file, line by line.

import { el } from 'report/dom.js';

/** @import { Child } from 'report/dom.js' */
/** @import { Source } from 'report/types.js' */

/**
 * A `.line` for each line, with its number in `data-first` and `data-last`.
 * @param {Pick<Source, 'text' | 'pieces'>} source
 */
export function drawLines({ text, pieces }) {
  /** @type {Child[][]} */
  const lines = [[]];
  for (const [shade, piece] of pieces ?? [['plain', text]]) {
    piece.split('\n').forEach((part, k) => {
      if (k > 0) lines.push([]);
      if (part) lines[lines.length - 1].push(shade === 'plain' ? part : el(`span.${shade}`, part));
    });
  }
  if (lines.length > 1 && lines[lines.length - 1].length === 0) lines.pop();
  return lines.map((parts, k) =>
    el(
      'div.line',
      { data: { first: k + 1, last: k + 1 } },
      el('span.number', { data: { number: k + 1 } }),
      el('span.content', parts),
    ),
  );
}
