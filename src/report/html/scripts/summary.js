// The class at a glance: the tiles, the charts and the lists above the table.

// The score that a student has or, while it waits for a person, has so far.
const scoreOf = (student) => student.score ?? student.soFar;
const isScored = (student) => student.status === 'graded' || student.soFar !== null;

// Offers a filter of the table, and returns a function that selects it.
function addFilter(key, name, accepts, placeOf) {
  page.filters.set(key, { name, accepts, placeOf });
  return () => {
    go({ filter: key, search: '', page: '' });
    $('#filter').focus();
    $('#students').scrollIntoView();
  };
}

// Links to a few students, and a filter for all of them. `placeOf` gives where to open each.
function people(ids, what, placeOf) {
  const students = new Set(ids.map((id) => page.byId.get(id)));
  const link = (student) => el('button.link', host.label(student), { onclick: () => openStudent(student, placeOf?.(student)) });
  const showAll = ids.length > 1 && addFilter(`list-${hash(what)}`, what, (student) => students.has(student), placeOf);
  const rest = showAll && el('button.link', `all ${students.size} →`, { onclick: showAll });
  return ids.length > 0 && el('div.people', [...students].slice(0, 6).map(link), rest);
}

// Shows the first few items of a section, and the rest on request.
function fillList(section, items, draw, first) {
  const drawn = items.map(draw);
  drawn.slice(first).forEach((item) => item.classList.add('extra'));
  const list = el('ul.items', drawn);
  const more = el('button.link.more', `Show all ${items.length}`, { hidden: items.length <= first });
  more.onclick = () => {
    list.classList.add('whole');
    drawn[first].querySelector('button')?.focus();
    more.hidden = true;
  };
  fill(section, section.querySelector('h2'), list, more);
  section.hidden = items.length === 0;
}

function drawTiles() {
  const { students, data } = page;
  const count = (accepts) => students.filter(accepts).length;
  const scores = students.filter(isScored).map(scoreOf).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const waiting = count(({ soFar }) => soFar !== null);
  const toMark = count((student) => student.soFar !== null && isUnmarked(student));
  const held = count(({ isHeld }) => isHeld);
  const inPart = count(({ status, missing }) => status !== 'missing' && status !== 'excused' && missing.includes(true));
  const soFar = waiting > 0 ? ' so far' : '';
  const tiles = [
    ['Graded', count(({ status }) => status === 'graded'), ` of ${students.length}`],
    toMark > 0 && ['To be marked', toMark],
    held > 0 && ['Held', held],
    [`Mean${soFar}`, data.mean ?? '–', ` / ${data.max}`],
    [`Median${soFar}`, scores.length > 0 ? Number(median.toFixed(2)) : '–', ` / ${data.max}`],
    ['Ungraded', count(({ status }) => status === 'ungraded') - waiting],
    ['Missing', count(({ status }) => status === 'missing'), inPart > 0 && ` and ${inPart} in part`],
  ];
  const tile = ([name, value, rest]) => el('div.card', el('h4', name), el('p', el('span.score.big', `${value}`), el('span.soft', rest)));
  fill($('#tiles'), tiles.filter(Boolean).map(tile));
  $('#scores h2 .soft').textContent = `(% of the maximum${toMark > 0 ? ', without the outstanding marks' : ''})`;
}

function drawLists() {
  const { attention, upload, offers, causes, controls } = page.data;
  const concern = ({ kind, message, students }) =>
    el('li', el(`span.tag.${kind === 'ungraded' || kind === 'held' ? 'fail' : 'part'}`, kind.replace('-', ' ')), el('p', prose(message)), people(students, message));
  fillList($('#attention'), attention, concern, 8);
  $('#attention').hidden = false;
  $('#attention').append(el('p.soft', 'Nothing was found that needs a look.', { hidden: attention.length > 0 }));
  $('#upload pre').textContent = inert(upload.join('\n'));
  $('#upload').hidden = upload.length === 0;

  const tally = (ids, tone) => el(`span.tag.${tone}`, `${ids.length}`);
  const offer = ({ sentence, setting, students }) => el('li', tally(students, 'pass'), el('p', `${sentence}.`), el('pre', setting), people(students, setting));
  fillList($('#offers'), offers, offer, 5);
  fillList($('#trials'), controls, (sentence) => el('li', el('p', prose(sentence))), 6);
  const cause = ({ problem, cause: name, example, students, places }) =>
    el(
      'li',
      tally(students, 'fail'),
      el('h3', `${name} `, el('span.soft', `in ${problem}`)),
      el('p.soft', prose(`For example ${example.filter(Boolean).join(': ').split('\n')[0]}`)),
      people(students, `${problem}: ${name}`, ({ id }) => ({ problem, at: places[students.indexOf(id)] })),
    );
  fillList($('#causes'), causes, cause, 5);
}

