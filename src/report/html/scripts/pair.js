// Two works side by side, with their matches linked, and the same as a page to hand on.

const SHADES = 6;

// Each match is shaded, and has a link at its first line to the same match in the other work.
function drawSide(work, side, matches) {
  const files = work.sources.map((source) => ({ path: source.path, lines: drawLines(source) }));
  matches.forEach((places, k) => {
    const { file, first, last } = places[side];
    const lines = files[file]?.lines.slice(first - 1, last) ?? [];
    lines.forEach((line) => Object.assign(line.dataset, { match: k, shade: k % SHADES }));
    const title = `Go to match ${k + 1} in the other work`;
    lines[0]?.append(el('a.badge', `${k + 1}`, { id: `match-${side}-${k}`, href: `#match-${1 - side}-${k}`, title }));
  });
  const absent = files.length === 0 && el('p.notice', 'This source is left out, to keep the page small.');
  const sources = files.map(({ path, lines }) => [el('h4', path), el('div.code', lines)]);
  return el('section', el('h2', nameOfWork(work), work.isPast && el('span.soft', ' · past work')), el('div.pane', { tabIndex: 0, data: { side } }, absent, sources));
}

function drawEvidence(found, { pair, oddities, wrongAnswers, matches }) {
  const scores = found.works.filter(({ isPast }) => !isPast).map(({ closest }) => closest).sort((a, b) => a - b);
  const standing = `Score ${scoreText(pair.score)} of 1, for the problem ${found.problem}. Among these ${scores.length} works, the median of each one's highest score is ${scoreText(scores[scores.length >> 1])}.`;
  const answer = ({ case: name, start }) => [` ${name}: `, el('code', start)];
  return el(
    'div.evidence',
    el('p', `${standing} The shaded places (${matches.length}) are alike, but for comments, layout, names and small changes.`),
    oddities.length > 0 && el('p', el('strong', 'In both, and in hardly any other:'), oddities.map((text) => [' ', el('code', text)])),
    wrongAnswers.length > 0 && el('p', el('strong', 'The same unusual wrong answer on'), wrongAnswers.map(answer)),
    el('p.soft', 'Likeness does not show who wrote the work, or that a rule was broken. Both may have used one allowed source.'),
  );
}

const drawPair = (found, shown) => [drawEvidence(found, shown), el('div.both', worksOf(found, shown).map((work, side) => drawSide(work, side, shown.matches)))];

// It holds these two works and no other student's, and needs no script.
function savePair(found, shown) {
  const saved = document.implementation.createHTMLDocument(`Similar work on ${found.problem}`);
  const policy = el('meta', { httpEquiv: 'Content-Security-Policy', content: "default-src 'none'; style-src 'unsafe-inline'" });
  saved.head.append(policy, el('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }), $('style').cloneNode(true));
  saved.body.append(el('main.handed-on', el('h1', `Similar work: ${document.title}`), drawPair(found, shown)));
  // eslint-disable-next-line no-restricted-properties -- This reads markup, and writes none.
  const text = `\ufeff<!doctype html>\n${saved.documentElement.outerHTML}`;
  const href = URL.createObjectURL(new Blob([text], { type: 'text/html;charset=utf-8' }));
  el('a', { href, download: `${[found.problem, ...worksOf(found, shown).map(({ id }) => id)].join('-')}.html` }).click();
}

// Brings the other work's side of a match level with the one that was clicked.
function followMatch(event) {
  const line = event.target.closest('[data-match]');
  if (!line) return;
  event.preventDefault();
  const k = event.target.matches('.badge') ? event.target.id.split('-')[2] : line.dataset.match;
  const { side } = line.closest('.pane').dataset;
  const [here, there] = [side, 1 - side].map((one) => $(`#match-${one}-${k}`)?.parentNode);
  all('#pair .linked').forEach((node) => node.classList.remove('linked'));
  all(`#pair [data-match="${k}"]`).forEach((node) => node.classList.add('linked'));
  const depth = (node) => node.getBoundingClientRect().top - node.closest('.pane').getBoundingClientRect().top;
  there?.closest('.pane').scrollBy(0, depth(there) - Math.max(0, depth(here)));
}

function showPair(problems) {
  const dialog = $('#pair');
  const { pair: key } = address();
  const ranked = problems.flatMap((found) => found.shown.map((shown) => ({ found, shown, key: keyOfPair(found, shown) })));
  const at = ranked.findIndex((one) => one.key === key);
  if (at < 0) {
    dialog.close();
    return;
  }
  if (dialog.open && dialog.dataset.key === key) return;
  const { found, shown } = ranked[at];
  const step = (name, other) => el('button.button', name, { disabled: !other, onclick: () => go({ pair: other.key }) });
  const controls = el(
    'div.controls.screen',
    step('Previous pair', ranked[at - 1]),
    step('Next pair', ranked[at + 1]),
    el('button.button', 'Save as a page', { id: 'save-pair', onclick: () => savePair(found, shown) }),
    el('button.button', 'Close ', el('kbd', 'Esc'), { onclick: () => go({ pair: '' }) }),
  );
  fill(dialog, el('header.spread', el('h1', shown.pair.flagged ? 'Similar work' : 'Not flagged'), controls), drawPair(found, shown));
  dialog.dataset.key = key;
  dialog.onclick = followMatch;
  dialog.onclose = () => !dialog.open && address().pair === key && go({ pair: '' });
  if (!dialog.open) dialog.showModal();
}
