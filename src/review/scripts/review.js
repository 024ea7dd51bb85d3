// Starts the report with marking, on data from `judge review`.

function layOutForMarking(results, problem) {
  const sheet = adoptSheet(panel.student, problem.sheet);
  const passedOver = [...problem.sideFiles, ...problem.otherSources].map((source) => drawSource(source, problem.sources.length === 0));
  const sources = el('div.sources', drawOwnSources(sheet, problem.sources), passedOver.length > 0 && el('h4', 'Handed in, but not graded'), passedOver);
  const isShared = sheet.student !== panel.student.id && el('p.soft', 'Marks and comments here are for the whole team.');
  return el('div.desk', sources, el('div.side', isShared, sheet.checks.map((check) => drawMarkBox(sheet, check)), results));
}

function loadStudent(student) {
  const { found } = progress;
  progress.found = null;
  return found?.row.id === student.id ? found : attempt('loading', () => askForStudent(student));
}

function afterPanel() {
  $('#student > .notes').after(...drawHolds(panel.detail), drawDecisions(panel.detail));
  // Work that was not handed in can be marked, but the keys do not start there.
  const boxes = all('.problem').flatMap((section, at) => (panel.student.missing[at] ? [] : all('.mark', section)));
  setCurrentBox(boxes.find((box) => box.matches('.unmarked')) ?? boxes[0]);
  placeComplaints();
  veilPanel();
  drawProgress();
}

async function afterShow() {
  placeComplaints();
  drawProgress();
  veilClass();
  // The whole class takes long to score, so that waits until it is in view.
  if (!panel.student && panel.loads === 0 && progress.isClassStale && (await loadClass())) await drawClass();
}

async function startMarking() {
  document.body.classList.add('review');
  Object.assign(host, { loadStudent, layOut: layOutForMarking, shareTest, afterPanel, afterShow });
  setUpNames();
  setUpKeys();
  drawMarkingBars();
  window.onbeforeunload = (event) => {
    document.activeElement.blur();
    if (unsaved.size > 0) event.preventDefault();
  };
  if (await loadClass()) await startPage();
}

startMarking();
