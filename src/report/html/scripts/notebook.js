// A notebook, cell by cell. Its places count the lines of its script, which no reader sees.

import { el, prose } from 'report/dom.js';
import { drawLines } from 'report/source.js';

/** @import { Child } from 'report/dom.js' */

/**
 * @typedef {object} Cell
 * @property {number} number
 * @property {number} first The line that opens it.
 * @property {number} last
 * @property {[line: number, pieces: [shade: string, text: string][]][]} lines Those of code.
 * @property {string | null} text The markup of a text cell.
 * @property {string} outputs Markup too.
 * @property {{ badge: string, name: string, message: string }[]} results
 */

/** @typedef {{ cells: Cell[], note: string }} Notebook */

/**
 * @param {HTMLElement} node
 * @param {string} markup
 */
function withMarkup(node, markup) {
  // `judge` lets through only known tags, with no script, style or address of the student's.
  // eslint-disable-next-line no-restricted-properties
  node.innerHTML = markup;
  return node;
}

/**
 * @param {string} kind
 * @param {[first: number, last: number]} lines
 * @param {string | number} number What the gutter shows.
 * @param {HTMLElement} content
 */
function drawPlace(kind, [first, last], number, content) {
  const gutter = el('span.number', { data: { number } });
  return el(`div.line.${kind}`, { data: { first, last } }, gutter, content);
}

/**
 * Its first place stands for the whole cell.
 * @param {Cell} cell
 */
function drawCell({ number, first, last, lines, text, outputs, results }) {
  const whole =
    text === null
      ? drawPlace('code-cell', [first, last], '¶', el('span.content', `Cell ${number}`))
      : drawPlace('text-cell', [first, last], '¶', withMarkup(el('div.content'), text));
  const code = lines.map(([line, pieces], k) => {
    const shaded = pieces.map(([shade, piece]) => el(`span.${shade}`, piece));
    return drawPlace('of-code', [line, line], k + 1, el('span.content', shaded));
  });
  const verdicts = results.map(({ badge, name, message }) =>
    el('p.cell-result', el(`span.tag.${badge}`, badge), ' ', el('strong', name), ' ', prose(message)),
  );
  return [whole, code, verdicts, outputs !== '' && withMarkup(el('div.outputs'), outputs)];
}

/**
 * @param {Notebook} notebook
 * @param {Child} tools
 */
export function drawNotebook({ cells, note }, tools = null) {
  return el('div.notebook', tools, note !== '' && el('p.notice', note), cells.map(drawCell));
}

/**
 * "cell 3", "cell 3, lines 1 to 2" or "cells 3 to 5", as `written.rs` has it.
 * @param {Notebook} notebook
 * @param {[first: number, last: number]} lines
 */
export function cellsInWords({ cells }, [first, last]) {
  const holder = (/** @type {number} */ line) => cells.findLast((cell) => cell.first <= line);
  const [start, end] = [holder(first) ?? cells[0], holder(last)];
  if (!start || !end) return 'its start';
  if (start !== end) return `cells ${start.number} to ${end.number}`;
  if (first <= start.first || start.text !== null) return `cell ${start.number}`;
  const within = (/** @type {number} */ line) => start.lines.filter(([own]) => own <= line).length || 1;
  const [from, to] = [within(first), within(last)];
  return `cell ${start.number}, ${from === to ? `line ${from}` : `lines ${from} to ${to}`}`;
}

/**
 * Lines that were quoted from a script, as they were typed and without those that `judge` adds.
 * @param {string[]} quote
 */
export function quotedAsTyped(quote) {
  const isOurs = /^# %% cell \d+(, text)?$|^# The cells of a notebook\.$| {2}# added$/;
  return quote
    .filter((line) => !isOurs.test(line))
    .map((line) => {
      if (line.startsWith('#  ')) return line.slice(3);
      const typed = line.match(/ {2}#typed ("(?:[^"\\]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")$/);
      return typed ? `${JSON.parse(typed[1])}` : line;
    });
}

/**
 * A `.line` for each line of a script, numbered within its cell. Those that `judge` adds are blank.
 * @param {string} script
 */
export function drawScriptAsTyped(script) {
  const lines = script.split('\n');
  const drawn = drawLines({ text: lines.map((line) => quotedAsTyped([line])[0] ?? '').join('\n') });
  let within = 0;
  drawn.forEach((line, k) => {
    const cell = lines[k].match(/^# %% cell (\d+)/)?.[1];
    within = cell || k === 0 ? 0 : within + 1;
    line.firstElementChild?.setAttribute('data-number', cell ? `¶${cell}` : `${within || ''}`);
  });
  return drawn;
}
