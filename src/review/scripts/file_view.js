// Draws one file that was handed in, as a row of places that can each take a comment.

import { el } from 'report/dom.js';
import { drawNotebook } from 'report/notebook.js';
import { drawLines } from 'report/source.js';
import { loadWhenNear } from 'review/page_loading.js';

/** @import { Child } from 'report/dom.js' */
/** @import { Notebook } from 'report/notebook.js' */

/**
 * A file in a problem's list.
 * @typedef {object} FileEntry
 * @property {string} path
 * @property {number} size In bytes.
 * @property {string} content A hash, which changes when the file does.
 * @property {'pdf' | 'notebook' | 'markdown' | 'html' | 'picture' | 'text' | 'code' | 'other'} kind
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
 * @property {Notebook} [notebook] Likewise.
 * @property {Picture[]} [pictures]
 * @property {string} [note] What the marker should know, such as that only the start is shown.
 * @property {string} [download] The address of its bytes.
 * @property {boolean} [isPending] It is not whole yet: ask `GET file` for it.
 */

/** @typedef {FileEntry & FileContent} FileView */

/**
 * Each place is a child `.line` with `data-first`, `data-last`, a `.number` and a `.content`.
 * @param {FileView} view
 * @returns {HTMLElement}
 */
export function drawFileView(view) {
  if (view.pictures) return el('div.document', drawPictures(view, view.pictures));
  if (view.text === undefined) {
    const why = el('p.file-note', view.missing ?? 'Opening…', ' ', drawDownload(view));
    return el('div.document', drawPlace(1, 1, '¶', why));
  }
  if (view.notebook) return drawNotebook(view.notebook, drawNote(view));
  if (view.blocks) return drawBlocks(view, view.text, view.blocks);
  const lines = drawLines({ text: view.text, pieces: view.pieces ?? undefined });
  if (view.note) lines[lines.length - 1].querySelector('.content')?.append(drawNote(view));
  return el('div.code', lines);
}

/**
 * @param {number} first
 * @param {number} last
 * @param {string | number} number What the gutter shows.
 * @param {...Child} content
 */
function drawPlace(first, last, number, ...content) {
  const gutter = el('span.number', { data: { number } });
  return el('div.line', { data: { first, last } }, gutter, el('div.content', content));
}

/**
 * @param {FileView} view
 * @param {...Child} controls
 */
function drawNote(view, ...controls) {
  return el('p.file-note.file-tools', el('span', view.note), controls, drawDownload(view));
}

/** @param {FileView} view */
function drawDownload({ download, path, kind }) {
  const name = path.slice(path.lastIndexOf('/') + 1);
  // Under its own name, a page or a drawing would run its scripts when it is opened.
  const isPage = kind === 'html' || /\.(svgz?|[sx]?html?|mht(ml)?|xml|hta)$/i.test(name);
  const saved = isPage ? `${name}.txt` : name;
  return download !== undefined && el('a', { href: download, download: saved }, 'Download');
}

/**
 * @param {FileView} view
 * @param {Picture[]} pictures
 */
function drawPictures(view, pictures) {
  const isPaged = view.unit === 'page';
  return pictures.map(({ address, width, height }, k) => {
    const image = el('img', { alt: isPaged ? `Page ${k + 1}` : 'The picture', width, height });
    keepShape(image);
    if (isPaged) loadWhenNear(image, address);
    else image.src = address;
    const enlarge = el('a', { href: address, target: '_blank', rel: 'noreferrer' }, 'Enlarge');
    const tools = k === 0 ? drawNote(view, enlarge) : el('p.file-note.file-tools', enlarge);
    return drawPlace(k + 1, k + 1, isPaged ? k + 1 : '¶', tools, image);
  });
}

/**
 * Holds a picture to the room that it was given, whatever is loaded into it.
 * @param {HTMLImageElement} image
 */
function keepShape(image) {
  image.style.aspectRatio = `${image.getAttribute('width')} / ${image.getAttribute('height')}`;
}

/**
 * Each block also has its lines as they were typed, with any before it that show nothing.
 * @param {FileView} view
 * @param {string} text
 * @param {Block[]} blocks
 */
function drawBlocks(view, text, blocks) {
  const lines = text.split('\n');
  const root = el('div.document');
  const asTyped = el('input', { type: 'checkbox' });
  asTyped.onchange = () => root.classList.toggle('as-typed', asTyped.checked);
  blocks.forEach(({ first, last, markup }, k) => {
    const setOut = el('div.set-out');
    // The server lets through only known tags, with no script, style or address of the student's.
    // eslint-disable-next-line no-restricted-properties
    setOut.innerHTML = markup;
    setOut.querySelectorAll('img').forEach(keepShape);
    const own = lines.slice(blocks[k - 1]?.last ?? 0, k + 1 < blocks.length ? last : undefined);
    const typed = el('div.typed', own.join('\n').replace(/^\n+/, '').trimEnd());
    const tools = k === 0 && drawNote(view, el('label', asTyped, ' As typed'));
    root.append(drawPlace(first, last, first, tools, setOut, typed));
  });
  return root;
}
