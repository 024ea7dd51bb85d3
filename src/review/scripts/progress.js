// How far the marking has come, whose share of the class this is, and whether the reports have it all.

// `isClassStale` says that the summary and the table are from before a change. `found` is the
// detail of the next unmarked student, until the panel takes it.
const progress = { isClassStale: false, found: null };

function noteChange() {
  progress.isClassStale = true;
  page.data.isAheadOfReports = true;
}

const markedColumns = () => page.columns.filter(({ part }) => part.isMarked);

// The address's `share`, such as 2/3.
function currentShare() {
  const [, part = 1, of = 1] = (address().share?.match(/^([1-9]\d*)\/([1-9]\d*)$/) ?? []).map(Number);
  return { part: Math.min(part, of), of };
}

// The uploads are cut into runs of even length, so a team stays together, and a late student moves
// at most one other across each cut.
function shareTest() {
  const { part, of } = currentShare();
  if (of === 1) return () => true;
  const uploads = [...new Set(names.byNumber.map(({ uploader }) => uploader))];
  const own = new Set(uploads.filter((_, k) => Math.floor((k * of) / uploads.length) + 1 === part));
  return ({ uploader }) => own.has(uploader);
}

function drawProgress() {
  const columns = markedColumns();
  const isToMark = (student) => student.status !== 'excused' && columns.some(({ letterOf }) => ['A', 'P', 'F', 'U'].includes(letterOf(student)));
  const students = page.students.filter(shareTest()).filter(isToMark);
  const done = students.filter((student) => !isUnmarked(student)).length;
  for (const node of all('.progress')) {
    fill(node, columns.length > 0 && [el('progress', { max: Math.max(1, students.length), value: done }), el('span', ` ${done} of ${students.length} marked`)]);
  }
  all('.next-unmarked').forEach((node) => Object.assign(node, { hidden: columns.length === 0, disabled: done === students.length }));
  all('.hide-names').forEach((node) => Object.assign(node, { checked: names.areHidden }));
  $('#saved').textContent = unsaved.size > 0 ? 'Not saved yet' : 'Saved';
  $('#reports').textContent = page.data.isAheadOfReports
    ? 'The scores, feedback and upload in the results folder lack the latest changes.'
    : 'The results folder has every change.';
  $('#marker').value = currentShare().part;
  $('#markers').value = currentShare().of;
}

// Another marker or a partner's mark may have settled a student, so each is asked about first.
async function findUnmarked() {
  const here = page.sorted.indexOf(panel.student);
  const isInTable = tableTest();
  for (const student of [...page.sorted.slice(here + 1), ...page.sorted.slice(0, Math.max(0, here))]) {
    if (!isUnmarked(student) || !isInTable(student)) continue;
    const detail = await askForStudent(student);
    if (isUnmarked(student)) {
      progress.found = detail;
      return student;
    }
  }
  return null;
}

function goToUnmarked() {
  const move = async () => {
    const student = await attempt('loading', findUnmarked);
    if (student) await openStudent(student);
    else if (student === null && !(panel.student && isUnmarked(panel.student))) await closeStudent();
  };
  return whileLoading(move).then(afterShow);
}

async function loadClass() {
  progress.isClassStale = false;
  const data = await attempt('loading', () => ask('class'));
  if (!data) return false;
  setClass(data);
  numberStudents();
  return true;
}

async function writeReports() {
  $('#reports').textContent = 'Writing…';
  await attempt('reports', () => ask('reports', {}));
  await loadClass();
  await drawClass();
}

function drawMarkingBars() {
  const nextUnmarked = () => el('button.button.next-unmarked.main', { onclick: goToUnmarked }, 'Next unmarked ', el('kbd', 'u'));
  const hideNames = () => el('label', el('input.hide-names', { type: 'checkbox', onchange: toggleNames }), ' Hide names ', el('kbd', 'h'));
  const onchange = () => go({ share: $('#markers').value > 1 && `${$('#marker').value}/${$('#markers').value}`, page: '' });
  const count = (id) => el('input.points', { id, type: 'number', min: 1, onchange });
  const share = el('span', el('label', 'I am marker ', count('marker')), el('label', ' of ', count('markers')));
  $('#tiles').before(
    el(
      'section.card.screen',
      { id: 'marking' },
      el('div.spread', el('div.controls', nextUnmarked(), el('span.progress')), el('div.controls.wide', share, hideNames())),
      el('div.controls', button('Write the reports', writeReports, { id: 'write' }), el('span.soft', { id: 'reports' })),
    ),
  );
  $('#close').before(nextUnmarked());
  const keys = el('button.link', 'Keys ', el('kbd', '?'), { onclick: toggleKeys });
  $('#who').after(el('div.controls.wide.soft.screen', el('span.progress'), el('span', { id: 'saved', role: 'status' }), hideNames(), keys));
  $('#bar').append(drawKeys());
}
