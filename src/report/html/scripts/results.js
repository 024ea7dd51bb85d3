// How one student did on one problem: its parts, its failures and its cases.

function drawFailure([name, input, golden], letter, { message, explanation, output, stderr, diff, excerpts }) {
  const sign = { expected: '-', actual: '+' };
  const line = ({ side, number, pieces }) => el(`span.${side}`, el('i', `${number || ''} ${sign[side] ?? ' '}`), pieces[0], el('mark', pieces[1]), pieces[2]);
  return el(
    'article.failure',
    { data: { at: name } },
    el('h3', `${name} `, el(`span.tag.${CELLS[letter][0]}`, CELLS[letter][2])),
    el('p', prose(message), ' ', el('strong', explanation)),
    el('div.sides', excerpt('Input', input), excerpt('Expected', golden), excerpt('Actual', output)),
    diff.length > 0 && el('div', el('h4', 'Diff (- expected, + actual)'), el('pre.diff', { tabIndex: 0 }, diff.map(line))),
    excerpts.map(([heading, text]) => excerpt(heading, text)),
    excerpt('Standard error', stderr),
  );
}

function drawResults(student, problem, at) {
  const cases = page.data.problems[at].parts.flatMap((part) => part.cases ?? []);
  const letters = student.cases[at];
  const part = ([badge, name, score, summary]) =>
    el('tr', { data: { at: name } }, el('td', el(`span.tag.${badge}`, badge)), el('th', name), el('td.score', score), el('td.soft', prose(summary)));
  const run = ([cpu, kib, message], k) =>
    el(
      'tr',
      { data: { at: cases[k][0] } },
      el('td', cell(letters[k], CELLS[letters[k]][2])),
      el('th', cases[k][0]),
      el('td.score', `${cpu} ms`),
      el('td.score', `${(kib / 1024).toFixed(1)} MiB`),
      el('td.soft', prose(message)),
    );
  const failures = problem.failures.map(([k, failure]) => drawFailure(cases[k], letters[k], failure));
  return el(
    'div.results',
    problem.notes.map((note) => el('p.notice', prose(note))),
    excerpt('The compiler said', problem.compiler),
    excerpt('The compiler warned', problem.warnings),
    el('table.parts', problem.parts.map(part)),
    failures.slice(0, 2),
    failures.length > 2 && el('details', el('summary', `${failures.length - 2} more failures`), failures.slice(2)),
    problem.runs.length > 0 && el('details', el('summary', 'Every case, with its time and memory'), el('table.parts', problem.runs.map(run))),
  );
}

function drawProblem(student, problem, at) {
  const { name } = page.data.problems[at];
  const heading = el('div.spread', el('h2', `${name} `, el('span.soft', problem.program)), el('p.score', problem.score));
  return el('section.card.problem', { data: { problem: name } }, heading, host.layOut(drawResults(student, problem, at), problem));
}
