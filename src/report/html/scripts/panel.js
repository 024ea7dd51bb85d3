// The saved report: the class, and over it the panel that shows one student.

import { go } from 'report/address.js';
import { startClassPage } from 'report/class_page.js';
import { drawSources } from 'report/commented.js';
import { BY_NAME, drawConcerns } from 'report/concerns.js';
import { all, el, fill, isCommand, onDismissal, one, oneOf } from 'report/dom.js';
import { drawResults, reveal } from 'report/results.js';
import { drawNotes, drawSum } from 'report/sum.js';

/** @import { Detail, Host, Place, ProblemDetail, Student } from 'report/types.js' */

/** @type {Host} */
const host = {
  ...BY_NAME,
  secondLabel: (student) => (student.name ? student.id : ''),
  find: (key) => page.byId(key),
  isInShare: () => true,
  veil: () => {},
  showStudent,
};

const dialog = oneOf(HTMLDialogElement, '#panel');
const page = startClassPage(JSON.parse(one('#class').textContent), host);

/** @type {Student | null} */
let open = null;
/** Whether the open student is another than the one that the panel was opened on. */
let hasMovedOn = false;

const close = () => go({ student: '', problem: '', at: '' });

/**
 * The nearest student before or after the open one who is in the table.
 * @param {number} step
 */
function neighbour(step) {
  const { students } = page;
  const here = students.findIndex((student) => student === open);
  const ahead = step > 0 ? students.slice(here + 1) : students.slice(0, here).reverse();
  return ahead.find((student) => page.isInTable(student));
}

/** @param {number} step */
function stepStudent(step) {
  const student = neighbour(step);
  if (student) go({ student: student.id, ...page.placeOf(student) });
}

/**
 * @param {Student} student
 * @param {ProblemDetail} problem
 * @param {number} at
 */
function drawProblem(student, problem, at) {
  const rubric = page.data.problems[at];
  const heading = el('h2', `${rubric.name} `, el('span.soft', problem.program));
  return el(
    'section.card.problem',
    { data: { problem: rubric.name } },
    el('div.spread', heading, el('p.score', problem.score)),
    drawResults(rubric, student.cases[at], problem),
    drawSources(problem),
  );
}

/** @param {Student} student */
function drawPanel(student) {
  /** @type {Detail} */
  const detail = JSON.parse(all('script.student')[student.index].textContent);
  fill(one('#who'), el('h1', host.label(student)), el('p.soft', host.secondLabel(student)));
  fill(one('#total'), detail.score);
  one('#previous-student').ariaDisabled = `${!neighbour(-1)}`;
  one('#next-student').ariaDisabled = `${!neighbour(1)}`;
  fill(
    one('#student'),
    drawConcerns(detail, page.data, student),
    drawSum(detail),
    drawNotes(detail),
    detail.problems.map((problem, at) => drawProblem(student, problem, at)),
  );
  const isStepping = dialog.open && one('#steps').contains(document.activeElement);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  if (!isStepping) one('#student').focus({ preventScroll: true });
}

/**
 * @param {Student | null} student
 * @param {Place} place
 */
function showStudent(student, { problem, at }) {
  const before = open;
  open = student;
  if (!student) {
    dialog.close();
    if (before && hasMovedOn) page.focusRow(before);
    return;
  }
  if (student !== before) {
    hasMovedOn = before !== null;
    drawPanel(student);
  }
  reveal(all('.problem').find((node) => node.dataset.problem === problem), at);
}

/** @param {MouseEvent} event */
function isOutside({ target, clientX }) {
  return target === dialog && clientX < dialog.getBoundingClientRect().left;
}

// A selection that is dragged out of the panel also ends in a click outside it.
let beganOutside = false;
dialog.addEventListener('mousedown', (event) => {
  beganOutside = isOutside(event);
});
dialog.addEventListener('click', (event) => beganOutside && isOutside(event) && close());
onDismissal(dialog, () => open && close());
one('#previous-student').onclick = () => stepStudent(-1);
one('#next-student').onclick = () => stepStudent(1);
one('#close').onclick = close;
document.addEventListener('keydown', (event) => {
  if (!open || !isCommand(event) || oneOf(HTMLDialogElement, '#pair').open) return;
  if (event.key === 'n') stepStudent(1);
  if (event.key === 'p') stepStudent(-1);
});
