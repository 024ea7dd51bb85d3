// A student's sources in the saved report, with the comments on them.

import { all, el, prose } from 'report/dom.js';
import { drawNotebook } from 'report/notebook.js';
import { drawLines } from 'report/source.js';

/** @import { LineComment, ProblemDetail } from 'report/types.js' */

/**
 * One that is apart from its lines has to name its file.
 * @param {LineComment} comment
 * @param {boolean} isApart
 */
function drawComment({ file, place, text }, isApart) {
  const where = `${isApart ? `${file}, ` : ''}${place}`;
  return el('div.comment', el('h4', where), el('p', prose(text)));
}

/**
 * Puts a comment below the last of its lines, after any that are there already.
 * @param {LineComment} comment
 * @param {Element[]} lines
 */
function placeComment(comment, lines) {
  lines.forEach((line) => line.classList.add('commented'));
  let before = lines[lines.length - 1];
  while (before.nextElementSibling?.matches('.comment')) before = before.nextElementSibling;
  before.after(drawComment(comment, false));
}

/**
 * The comments that have no lines to stand by, and then each source.
 * @param {ProblemDetail} problem
 */
export function drawSources({ sources, comments }) {
  const drawn = sources.map((source, k) => {
    const code = source.notebook ? drawNotebook(source.notebook) : el('div.code', drawLines(source));
    return el('details.source', { open: k === 0 }, el('summary', source.path), code);
  });
  const apart = [];
  for (const comment of comments) {
    const source = drawn[sources.findIndex(({ path }) => path === comment.file)];
    const [first, last] = comment.lines;
    // A source may be cut short in this page.
    const lines = (source && !comment.isStale ? all('.line', source) : []).filter(
      ({ dataset }) => Number(dataset.last) >= first && Number(dataset.first) <= last,
    );
    if (lines.length > 0) {
      placeComment(comment, lines);
      source.open = true;
    } else {
      apart.push(drawComment(comment, true));
    }
  }
  return [apart, drawn];
}
