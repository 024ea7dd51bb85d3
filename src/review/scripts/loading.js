// Loads students and the class, and keeps them true as other tabs, editors and git change the disk.

import { ask, inTurn } from 'review/connection.js';
import { adoptSheet } from 'review/fields.js';
import { changed, state } from 'review/state.js';

/** @import { ClassData, Row, Student } from 'report/types.js' */
/** @import { Detail } from 'review/types.js' */

/** How many students are kept ready, and how many times its cost the summary waits to be loaded. */
const MOST_READY = 6;
const REST_AFTER_SUMMARY = 10;

/** @type {Map<string, Detail>} By id, with the views of their sources. */
const ready = new Map();
let summaryIsDue = 0;

/**
 * @param {Student} student
 * @param {boolean} views
 * @returns {Promise<Detail>}
 */
async function askForStudent(student, views) {
  /** @type {Detail} */
  const detail = await ask(`student?${new URLSearchParams({ id: student.id, views: `${views}` })}`);
  detail.problems.forEach(({ sheet }) => adoptSheet(sheet));
  return detail;
}

/**
 * A student's detail, if it has been loaded ahead and nothing has changed it since.
 * @param {Student} student
 */
export const readyDetail = (student) => ready.get(student.id);

/**
 * A student's detail, which is then ready.
 * @param {Student} student
 */
export function loadStudent(student) {
  return inTurn(async () => {
    const detail = ready.get(student.id) ?? (await askForStudent(student, true));
    ready.set(student.id, detail);
    if (ready.size > MOST_READY) ready.delete([...ready.keys()][0]);
    return detail;
  });
}

/**
 * The class, which also says how far the page has caught up.
 * @returns {Promise<ClassData>}
 */
export async function askForClass() {
  const started = performance.now();
  const data = await ask('class');
  summaryIsDue = performance.now() + REST_AFTER_SUMMARY * (performance.now() - started);
  state.revision ??= data.revision;
  state.late = data.late;
  state.isAheadOfReports = data.isAheadOfReports;
  state.isSummaryStale = false;
  return data;
}

/** Loads the summary of the class again, if it is in view and out of date. */
export function refreshSummary() {
  return inTurn(async () => {
    if (!state.open && state.isSummaryStale) state.page.setData(await askForClass());
  });
}

/** Scoring a large class holds the server up, so a tab that only watches does it seldom. */
export const isSummaryDue = () => performance.now() > summaryIsDue;

/** Takes in all that has changed on the disk since the last time. */
export function catchUp() {
  return inTurn(async () => {
    /** @type {{ revision: number, isAheadOfReports: boolean, rows: Row[] | null }} */
    const news = await ask(state.revision === null ? 'news' : `news?since=${state.revision}`);
    state.isAheadOfReports = news.isAheadOfReports;
    if (news.revision === state.revision) return;
    if (news.rows) {
      news.rows.forEach(({ id }) => ready.delete(id));
      state.page.setRows(news.rows);
      state.isSummaryStale = true;
    } else {
      ready.clear();
      state.page.setData(await askForClass());
    }
    const { open } = state;
    if (open && (news.rows?.some(({ id }) => id === open.student.id) ?? true)) {
      open.detail = await askForStudent(open.student, false);
    }
    state.revision = news.revision;
    changed();
  });
}
