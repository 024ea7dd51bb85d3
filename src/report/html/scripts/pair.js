// Two works side by side, with their matches linked, and the same as a page to hand on.

import { address, go } from 'report/address.js';
import { all, el, fill, onDismissal, one, oneOf } from 'report/dom.js';
import { drawScriptAsTyped } from 'report/notebook.js';
import { drawLines } from 'report/source.js';
import { keyOfPair, nameOfWork, scoreText, worksOf } from 'report/works.js';

/** @import { ShownPair, Similarity, Work } from 'report/types.js' */
/** @typedef {{ found: Similarity, shown: ShownPair, key: string }} RankedPair */

const SHADES = 6;
const CAUTION =
  'Likeness does not show who wrote the work, or that a rule was broken. ' +
  'Both may have used one allowed source.';

/**
 * Each match is shaded, and has a link at its first line to the same match in the other work.
 * @param {Work} work
 * @param {number} side
 * @param {ShownPair['matches']} matches
 */
function drawSide(work, side, matches) {
  const files = work.sources.map(({ path, text }) => ({
    path,
    lines: /\.ipynb$/i.test(path) ? drawScriptAsTyped(text) : drawLines({ text }),
  }));
  matches.forEach((places, k) => {
    const { file, first, last } = places[side];
    const lines = files[file]?.lines.slice(first - 1, last) ?? [];
    lines.forEach((line) => Object.assign(line.dataset, { match: k, shade: k % SHADES }));
    const badge = el('a.badge', `${k + 1}`, {
      id: `match-${side}-${k}`,
      href: `#match-${1 - side}-${k}`,
      title: `Go to match ${k + 1} in the other work`,
      data: { match: k },
    });
    lines[0]?.append(badge);
  });
  return el(
    'section',
    el('h2', nameOfWork(work), work.isPast && el('span.soft', ' · past work')),
    el(
      'div.pane',
      { tabIndex: 0, data: { side } },
      files.length === 0 && el('p.notice', 'This source is left out, to keep the page small.'),
      files.map(({ path, lines }) => [el('h4', path), el('div.code', lines)]),
    ),
  );
}

/** @param {number} count */
function matchesInWords(count) {
  if (count === 0) return 'No passage is alike for long enough to be shaded.';
  const places = count === 1 ? 'The shaded passage is' : `The ${count} shaded passages are`;
  return `${places} alike, but for comments, layout, names and small changes.`;
}

/** @param {RankedPair} ranked */
function drawEvidence({ found, shown: { pair, oddities, wrongAnswers, matches } }) {
  const scores = found.works.filter(({ isPast }) => !isPast).map(({ closest }) => closest);
  const median = scores.toSorted((a, b) => a - b)[scores.length >> 1];
  const standing =
    `Score ${scoreText(pair.score)} of 1, for the problem ${found.problem}. Among these ` +
    `${scores.length} works, the median of each one's highest score is ${scoreText(median)}.`;
  const rare = oddities.map((text) => [' ', el('code', text)]);
  const answers = wrongAnswers.map((answer) => [` ${answer.case}: `, el('code', answer.start)]);
  return el(
    'div.evidence',
    el('p', `${standing} ${matchesInWords(matches.length)}`),
    rare.length > 0 && el('p', el('strong', 'In both, and in hardly any other:'), rare),
    answers.length > 0 && el('p', el('strong', 'The same unusual wrong answer on'), answers),
    el('p.soft', CAUTION),
  );
}

/** @param {RankedPair} ranked */
function drawPair(ranked) {
  const { found, shown } = ranked;
  const sides = worksOf(found, shown).map((work, side) => drawSide(work, side, shown.matches));
  return [drawEvidence(ranked), el('div.both', sides)];
}

/**
 * The page holds these two works and no other student's, and needs no script.
 * @param {RankedPair} ranked
 */
