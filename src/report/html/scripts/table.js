// The table of students, with a column for each part and a cell for each case.

const ROWS_TO_A_PAGE = 100;

// For each part of each problem: its letter for a student, and the letters of its cells.
function columnsOf(problems) {
  return problems.flatMap((problem, at) => {
    let end = 0;
    return problem.parts.map((part, index) => {
      const start = end;
      end += part.cases?.length ?? 0;
      const letterOf = (student) => student.parts[at][index];
      const cellsOf = (student) => [...(part.cases ? student.cases[at].slice(start, start + part.cases.length) : (letterOf(student) ?? ''))];
      return { key: `${problem.name}/${part.name}`, problem, part, letterOf, cellsOf, isFirst: index === 0, at };
    });
  });
}

// By id, all that a search looks in besides the name: every cause, reason and flag.
function searchTexts({ students, causes, attention }) {
  const texts = new Map(students.map(({ id, status, reasons }) => [id, [status, ...reasons]]));
  for (const { problem, cause, students: ids } of causes) ids.forEach((id) => texts.get(id).push(`${problem}: ${cause}`));
  for (const { message, students: ids } of attention) ids.forEach((id) => texts.get(id).push(message));
  return new Map([...texts].map(([id, pieces]) => [id, fold(pieces.join(' '))]));
}

const currentFilter = () => page.filters.get(address().filter ?? '') ?? page.filters.get('');

// Tells whether a student is in the table, by its filter and its search.
function tableTest() {
  const { search = '' } = address();
  const [{ accepts }, isInShare] = [currentFilter(), host.shareTest()];
  const textOf = (student) => `${fold(`${host.label(student)} ${host.secondLabel(student)}`)} ${page.searchTexts.get(student.id)}`;
  return (student) => isInShare(student) && accepts(student) && (search === '' || hasEveryWord(textOf(student), search));
}

// `sort` is a column's key, after a minus if it falls.
function sorted(sort) {
  const key = sort.replace(/^-/, '');
  const column = page.columns.find((one) => one.key === key);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const rankOf = (student) => (column ? column.cellsOf(student).filter((letter) => letter === 'A').length : (scoreOf(student) ?? -1));
  const ranks = new Map(page.students.map((student) => [student, rankOf(student)]));
  const byName = (a, b) => collator.compare(host.label(a), host.label(b));
  const order = column || key === 'score' ? (a, b) => ranks.get(a) - ranks.get(b) : byName;
  return page.students.toSorted((a, b) => (sort.startsWith('-') ? order(b, a) : order(a, b)) || byName(a, b));
}

function drawHeading() {
  const sorter = (key, ...content) => {
    const onclick = () => go({ sort: (address().sort ?? 'name') === key ? `-${key}` : key, page: '' });
    return el(key === 'score' ? 'th.score' : 'th', { scope: 'col', data: { key } }, el('button', { onclick }, content));
  };
  const problemOf = ({ problem, isFirst }) => page.data.problems.length > 1 && isFirst && [el('strong', problem.name), el('br')];
  const parts = page.columns.map((column) => sorter(column.key, problemOf(column), column.part.name));
  fill($('#grid thead'), el('tr', sorter('name', 'Student'), sorter('score', 'Score'), parts));
  $('#grid').classList.toggle('dense', page.columns.flatMap(({ part }) => part.cases ?? []).length > 55);
  fill($('#legend'), Object.entries(CELLS).map(([letter, [, , words]]) => el('span', cell(letter, words), ` ${words}`)));
}

function drawCells(student, { problem, part, cellsOf, isFirst, at }) {
  const one = (letter, k) => {
    const name = part.cases?.[k][0] ?? part.name;
    const drawn = cell(letter, `${name}: ${CELLS[letter][2]}`);
    drawn.dataset.at = name;
    return drawn;
  };
  const isMissing = isFirst && student.missing[at] && student.status !== 'excused';
  return el('td', isMissing && el('span.tag.fail', 'missing'), el('div.cells', { data: { problem: problem.name } }, cellsOf(student).map(one)));
}

function drawRow(student) {
  const usualPlace = currentFilter().placeOf?.(student);
  const href = addressWith(placeOfStudent(student, usualPlace));
  const who = el('a.who', { href }, host.label(student), el('span.soft', ` ${host.secondLabel(student)}`.trimEnd()));
  const soFar = student.soFar !== null && [`${student.soFar}`, student.isHeld ? el('span.why', el('span.tag.fail', 'held')) : el('span.why.soft', 'so far')];
  const score = student.score === null ? soFar || el('span.tag.part', student.status) : `${student.score}`;
  const onclick = ({ target }) => {
    const { at } = target.dataset;
    if (!target.closest('a')) openStudent(student, at ? { problem: target.parentNode.dataset.problem, at } : usualPlace);
  };
  const reasons = student.reasons.map((reason) => el('span.why.soft', reason));
  return el('tr', { onclick }, el('th', { scope: 'row' }, who, reasons), el('td.score', score), page.columns.map((column) => drawCells(student, column)));
}

function drawTable() {
  const { sort = 'name', search = '', filter = '' } = address();
  page.sorted = sorted(sort);
  const shown = page.sorted.filter(tableTest());
  const pages = Math.max(1, Math.ceil(shown.length / ROWS_TO_A_PAGE));
  const number = Math.min(pages, Math.max(1, Number.parseInt(address().page, 10) || 1));
  const [from, to] = [(number - 1) * ROWS_TO_A_PAGE, Math.min(shown.length, number * ROWS_TO_A_PAGE)];
  fill($('#grid tbody'), shown.slice(from, to).map(drawRow));
  for (const heading of all('#grid thead th')) {
    heading.ariaSort = { [heading.dataset.key]: 'ascending', [`-${heading.dataset.key}`]: 'descending' }[sort] ?? null;
  }
  if ($('#search').value !== search) $('#search').value = search;
  $('#filter').value = page.filters.has(filter) ? filter : '';
  $('#count').textContent = pages > 1 ? `${from + 1}–${to} of ${shown.length}` : `${shown.length} of ${page.students.length}`;
  $('#pager').hidden = pages === 1;
  Object.assign($('#previous'), { disabled: number === 1, onclick: () => go({ page: number - 1 }) });
  Object.assign($('#next'), { disabled: number === pages, onclick: () => go({ page: number + 1 }) });
}
