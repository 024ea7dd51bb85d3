// The section on similar work: how alike the class is, its clusters, and the ranked pairs.

const STEPS = 20;
const PAIRS_AT_FIRST = 8;

const nameOfWork = (work) => (work.name ? `${work.name} (${work.id})` : work.id);
const worksOf = (found, { pair }) => [found.works[pair.a], found.works[pair.b]];
const keyOfPair = (found, shown) => JSON.stringify([found.problem, ...worksOf(found, shown).map(({ id }) => id)]);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

// It is never rounded up to the threshold.
const scoreText = (score) => (Math.floor(100 * score + 1e-4) / 100).toFixed(2);

// How many students have their highest score in each twentieth, so that an outlier stands apart.
function drawSpread({ works, threshold }) {
  const counts = Array.from({ length: STEPS }, () => 0);
  works.filter(({ isPast }) => !isPast).forEach(({ closest }) => (counts[Math.min(STEPS - 1, Math.floor(closest * STEPS + 1e-4))] += 1));
  const column = (count, step) => {
    const bar = el('span.bar');
    bar.style.height = count > 0 ? `max(3px, ${(80 * count) / Math.max(...counts)}%)` : 0;
    const title = `${counted(count, 'student')} from ${scoreText(step / STEPS)} to under ${scoreText((step + 1) / STEPS)}`;
    const name = (step + 1e-4) / STEPS >= threshold ? 'div.over' : 'div';
    return el(name, { title }, el('span.column', count > 0 && `${count}`, bar), el('span.soft', step % 2 === 0 ? `${step / STEPS}` : ' '));
  };
  const caption = `Each student's highest score with anyone but a partner. From ${scoreText(threshold)} a pair is flagged.`;
  return el('div', el('div.spread-of-class', counts.map(column)), el('p.soft', caption));
}

function drawPairRow(found, shown) {
  const { pair, wrongAnswers, oddities } = shown;
  const [a, b] = worksOf(found, shown);
  const more = [
    !pair.flagged && 'not flagged',
    b.isPast && 'past work',
    wrongAnswers.length > 0 && 'the same unusual wrong answer',
    oddities.length > 0 && 'rare literals or words in common',
  ];
  const link = el('button.link', `${nameOfWork(a)} and ${nameOfWork(b)}`, { onclick: () => go({ pair: keyOfPair(found, shown) }) });
  return el('li', el(pair.flagged ? 'span.tag.part' : 'span.tag', scoreText(pair.score)), el('p', link, ' ', el('span.soft', more.filter(Boolean).join(' · '))));
}

function drawSimilarProblem(found) {
  const rows = found.shown.map((shown) => drawPairRow(found, shown));
  const unlisted = found.flagged - found.shown.filter(({ pair }) => pair.flagged).length;
  const cluster = (members) => el('p.notice', el('strong', `A cluster of ${members.length}: `), members.map((at) => nameOfWork(found.works[at])).join(', '));
  const later = rows.slice(PAIRS_AT_FIRST);
  return el(
    'div.alike',
    el('h3', `${found.problem} `, el('span.soft', `${counted(found.flagged, 'pair')} flagged`)),
    drawSpread(found),
    el(
      'div.ranked',
      found.clusters.filter((members) => members.length > 2).map(cluster),
      el('ul.items', rows.slice(0, PAIRS_AT_FIRST)),
      later.length > 0 && el('details', el('summary', `${later.length} more`), el('ul.items', later)),
      unlisted > 0 && el('p.soft', `${unlisted} more flagged pairs are in similarity.csv.`),
    ),
  );
}

function drawSimilar(problems) {
  const compared = problems.filter(({ works }) => works.length > 1);
  const caution = 'A score says how much two works share that is rare in this class. It does not say why, and it changes no grade.';
  fill($('#similar'), el('h2', 'Similar work'), el('p.soft', caution), compared.map(drawSimilarProblem));
  $('#similar').hidden = compared.length === 0;
}
