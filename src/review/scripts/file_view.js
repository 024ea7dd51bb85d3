// Draws one file that was handed in, as a row of places that can each take a comment.

import { el } from 'report/dom.js';
import { drawLines } from 'report/source.js';

/**
 * A file in a problem's list.
 * @typedef {object} FileEntry
 * @property {string} path
 * @property {number} size In bytes.
 * @property {string} content A hash, which changes when the file does.
 * @property {'pdf' | 'markdown' | 'html' | 'picture' | 'text' | 'code' | 'other'} kind
 * @property {boolean} isGraded
 * @property {string | null} missing Why it cannot be shown.
 * @property {string | null} chooseAs For a source that was passed over: what `choose` calls it.
 */

/**
 * A picture, or one page of a PDF. Its address is relative to the page's own.
 * @typedef {{ address: string, width: number, height: number }} Picture
 */

/**
 * Markup that the server has made safe, and the lines of the file that it comes from.
 * @typedef {{ first: number, last: number, markup: string }} Block
 */

/**
 * @typedef {object} FileContent
 * @property {'line' | 'page' | 'file'} unit What a comment's numbers count.
 * @property {string} [text]
 * @property {[string, string][] | null} [pieces] The text again, with a shade for each piece.
 * @property {Block[]} [blocks] Shown in place of the text.
 * @property {Picture[]} [pictures]
 * @property {string} [note] What the marker should know, such as that only the start is shown.
 * @property {{ address: string, name: string }} [download]
 * @property {boolean} [isPending] It is not whole yet: ask `GET file` for it.
 */

/** @typedef {FileEntry & FileContent} FileView */

/**
 * Each child is a `.line` with `data-first`, `data-last`, a `.number` and a `.content`.
 * @param {FileView} view
 * @returns {HTMLElement}
 */
export function drawFileView(view) {
  if (view.pictures) {
    return el('div.document', view.pictures.map((picture, k) => drawPicture(view, picture, k + 1)));
  }
  if (view.text === undefined) {
    return el('div.document', drawPlace(1, 1, '¶', el('p.file-note', view.missing ?? '')));
  }
  const lines = drawLines({ text: view.text, pieces: view.pieces ?? undefined });
  lines.forEach((line, k) => Object.assign(line.dataset, { first: k + 1, last: k + 1 }));
  return el('div.code', lines);
}

/**
 * @param {number} first
 * @param {number} last
 * @param {string} label What the gutter shows.
 * @param {...Node} content
 */
function drawPlace(first, last, label, ...content) {
  const number = el('span.number', { data: { number: label } });
  const data = { first: String(first), last: String(last) };
  return el('div.line', { data }, number, el('div.content', content));
}

/**
 * @param {FileView} view
 * @param {Picture} picture
 * @param {number} number
 */
function drawPicture(view, { address, width, height }, number) {
  const isPage = view.unit === 'page';
  const alt = isPage ? `Page ${number}` : 'The picture';
  const image = el('img', { loading: 'lazy', alt, width, height, src: address });
  image.style.aspectRatio = `${width} / ${height}`;
  return drawPlace(number, number, isPage ? String(number) : '¶', image);
}
