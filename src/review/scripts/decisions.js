// The open student's overrides: those that there are, and a form for one more.

// For each kind: its words, its field, the keys of the override that the field gives, and who it is
// for if not the open student.
function kindsOfDecision(detail) {
  const time = (key) => ({
    field: () => el('input', { type: 'datetime-local', required: true, ariaLabel: 'Time' }),
    keys: ({ value }) => ({ [key]: `${value.replace('T', ' ')}:00` }),
  });
  const choices = detail.problems.flatMap(({ sheet, uploader, otherSources }) => otherSources.map(({ path }) => ({ problem: sheet.problem, path, uploader })));
  const choice = ({ problem, path }, k) => el('option', detail.problems.length > 1 ? `${path} for ${problem}` : path, { value: k });
  const kinds = [
    choices.length > 0 && {
      name: 'Grade another file',
      field: () => el('select', { ariaLabel: 'File' }, choices.map(choice)),
      keys: ({ value }) => ({ choose: { [choices[value].problem]: choices[value].path } }),
      ownerOf: ({ value }) => choices[value].uploader,
    },
    {
      name: 'Adjust the score',
      field: () => el('input.points', { placeholder: '-5', required: true, pattern: '\\s*[\\-+−]?(\\d+[.,]?\\d*|[.,]\\d+)\\s*', ariaLabel: 'Points' }),
      keys: (field) => ({ adjust: numberIn(field) }),
    },
    { name: 'Excuse', field: () => el('span'), keys: () => ({ excused: true }) },
    page.data.zone && { name: `Extend the due time (${page.data.zone})`, ...time('due') },
    page.data.zone && { name: `Set when it was handed in (${page.data.zone})`, ...time('submitted') },
    {
      name: 'Add a note for the student',
      field: () => el('input', { placeholder: 'The student reads this', required: true, ariaLabel: 'Note' }),
      keys: ({ value }) => ({ comment: value }),
    },
  ];
  return kinds.filter(Boolean);
}

async function decide(detail, change) {
  const { student } = panel;
  const status = $('#decisions .status');
  if (status.textContent !== '') return;
  status.textContent = 'Saving, and grading again if the files have changed…';
  const request = { student: student.id, version: detail.overridesVersion, ...change };
  const isDone = await attempt('decision', () => ask('override', request));
  status.textContent = '';
  noteChange();
  // A form that was refused keeps what was typed in it, unless the override was saved all the same.
  const now = isDone || (await attempt('loading', () => askForStudent(student)));
  if (isDone || now?.overridesVersion !== detail.overridesVersion) await reloadPanel();
}

function drawDecisionForm(detail) {
  const kinds = kindsOfDecision(detail);
  const kind = el('select', { ariaLabel: 'Decision' }, kinds.map(({ name }) => el('option', name)));
  const reason = el('input.reason', { placeholder: 'The reason, which only staff see', required: true, ariaLabel: 'Reason' });
  let field = kinds[0].field();
  kind.onchange = () => {
    const next = kinds[kind.selectedIndex].field();
    field.replaceWith(next);
    field = next;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const { keys, ownerOf } = kinds[kind.selectedIndex];
    decide(detail, { owner: ownerOf?.(field) ?? panel.student.id, add: { reason: reason.value, ...keys(field) } });
  };
  return el('form.controls', { onsubmit }, kind, field, reason, el('button.button', 'Save'));
}

// One press accepts a held score. Typing another number first changes it.
function drawHold(detail, { hold, uploader, sheet }) {
  const points = el('input.points', { value: hold.score, required: true, pattern: '\\s*(\\d+[.,]?\\d*|[.,]\\d+)\\s*', ariaLabel: 'Score' });
  const onsubmit = (event) => {
    event.preventDefault();
    const change = numberIn(points) !== hold.score && { score: numberIn(points) };
    decide(detail, { owner: uploader, add: { reason: 'Settled in the review', accept: hold.code, ...change } });
  };
  return el('form.controls.card.screen.hold', { onsubmit }, `${sheet.problem} is held at`, points, `/ ${hold.max}`, el('button.button', 'Accept'));
}

function drawHolds(detail) {
  return detail.problems.filter(({ hold }) => hold).map((problem) => drawHold(detail, problem));
}

function drawDecisions(detail) {
  const made = ({ owner, nth, words }) =>
    el('li', owner !== panel.student.id && `For ${owner}: `, `${words} `, el('button.link', 'Withdraw', { onclick: () => decide(detail, { owner, withdraw: nth }) }));
  const isUnclear = detail.problems.some(({ sources, otherSources }) => sources.length === 0 && otherSources.length > 0);
  return el(
    'details.card.screen',
    { id: 'decisions', open: isUnclear || detail.overrides.length > 0 },
    el('summary', 'Choose the file, extend, adjust or excuse ', el('kbd', 'o')),
    el('ul', detail.overrides.map(made)),
    drawDecisionForm(detail),
    !page.data.zone && el('p.soft', prose('An extension needs a due time: add `[late]` to the config.')),
    el('p.soft.status', { role: 'status' }),
  );
}
