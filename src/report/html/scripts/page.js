// The page as a whole: its data, its keys, and what `judge review` does otherwise than the saved report.

// `tableAddress` is what the table was last drawn for.
const page = { data: null, students: [], byId: new Map(), sorted: [], columns: [], filters: new Map(), searchTexts: null, tableAddress: null };

const host = {
  // Gives a student's detail, or a promise of it.
  loadStudent: null,
  label: (student) => student.name ?? student.id,
  secondLabel: (student) => (student.name ? student.id : ''),
  keyOf: (student) => student.id,
  find: (key) => page.byId.get(key) ?? null,
  shareTest: () => () => true,
  layOut: (results, problem) => [results, drawSources(problem)],
  similar: () => page.data.similar,
  afterPanel: () => {},
  afterShow: () => {},
};

// By key: what it does with the class in view, and with a student open.
const CLASS_KEYS = { '/': () => $('#search').focus() };
const PANEL_KEYS = { n: () => stepStudent(1), p: () => stepStudent(-1) };

// Like `go`, for a step too small to go back to.
function goInPlace(changes) {
  history.replaceState(null, '', addressWith(changes));
  return show();
}

function setClass(data) {
  // A student stays the same object, since the panel may hold it.
  const students = data.students.map((row, index) => Object.assign(page.byId.get(row.id) ?? {}, row, { index }));
  const byId = new Map(students.map((student) => [student.id, student]));
  Object.assign(page, { data, students, byId, columns: columnsOf(data.problems), searchTexts: searchTexts(data), tableAddress: null });
}

function drawClass() {
  drawSummary();
  drawSimilar(host.similar());
  drawHeading();
  page.tableAddress = null;
  return show();
}

async function show() {
  const tableAddress = addressWith({ student: '', problem: '', at: '', pair: '' });
  if (tableAddress !== page.tableAddress) drawTable();
  page.tableAddress = tableAddress;
  showPair(host.similar());
  await whileLoading(showPanel);
  host.afterShow();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || isTextField(event.target) || $('#pair').open) return;
  const isOurs = panel.loads > 0 ? event.key.length === 1 || event.key === 'Enter' : Object.hasOwn(panel.student ? PANEL_KEYS : CLASS_KEYS, event.key);
  if (!isOurs) return;
  event.preventDefault();
  panel.keys.push(event);
  actOnKeys();
}

// Paper has nothing to click, so all that is folded is opened for it.
function setUpPrinting() {
  let folded = [];
  window.onbeforeprint = () => {
    folded = all('#student details:not([open], .screen)');
    folded.forEach((details) => details.toggleAttribute('open', true));
  };
  window.onafterprint = () => folded.forEach((details) => details.removeAttribute('open'));
}

function startPage() {
  $('#search').oninput = () => goInPlace({ search: $('#search').value, page: '' });
  $('#filter').onchange = () => go({ filter: $('#filter').value, page: '' });
  $('#to-students').onclick = () => $('#students').scrollIntoView();
  window.onpopstate = show;
  document.onkeydown = onKey;
  setUpPanel();
  setUpPrinting();
  return drawClass();
}
