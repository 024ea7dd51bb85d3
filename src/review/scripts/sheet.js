// A sheet is one student's marks and comments on one problem, as this tab has them. It is saved
// whole at each change, with the version that it was loaded as.

// By topic, the sheets that have changes which are not on the disk yet.
const unsaved = new Map();

const topicOf = (sheet) => JSON.stringify([sheet.problem, sheet.student]);

// The sheet to draw for a problem: the server's, with any changes of ours that it does not have.
function adoptSheet(student, loaded) {
  const { marking, version } = unsaved.get(topicOf(loaded)) ?? loaded;
  marking.marks = Object.assign(Object.create(null), marking.marks);
  marking.comments ??= [];
  return Object.assign(unsaved.get(topicOf(loaded)) ?? {}, loaded, { marking, version, viewer: student });
}

function save(sheet) {
  unsaved.set(topicOf(sheet), sheet);
  drawProgress();
  if (sheet.isWaiting) return;
  sheet.isWaiting = true;
  inTurn(async () => {
    sheet.isWaiting = false;
    try {
      const { problem, version, marking } = sheet;
      sheet.version = (await ask('marking', { problem, version, marking })).version;
      if (!sheet.isWaiting) unsaved.delete(topicOf(sheet));
      withdraw(topicOf(sheet));
      noteChange();
    } catch (error) {
      complainOfSaving(sheet, error);
    }
    await refreshScores(sheet.viewer).catch(() => {});
    drawProgress();
  });
}

function complainOfSaving(sheet, error) {
  const topic = topicOf(sheet);
  const takeTheirs = () => {
    unsaved.delete(topic);
    withdraw(topic);
    reloadPanel();
  };
  const keepMine = async () => {
    const detail = await attempt('loading', () => askForStudent(sheet.viewer));
    if (!detail) return;
    sheet.version = detail.problems.find((problem) => problem.sheet.problem === sheet.problem).sheet.version;
    save(sheet);
  };
  const choices = error.isConflict
    ? [button('Show theirs, and drop mine', takeTheirs), button('Replace theirs with mine', keepMine)]
    : [button('Try again', () => save(sheet)), button('Drop my change', takeTheirs)];
  complain(topic, `Not saved for ${host.label(sheet.viewer)}: ${error.message}`, choices);
}

// Redraws what a mark changes, and nothing that the marker may be typing in.
async function refreshScores(student) {
  const detail = await askForStudent(student);
  const partners = page.students.filter((other) => other !== student && other.uploader === student.uploader);
  await Promise.all(partners.map(askForStudent));
  if (panel.student !== student) return;
  $('#total').textContent = detail.score;
  $('#student > .notes').replaceWith(drawNotes(detail));
  all('.problem').forEach((section, at) => {
    const problem = detail.problems[at];
    section.querySelector('.score').textContent = problem.score;
    section.querySelector('.results > .parts').replaceWith(drawResults(student, problem, at).querySelector('.parts'));
  });
  veilPanel();
}

// Draws the open student afresh, where the panel was scrolled to.
function reloadPanel() {
  const reload = async () => {
    const { student } = panel;
    const detail = student && (await host.loadStudent(student));
    if (!detail || panel.student !== student) return;
    const { scrollTop } = $('#panel');
    drawPanel(student, detail);
    $('#panel').scrollTop = scrollTop;
    $('#student').focus({ preventScroll: true });
  };
  return whileLoading(reload);
}
