// Draws the class. Every piece of data reaches the page as a text node, never as markup.
'use strict';

const PAGE = 100;
const MARKS = {
  A: ['pass', '·', 'accepted'],
  P: ['part', '½', 'accepted in part'],
  W: ['fail', '×', 'wrong answer'],
  R: ['fail', '!', 'runtime error'],
  T: ['fail', 'T', 'time limit'],
  M: ['fail', 'M', 'memory limit'],
  O: ['fail', 'O', 'output limit'],
  S: ['skip', '–', 'skipped'],
  J: ['part', '?', 'judge error'],
};

const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($('#class').textContent);
const students = data.students.map((student, index) => ({ ...student, index }));
const byId = new Map(students.map((student) => [student.id, student]));
const present = students.filter((student) => student.status === 'graded');
const view = { sort: 'id', rising: true, page: 0, filters: [] };

// `tag.class`, then properties or children in any order.
function el(name, ...parts) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag);
  node.className = classes.join(' ');
  for (const part of parts.flat(2)) {
    if (part instanceof Node || typeof part === 'string') node.append(part);
    else if (part) Object.assign(node, part);
  }
  return node;
}

// Messages quote code and output between backticks.
const prose = (text) => text.split(/`([^`]*)`/).map((piece, k) => (k % 2 ? el('code', piece) : piece));
const label = (student) => student.name ?? student.id;
const cell = (mark, title) => el(`span.cell.${MARKS[mark][0]}`, MARKS[mark][1], { title });
const fold = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

// Adds an entry to the filter menu, and returns a function that selects it.
function addFilter(name, accepts) {
  const value = view.filters.push(accepts) - 1;
  $('#filter').append(el('option', name.slice(0, 70), { value }));
  return () => {
    $('#filter').value = value;
    $('#search').value = '';
    drawRows(0);
    $('#filter').focus();
    $('#students').scrollIntoView();
  };
}

function people(ids, what) {
  const links = ids.slice(0, 6).map((id) => el('button.link', label(byId.get(id)), { onclick: () => openStudent(byId.get(id)) }));
  const all = new Set(ids);
  const rest = ids.length > 6 && el('button.link', `all ${ids.length} →`, { onclick: addFilter(what, ({ id }) => all.has(id)) });
  return ids.length > 0 && el('div.people', links, rest);
}

// Shows the first few items of a section, and the rest on request.
function fillList(section, items, draw, first) {
  const list = el('ul.items', items.slice(0, first).map(draw));
  const more = el('button.link', `Show all ${items.length}`, { hidden: items.length <= first });
  more.onclick = () => {
    list.append(...items.slice(first).map(draw));
    list.children[first].querySelector('button')?.focus();
    more.hidden = true;
  };
  section.append(list, more);
  section.hidden = items.length === 0;
}

function drawSummary() {
  const scores = present.map(({ score }) => score).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const count = (status) => students.filter((student) => student.status === status).length;
  const tiles = [
    ['Graded', `${present.length}`, ` of ${students.length}`],
    ['Mean', `${data.mean ?? '–'}`, ` / ${data.max}`],
    ['Median', `${scores.length ? +median.toFixed(2) : '–'}`, ` / ${data.max}`],
    ['Ungraded', `${count('ungraded')}`],
    ['Missing', `${count('missing')}`],
  ];
  $('#tiles').append(...tiles.map(([name, value, of]) => el('div.card', el('h4', name), el('p', el('span.score.big', value), el('span.soft', of)))));

  const concern = ({ kind, message, students: ids }) =>
    el('li', el(`span.tag.${kind === 'ungraded' ? 'fail' : 'part'}`, kind.replace('-', ' ')), el('p', prose(message)), people(ids, message));
  fillList($('#attention'), data.attention, concern, 8);
  $('#attention').hidden = false;
  $('#attention').append(el('p.soft', 'Nothing was found that needs a look.', { hidden: data.attention.length > 0 }));
  $('#upload').append(el('pre', data.upload.join('\n')));
  $('#upload').hidden = data.upload.length === 0;

  const tally = (ids, tone) => el(`span.tag.${tone}`, `${ids.length}`);
  const offer = ({ sentence, setting, students: ids }) => el('li', tally(ids, 'pass'), el('p', `${sentence}.`), el('pre', setting), people(ids, sentence));
  fillList($('#offers'), data.offers, offer, 5);
  const cause = ({ problem, cause: name, example, students: ids }) =>
    el('li', tally(ids, 'fail'), el('h3', `${name} `, el('span.soft', `in ${problem}`)), el('p.soft', prose(`For example ${example.filter(Boolean).join(': ')}`)), people(ids, `${problem}: ${name}`));
  fillList($('#causes'), data.causes, cause, 5);
}

function drawCharts() {
  const tenth = ({ score }) => Math.min(10, Math.floor((10 * score) / (data.max || 1) + 1e-9));
  const bins = Array.from({ length: 11 }, (_, bin) => present.filter((student) => tenth(student) === bin).length);
  bins.forEach((count, bin) => {
    const range = bin === 10 ? '100% or more' : `${10 * bin}% to under ${10 * bin + 10}%`;
    const bar = el('span.bar');
    bar.style.height = `${(88 * count) / Math.max(1, ...bins)}%`;
    const onclick = addFilter(`Score ${range}`, (student) => student.status === 'graded' && tenth(student) === bin);
    $('#histogram').append(el('button', { onclick, ariaLabel: `${range}: ${count}` }, el('span.column', count > 0 && `${count}`, bar), el('span.soft', `${10 * bin}`)));
  });
  data.problems.forEach((problem, at) => {
    const tried = students.filter((student) => student.parts[at] !== '');
    if (data.problems.length > 1) $('#rates').append(el('h4', problem.name));
    problem.parts.forEach((name, part) => {
      const passes = (student) => student.parts[at][part] === 'A';
      const passed = tried.filter(passes).length;
      const percent = Math.floor((100 * passed) / Math.max(1, tried.length));
      const fill = el('span');
      fill.style.width = `${percent}%`;
      const onclick = addFilter(`Does not pass ${problem.name}: ${name}`, (student) => student.parts[at] !== '' && !passes(student));
      $('#rates').append(el('button', { onclick }, el('span', name), el('span.track', fill), el('span', el('span.soft', `${passed}/${tried.length} · `), `${percent}%`)));
    });
  });
}

// One column for each group: its problem, and where its cases start among the problem's.
const columns = data.problems.flatMap((problem, at) => {
  let end = 0;
  return problem.groups.map(({ name, cases }) => ({ at, name, cases, start: (end += cases.length) - cases.length }));
});
const marksOf = (student, { at, start, cases }) => [...student.cases[at].slice(start, start + cases.length)];

function drawHeading() {
  const sorter = (key, ...content) => {
    const onclick = () => {
      Object.assign(view, { sort: key, rising: view.sort !== key || !view.rising });
      drawRows(0);
    };
    const heading = el(key === 'score' ? 'th.score' : 'th', { scope: 'col' }, el('button', { onclick }, content));
    heading.dataset.key = key;
    return heading;
  };
  const problemOf = ({ at, start }) => data.problems.length > 1 && start === 0 && [el('strong', data.problems[at].name), el('br')];
  $('#grid thead').append(el('tr', sorter('id', 'Student'), sorter('score', 'Score'), columns.map((column, key) => sorter(key, ...(problemOf(column) || []), column.name))));
  $('#grid').classList.toggle('dense', columns.flatMap((column) => column.cases).length > 55);
  $('#legend').append(...Object.entries(MARKS).map(([mark, [, , words]]) => el('span', cell(mark, words), ` ${words}`)));
}

function drawRows(page) {
  const words = fold($('#search').value).split(/\s+/);
  const isFound = (student) => words.every((word) => (student.text ??= fold(`${student.id} ${label(student)} ${student.reason}`)).includes(word));
  const rank = (student) => (view.sort === 'score' ? (student.score ?? -1) : marksOf(student, columns[view.sort]).filter((mark) => mark === 'A').length);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const order = view.sort === 'id' ? (a, b) => collator.compare(label(a), label(b)) : (a, b) => rank(a) - rank(b);
  const shown = students.filter(view.filters[$('#filter').value]).filter(isFound).sort((a, b) => (view.rising ? order(a, b) : order(b, a)));

  const row = (student) => {
    const who = el('button.link.who', label(student), student.name && el('span.soft', ` ${student.id}`));
    const strip = (column) => el('td', marksOf(student, column).map((mark, k) => cell(mark, `${column.cases[k][0]}: ${MARKS[mark][2]}`)));
    const score = student.score === null ? el('span.tag.part', student.status) : `${student.score}`;
    const why = el('span.why.soft', student.reason, { title: student.reason });
    return el('tr', { onclick: () => openStudent(student) }, el('th', { scope: 'row' }, who, why), el('td.score', score), columns.map(strip));
  };
  const [from, to] = [page * PAGE, Math.min(shown.length, (page + 1) * PAGE)];
  $('#grid tbody').replaceChildren(...shown.slice(from, to).map(row));
  for (const heading of document.querySelectorAll('#grid thead th')) {
    heading.ariaSort = heading.dataset.key === `${view.sort}` ? (view.rising ? 'ascending' : 'descending') : null;
  }
  view.page = page;
  $('#count').textContent = shown.length > PAGE ? `${from + 1}–${to} of ${shown.length}` : `${shown.length} of ${students.length}`;
  $('#pager').hidden = shown.length <= PAGE;
  $('#previous').disabled = page === 0;
  $('#next').disabled = to === shown.length;
}

const excerpt = (name, text) => Boolean(text) && el('div', el('h4', name), el('pre', text, { tabIndex: 0 }));

function drawFailure([name, input, golden], mark, { message, explanation, output, stderr, diff, excerpts }) {
  const sign = { expected: '-', actual: '+' };
  const line = ({ side, number, pieces }) => el(`span.${side}`, el('i', `${number || ''} ${sign[side] ?? ' '}`), pieces[0], el('mark', pieces[1]), pieces[2]);
  return el(
    'article.failure',
    el('h3', `${name} `, el(`span.tag.${MARKS[mark][0]}`, MARKS[mark][2])),
    el('p', prose(message), ' ', el('strong', explanation)),
    el('div.sides', excerpt('Input', input), excerpt('Expected', golden), excerpt('Actual', output)),
    diff.length > 0 && el('div', el('h4', 'Diff (- expected, + actual)'), el('pre.diff', { tabIndex: 0 }, diff.map(line))),
    excerpts.map(([heading, text]) => excerpt(heading, text)),
    excerpt('Standard error', stderr),
  );
}

function drawProblem(student, problem, at) {
  const cases = data.problems[at].groups.flatMap((group) => group.cases);
  const marks = student.cases[at];
  const part = ([mark, name, score, summary]) => el('tr', el('td', el(`span.tag.${mark}`, mark)), el('th', name), el('td.score', score), el('td.soft', prose(summary)));
  const run = ([cpu, kib, message], k) =>
    el('tr', el('td', cell(marks[k], MARKS[marks[k]][2])), el('th', cases[k][0]), el('td.score', `${cpu} ms`), el('td.score', `${(kib / 1024).toFixed(1)} MiB`), el('td.soft', prose(message)));
  const numbered = (text) => text.split('\n').map((line, k) => `${`${k + 1}`.padStart(4)}  ${line}`).join('\n');
  const source = ({ path, text }, k) => el('details', { open: k === 0 }, el('summary', path), el('pre.source', numbered(text), { tabIndex: 0 }));
  const failures = problem.failures.map(([k, failure]) => drawFailure(cases[k], marks[k], failure));
  return el(
    'section.card',
    el('div.spread', el('h2', `${data.problems[at].name} `, el('span.soft', problem.program)), el('p.score', problem.score)),
    problem.notes.map((note) => el('p.notice', prose(note))),
    excerpt('The compiler said', problem.compiler),
    el('table.parts', problem.parts.map(part)),
    failures.slice(0, 2),
    failures.length > 2 && el('details', el('summary', `${failures.length - 2} more failures`), failures.slice(2)),
    problem.runs.length > 0 && el('details', el('summary', 'Every case, with its time and memory'), el('table.parts', problem.runs.map(run))),
    problem.sources.map(source),
  );
}

function openStudent(student) {
  const detail = JSON.parse(document.querySelectorAll('script.student')[student.index].textContent);
  const close = el('button.button', 'Close (Esc)', { onclick: () => $('dialog').close() });
  const cut = 'Some detail is left out to keep this page small; `judge show` has all the failures.';
  $('#student').replaceChildren(
    el('div.spread', el('div', el('h1', label(student)), el('p.soft', student.name && student.id)), el('p.controls', el('span.score.big', detail.score), close)),
    ...[...detail.notes, ...(detail.cut ? [cut] : [])].map((note) => el('p.notice.part', prose(note))),
    ...detail.problems.map((problem, at) => drawProblem(student, problem, at)),
  );
  $('dialog').showModal();
  $('dialog').scrollTop = 0;
}

const flagged = new Set(data.attention.flatMap((item) => item.students));
addFilter('Everyone', () => true);
addFilter('Needs attention', ({ id }) => flagged.has(id));
addFilter('Lost points', ({ score }) => score !== null && score < data.max);
addFilter('Full marks', ({ score }) => score !== null && score >= data.max);
addFilter('Ungraded', ({ status }) => status === 'ungraded');
addFilter('Missing', ({ status }) => status === 'missing');
drawSummary();
drawCharts();
drawHeading();
drawRows(0);
$('#search').oninput = $('#filter').onchange = () => drawRows(0);
$('#previous').onclick = () => drawRows(view.page - 1);
$('#next').onclick = () => drawRows(view.page + 1);
$('dialog').onclick = (event) => event.target === $('dialog') && $('dialog').close();
document.onkeydown = (event) => {
  if (event.key === '/' && document.activeElement !== $('#search') && !$('dialog').open) {
    event.preventDefault();
    $('#search').focus();
  }
};
