// The section on similar work: how alike the class is, its clusters, and the ranked pairs.

import { go } from 'report/address.js';
import { el, fill, one } from 'report/dom.js';
import { counted } from 'report/text.js';
import { keyOfPair, nameOfWork, scoreText, worksOf } from 'report/works.js';

/** @import { ShownPair, Similarity } from 'report/types.js' */

const STEPS = 20;
const PAIRS_AT_FIRST = 8;
const CAUTION =
  'A score says how much two works share that is rare in this class. ' +
  'It does not say why, and it changes no grade.';

/**
 * How many students have their highest score in each twentieth, so that an outlier stands apart.
 * @param {Similarity} found
 */
function drawSpread({ works, threshold }) {
  const counts = Array.from({ length: STEPS }, () => 0);
  for (const { closest, isPast } of works) {
    if (!isPast) counts[Math.min(STEPS - 1, Math.floor(closest * STEPS + 1e-4))] += 1;
  }
  const columns = counts.map((count, step) => {
    const bar = el('span.bar');
    bar.style.height = count > 0 ? `max(3px, ${(80 * count) / Math.max(...counts)}%)` : '0';
    const range = `from ${scoreText(step / STEPS)} to under ${scoreText((step + 1) / STEPS)}`;
    return el(
      (step + 1e-4) / STEPS >= threshold ? 'div.over' : 'div',
      { title: `${counted(count, 'student')} ${range}` },
      el('span.column', count > 0 && `${count}`, bar),
      el('span.soft', step % 2 === 0 ? `${step / STEPS}` : ' '),
    );
  });
  const caption =
    "Each student's highest score with anyone but a partner. " +
    `From ${scoreText(threshold)} a pair is flagged.`;
  return el('div', el('div.spread-of-class', columns), el('p.soft', caption));
}

/**
 * @param {Similarity} found
 * @param {ShownPair} shown
 */
function drawPairRow(found, shown) {
  const { pair, wrongAnswers, oddities } = shown;
  const [a, b] = worksOf(found, shown);
  const more = [
    !pair.flagged && 'not flagged',
    b.isPast && 'past work',
    wrongAnswers.length > 0 && 'the same unusual wrong answer',
    oddities.length > 0 && 'rare literals or words in common',
  ];
  const link = el('button.link', `${nameOfWork(a)} and ${nameOfWork(b)}`, {
    onclick: () => go({ pair: keyOfPair(found, shown) }),
  });
  return el(
    'li',
    el(pair.flagged ? 'span.tag.part' : 'span.tag', scoreText(pair.score)),
    el('p', link, ' ', el('span.soft', more.filter(Boolean).join(' · '))),
  );
}

/**
 * @param {Similarity} found
 * @param {number[]} members
 */
function drawCluster(found, members) {
  const names = members.map((at) => nameOfWork(found.works[at])).join(', ');
  return el('p.notice', el('strong', `A cluster of ${members.length}: `), names);
}

/** @param {Similarity} found */
function drawProblem(found) {
  const rows = found.shown.map((shown) => drawPairRow(found, shown));
  const unlisted = found.flagged - found.shown.filter(({ pair }) => pair.flagged).length;
  const later = rows.slice(PAIRS_AT_FIRST);
  const more = el('summary', `${later.length} more`);
  return el(
    'div.alike',
    el('h3', `${found.problem} `, el('span.soft', `${counted(found.flagged, 'pair')} flagged`)),
    drawSpread(found),
    el(
      'div.ranked',
      found.clusters.map((members) => members.length > 2 && drawCluster(found, members)),
      el('ul.items', rows.slice(0, PAIRS_AT_FIRST)),
      later.length > 0 && el('details', more, el('ul.items', later)),
      unlisted > 0 && el('p.soft', `similarity.csv has ${counted(unlisted, 'more flagged pair')}.`),
    ),
  );
}

/**
 * Fills the section, or hides it if nothing was compared.
 * @param {Similarity[]} problems
 */
export function drawSimilar(problems) {
  const compared = problems.filter(({ works }) => works.length > 1);
  const section = one('#similar');
  fill(section, el('h2', 'Similar work'), el('p.soft', CAUTION), compared.map(drawProblem));
  section.hidden = compared.length === 0;
}
