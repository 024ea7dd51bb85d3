// The panel that shows one student, over the class.

// `loads` counts what is on its way to the panel, and `keys` are the presses that wait for it.
const panel = { student: null, detail: null, place: '', loads: 0, keys: [] };

// `place` may name a problem, and a case or a part of it.
const placeOfStudent = (student, place) => ({ student: host.keyOf(student), problem: '', at: '', ...place });
const openStudent = (student, place) => go(placeOfStudent(student, place));
const closeStudent = () => go({ student: '', problem: '', at: '' });

// The nearest student before or after the open one who is in the table, and passes `accepts`.
function neighbour(step, accepts = () => true) {
  const isInTable = tableTest();
  const here = page.sorted.indexOf(panel.student);
  const ahead = step > 0 ? page.sorted.slice(here + 1) : page.sorted.slice(0, here).reverse();
  return ahead.find((student) => isInTable(student) && accepts(student));
}

function stepStudent(step) {
  const student = neighbour(step);
  if (student) openStudent(student, currentFilter().placeOf?.(student));
}

function drawNotes({ notes, cut }) {
  const isCut = 'Some detail is left out to keep this page small; `judge show` and `judge review` have all the failures.';
  return el('div.notes', [...notes, ...(cut ? [isCut] : [])].map((note) => el('p.notice.part', prose(note))));
}

function drawPanel(student, detail) {
  Object.assign(panel, { student, detail, place: '' });
  fill($('#who'), el('h1', host.label(student)), el('p.soft', host.secondLabel(student)));
  $('#total').textContent = detail.score;
  $('#previous-student').disabled = !neighbour(-1);
  $('#next-student').disabled = !neighbour(1);
  fill($('#student'), drawNotes(detail), detail.problems.map((problem, at) => drawProblem(student, problem, at)));
  host.afterPanel();
}

// Scrolls to a case or a part, or else to its problem, and marks it.
function reveal(problem, at) {
  all('.revealed').forEach((node) => node.classList.remove('revealed'));
  const section = all('.problem').find((node) => node.dataset.problem === problem);
  const place = section && all('[data-at]', section).find((node) => node.dataset.at === at);
  for (let around = place; around; around = around.parentElement) {
    if (around.matches('details')) around.open = true;
  }
  place?.classList.add('revealed');
  (place ?? section)?.scrollIntoView();
}

// Keys that are pressed meanwhile wait, so that they never act on the student before.
async function whileLoading(load) {
  panel.loads += 1;
  try {
    await load();
  } finally {
    panel.loads -= 1;
    actOnKeys();
  }
}

function actOnKeys() {
  while (panel.loads === 0 && panel.keys.length > 0) {
    const event = panel.keys.shift();
    const field = document.activeElement;
    // One of them may have opened a field, for which the rest were meant.
    if (!isTextField(field)) (panel.student ? PANEL_KEYS : CLASS_KEYS)[event.key]?.(event);
    else if (event.key.length === 1) document.execCommand('insertText', false, event.key);
    else field.dispatchEvent(new KeyboardEvent('keydown', { key: event.key }));
  }
}

async function showPanel() {
  const { student: key, problem, at } = address();
  const student = host.find(key);
  if (student !== panel.student) {
    // A field that is being edited is saved when it is left.
    if (panel.student && isTextField(document.activeElement)) document.activeElement.blur();
    if (!student) {
      Object.assign(panel, { student: null, detail: null });
      $('#panel').close();
      return;
    }
    const detail = await host.loadStudent(student);
    if (!detail || address().student !== key) return;
    drawPanel(student, detail);
    if (!$('#panel').open) $('#panel').showModal();
    $('#panel').scrollTop = 0;
    $('#student').focus({ preventScroll: true });
  }
  if (panel.place !== `${problem}/${at}`) reveal(problem, at);
  panel.place = `${problem}/${at}`;
}

function setUpPanel() {
  const dialog = $('#panel');
  $('#previous-student').onclick = () => stepStudent(-1);
  $('#next-student').onclick = () => stepStudent(1);
  $('#close').onclick = closeStudent;
  dialog.onclose = () => !dialog.open && panel.student && closeStudent();
  // A selection that is dragged out of the panel also ends in a click outside it.
  let beganOutside = false;
  const isOutside = ({ target, clientX }) => target === dialog && clientX < dialog.getBoundingClientRect().left;
  dialog.onmousedown = (event) => {
    beganOutside = isOutside(event);
  };
  dialog.onclick = (event) => {
    if (beganOutside && isOutside(event)) closeStudent();
  };
}