function drawHistogram() {
  const tenthOf = (student) => (isScored(student) ? Math.min(10, Math.floor((10 * scoreOf(student)) / (page.data.max || 1) + 1e-9)) : null);
  const counts = Array.from({ length: 11 }, (_, tenth) => page.students.filter((student) => tenthOf(student) === tenth).length);
  const column = (count, tenth) => {
    const range = tenth === 10 ? '100% or more' : `${10 * tenth}% to under ${10 * tenth + 10}%`;
    const bar = el('span.bar');
    bar.style.height = `${(88 * count) / Math.max(1, ...counts)}%`;
    const onclick = addFilter(`score-${10 * tenth}`, `Score ${range}`, (student) => tenthOf(student) === tenth);
    return el('button', { onclick, ariaLabel: `${range}: ${count}` }, el('span.column', count > 0 && `${count}`, bar), el('span.soft', `${10 * tenth}`));
  };
  fill($('#histogram'), counts.map(column));
}

// A rate is of those for whom the part ran. The others are counted beside it.
function drawRate({ problem, part, letterOf }) {
  const name = `${problem.name}: ${part.name}`;
  const filterOn = (letters, key, words) => {
    const accepts = (student) => letters.includes(letterOf(student));
    const onclick = addFilter(`${key}-${name}`, `${words} ${name}`, accepts, () => ({ problem: problem.name, at: part.name }));
    return { count: page.students.filter(accepts).length, onclick };
  };
  const failed = filterOn(['P', 'F', 'N'], 'fails', 'Does not pass');
  const passed = page.students.filter((student) => letterOf(student) === 'A').length;
  const ran = passed + failed.count;
  const percent = Math.floor((100 * passed) / Math.max(1, ran));
  const bar = el('span');
  bar.style.width = `${percent}%`;
  const others = part.isMarked ? filterOn(['U'], 'unmarked', 'To be marked on') : filterOn(['S'], 'skipped', 'Skipped');
  const figures = ran > 0 ? [el('span.soft', `${passed}/${ran} · `), `${percent}%`] : el('span.soft', '–');
  return el(
    'div.rate',
    el('button', { onclick: failed.onclick }, el('span', part.name), el('span.track', bar), el('span', figures)),
    others.count > 0 && el('button.link', `${others.count} ${part.isMarked ? 'to mark' : 'skipped'}`, { onclick: others.onclick }),
  );
}

function drawRates() {
  const { problems } = page.data;
  const rates = (problem) => page.columns.filter((column) => column.problem === problem).map(drawRate);
  fill($('#rates'), problems.map((problem) => [problems.length > 1 && el('h4', problem.name), rates(problem)]));
}

function addUsualFilters() {
  // Those who only wait for marks have a filter of their own.
  const concerned = ({ kind, students }) => students.filter((id) => kind !== 'ungraded' || page.byId.get(id).soFar === null);
  const flagged = new Set(page.data.attention.flatMap(concerned));
  const lacks = (student, at) => student.status !== 'excused' && student.missing[at];
  addFilter('', 'Everyone', () => true);
  addFilter('attention', 'Needs attention', ({ id }) => flagged.has(id));
  addFilter('lost', 'Lost points', ({ hasLost }) => hasLost);
  addFilter('full', 'Full marks', (student) => scoreOf(student) !== null && !student.hasLost);
  if (page.columns.some(({ part }) => part.isMarked)) addFilter('unmarked', 'To be marked', isUnmarked);
  if (page.students.some(({ isHeld }) => isHeld)) addFilter('held', 'Held', ({ isHeld }) => isHeld);
  addFilter('ungraded', 'Ungraded', ({ status }) => status === 'ungraded');
  addFilter('missing', 'Missing any problem', (student) => student.missing.some((_, at) => lacks(student, at)));
  if (page.data.problems.length > 1) {
    page.data.problems.forEach(({ name }, at) => addFilter(`missing-${name}`, `Missing ${name}`, (student) => lacks(student, at)));
  }
}

const isUnmarked = (student) => student.status !== 'excused' && student.parts.some((letters) => letters.includes('U'));

function drawSummary() {
  page.filters.clear();
  addUsualFilters();
  drawTiles();
  drawLists();
  drawHistogram();
  drawRates();
  fill($('#filter'), [...page.filters].map(([value, { name }]) => el('option', name.slice(0, 70), { value })));
}
