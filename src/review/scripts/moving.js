// Moves between students, problems and checks. The address says which student is open.

import { go, goInPlace } from 'report/address.js';
import { isUnmarked } from 'report/class_view.js';
import { all } from 'report/dom.js';
import { reveal } from 'report/results.js';
import { loadStudent, readyDetail, refreshSummary } from 'review/loading.js';
import { marksOf } from 'review/mark.js';
import { naming } from 'review/names.js';
import { leaveField } from 'review/parts.js';
import { attempt, changed, state, whileLoading } from 'review/state.js';
import { travel } from 'review/steps.js';

/** @import { Place, Student } from 'report/types.js' */
/** @import { Detail, Open } from 'review/types.js' */

/** @type {Student | null} Who the address last asked for. */
let wanted = null;

/**
 * The marks that a student's score waits for, each with its problem's place.
 * @param {Student} student
 * @param {Detail} detail
 */
export function marksToGive(student, detail) {
  return detail.problems.flatMap(({ sheet }, at) => {
    // Work that was not handed in can be marked, but nothing waits for that.
    const marks = student.parts[at] === '' ? [] : marksOf(student, sheet);
    return marks.filter((mark) => !mark.isSettled).map((mark) => ({ at, check: mark.check.name }));
  });
}

/** Leaving a field saves it. Stray text lies outside the desk, and keeps the focus. */
function leaveDesk() {
  if (document.activeElement?.closest('.desk')) leaveField();
}

/**
 * @param {number} at The problem's place.
 * @param {string} [check]
 */
export function turnTo(at, check) {
  const { open } = state;
  if (!open) return;
  if (at !== state.problem) {
    leaveDesk();
    Object.assign(state, { problem: at, cursor: null, newComment: null });
  }
  const unmarked = marksToGive(open.student, open.detail).find((one) => one.at === at);
  state.check = check ?? unmarked?.check ?? open.detail.problems[at].sheet.checks[0]?.name ?? '';
  changed();
}

/**
 * The problem that was in view if it needs marking here, or else the first that does.
 * @param {Open} open
 */
function problemToStartAt({ student, detail }) {
  const toMark = marksToGive(student, detail).map(({ at }) => at);
  const handedIn = detail.problems.map((_, at) => at).filter((at) => !student.missing[at]);
  const choices = toMark.length > 0 ? toMark : handedIn;
  return choices.includes(state.problem) ? state.problem : (choices[0] ?? 0);
}

/**
 * @param {Student} student
 * @param {Detail} detail
 */
function openPanel(student, detail) {
  const opened = { student, detail, views: detail.problems.map(({ views }) => views) };
  const problem = problemToStartAt(opened);
  state.complaints.delete('opening');
  Object.assign(state, { open: opened, problem, cursor: null, newComment: null });
  turnTo(problem);
  // Once this one is painted, those whom `n` and `u` lead to are made ready.
  requestAnimationFrame(() =>
    setTimeout(() => {
      const likely = state.open === opened ? [unmarkedAhead()[0], neighbour(1)] : [];
      likely.forEach((next) => next && loadStudent(next).catch(() => {}));
    }),
  );
}

/** @param {Place} place */
function showPlace({ problem, at }) {
  const index = state.page.data.problems.findIndex(({ name }) => name === problem);
  const sheet = state.open?.detail.problems[index]?.sheet;
  if (!sheet) return;
  const check = sheet.checks.find(({ name }) => name === at)?.name;
  if (check || index !== state.problem) turnTo(index, check);
  if (check) showCurrentCheck();
  else if (at) reveal(all('.results')[0], at);
}

/**
 * Shows what the address says.
 * @param {Student | null} student
 * @param {Place} place
 */
export async function showStudent(student, place) {
  wanted = student;
  if (student !== (state.open?.student ?? null)) {
    leaveDesk();
    if (!student) {
      state.open = null;
      changed();
      attempt('loading', refreshSummary);
      return;
    }
    const ready = readyDetail(student);
    if (ready) openPanel(student, ready);
    else await whileLoading(() => loadAndOpen(student));
  }
  if (state.open?.student === student) showPlace(place);
}