function savePair(ranked) {
  const { found, shown } = ranked;
  const saved = document.implementation.createHTMLDocument(`Similar work on ${found.problem}`);
  const policy = "default-src 'none'; style-src 'unsafe-inline'";
  saved.head.append(
    el('meta', { httpEquiv: 'Content-Security-Policy', content: policy }),
    el('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    one('style').cloneNode(true),
  );
  const heading = el('h1', `Similar work: ${document.title}`);
  saved.body.append(el('main.handed-on', heading, drawPair(ranked)));
  // eslint-disable-next-line no-restricted-properties -- This reads markup, and writes none.
  const text = `\ufeff<!doctype html>\n${saved.documentElement.outerHTML}`;
  const href = URL.createObjectURL(new Blob([text], { type: 'text/html;charset=utf-8' }));
  const name = [found.problem, ...worksOf(found, shown).map(({ id }) => id)].join('-');
  el('a', { href, download: `${name}.html` }).click();
}

/**
 * How far a line is below the top of its pane.
 * @param {HTMLElement} line
 * @param {HTMLElement} pane
 */
function depthOf(line, pane) {
  return line.getBoundingClientRect().top - pane.getBoundingClientRect().top;
}

/**
 * Levels the clicked line of a match with the line that is as far through the other work's side.
 * @param {MouseEvent} event
 * @param {ShownPair['matches']} matches
 */
function followMatch(event, matches) {
  const clicked = event.target instanceof Element && event.target.closest('[data-match]');
  if (!(clicked instanceof HTMLElement)) return;
  event.preventDefault();
  const panes = all('#pair .pane');
  const sides = matches[Number(clicked.dataset.match)].map(({ file, first, last }, side) => {
    const code = all('.code', panes[side])[file];
    return code ? all('.line', code).slice(first - 1, last) : [];
  });
  all('#pair .linked').forEach((line) => line.classList.remove('linked'));
  sides.flat().forEach((line) => line.classList.add('linked'));

  const [near, far] = panes[0].contains(clicked) ? [0, 1] : [1, 0];
  const at = sides[near].findIndex((line) => line.contains(clicked));
  const share = at / Math.max(1, sides[near].length - 1);
  const here = sides[near][at];
  const there = sides[far][Math.round(share * (sides[far].length - 1))];
  if (!there) return;
  const gap = () => depthOf(there, panes[far]) - depthOf(here, panes[near]);
  panes[far].scrollBy(0, gap());
  // The other pane may have come to its end.
  panes[near].scrollBy(0, -gap());
}

/**
 * A step that leads nowhere is not `disabled`, since it could then not keep the focus.
 * @param {string} id
 * @param {string} name
 * @param {RankedPair | undefined} other
 */
function drawStep(id, name, other) {
  const onclick = () => other && go({ pair: other.key });
  return el('button.button', name, { id, ariaDisabled: `${!other}`, onclick });
}

/**
 * Opens the pair that the address names, or closes the dialog. Returns whether one is open.
 * @param {Similarity[]} problems
 */
export function showPair(problems) {
  const dialog = oneOf(HTMLDialogElement, '#pair');
  const { pair: key } = address();
  const ranked = (key ? problems : []).flatMap((found) =>
    found.shown.map((shown) => ({ found, shown, key: keyOfPair(found, shown) })),
  );
  const at = ranked.findIndex((other) => other.key === key);
  if (at < 0) {
    dialog.close();
    dialog.replaceChildren();
    return false;
  }
  if (dialog.open && dialog.dataset.key === key) return true;
  const { pair, matches } = ranked[at].shown;
  const controls = el(
    'div.controls.screen',
    drawStep('previous-pair', 'Previous pair', ranked[at - 1]),
    drawStep('next-pair', 'Next pair', ranked[at + 1]),
    el('button.button', 'Save as a page', { id: 'save-pair', onclick: () => savePair(ranked[at]) }),
    el('button.button', 'Close ', el('kbd', 'Esc'), { onclick: () => go({ pair: '' }) }),
  );
  const focused = all('button', dialog).findIndex((button) => button === document.activeElement);
  const heading = el('h1', pair.flagged ? 'Similar work' : 'Not flagged');
  fill(dialog, el('header.spread', heading, controls), drawPair(ranked[at]));
  dialog.dataset.key = key;
  dialog.onclick = (event) => followMatch(event, matches);
  onDismissal(dialog, () => address().pair === key && go({ pair: '' }));
  if (!dialog.open) dialog.showModal();
  (all('button', dialog)[focused] ?? one('#next-pair')).focus();
  return true;
}