/**
 * After a failure the marker may believe that they have moved on, so `keys.js` gives no marks.
 * @param {Student} student
 */
function tryToLoad(student) {
  const explain = (/** @type {Error} */ { message }) => {
    const keys = state.open ? ' The keys give no marks until you dismiss this or move on.' : '';
    const why = state.isOnline ? ` ${message}` : '';
    throw new Error(`${naming.label(student)} could not be opened.${keys}${why}`);
  };
  return attempt('opening', () => loadStudent(student).catch(explain));
}

/** @param {Student} student */
async function loadAndOpen(student) {
  const detail = await tryToLoad(student);
  if (wanted !== student) return;
  if (detail) openPanel(student, detail);
  else goInPlace({ student: state.open ? naming.keyOf(state.open.student) : '', problem: '', at: '' });
}

/**
 * @param {Student} student
 * @param {Place} place
 */
export function goTo(student, place = state.page.placeOf(student)) {
  return go({ student: naming.keyOf(student), problem: '', at: '', ...place });
}

/** Goes back to the class. */
export const closePanel = () => go({ student: '', problem: '', at: '' });

/**
 * The nearest student before or after the open one who is in the table.
 * @param {number} step
 */
export function neighbour(step) {
  const { students } = state.page;
  const here = students.findIndex((student) => student === state.open?.student);
  const ahead = step > 0 ? students.slice(here + 1) : students.slice(0, here).reverse();
  return ahead.find((student) => state.page.isInTable(student));
}

/** @param {number} step */
export function stepStudent(step) {
  const student = neighbour(step);
  if (student) goTo(student);
}

/** By their rows, from the open student on and then from the start. */
function unmarkedAhead() {
  const { students } = state.page;
  const here = students.findIndex((student) => student === state.open?.student);
  const others = [...students.slice(here + 1), ...students.slice(0, Math.max(0, here))];
  return others.filter((student) => isUnmarked(student) && state.page.isInTable(student));
}

/** A row may not yet show what was just marked, so each student is looked at first. */
export function goToUnmarked() {
  return whileLoading(async () => {
    for (const student of unmarkedAhead()) {
      const detail = readyDetail(student) ?? (await tryToLoad(student));
      if (!detail) return;
      if (marksToGive(student, detail).length > 0) return goTo(student, {});
    }
    const [own] = state.open ? marksToGive(state.open.student, state.open.detail) : [];
    return own ? turnTo(own.at, own.check) : closePanel();
  });
}

/** Scrolls to the check that the keys act on, unless its top and its controls are in view. */
export function showCurrentCheck() {
  const box = document.querySelector('.mark.current');
  box?.querySelector('.controls')?.scrollIntoView({ block: 'nearest' });
  box?.firstElementChild?.scrollIntoView({ block: 'nearest' });
}

/** Goes on to the next check, which may be the next problem's. */
export function nextCheck() {
  const stops = (state.open?.detail.problems ?? []).flatMap(({ sheet }, at) =>
    (sheet.checks.length > 0 ? sheet.checks : [{ name: '' }]).map(({ name }) => ({ at, name })),
  );
  const here = stops.findIndex(({ at, name }) => at === state.problem && name === state.check);
  const { at, name } = stops[(here + 1) % stops.length];
  turnTo(at, name);
  showCurrentCheck();
}

/**
 * Undoes or redoes a step, and shows the student whom it was about.
 * @param {'undo' | 'redo'} way
 */
export function travelAndShow(way) {
  return whileLoading(async () => {
    const step = await travel(way);
    const student = step && state.page.byId(step.student);
    if (!step || !student || step.changes.some(({ field }) => !field.student)) return;
    await goTo(student, { problem: step.problem, at: step.changes[0]?.field.check });
  });
}
