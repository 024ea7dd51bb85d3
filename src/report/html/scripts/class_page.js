// The class's part of the page, which the saved report and the marking page share. The panel that
// shows one student is the host's.

import { address, addressWith, go, goInPlace, onAddress } from 'report/address.js';
import { drawHistogram, drawRates } from 'report/charts.js';
import { ClassView } from 'report/class_view.js';
import { all, fill, isCommand, one, oneOf } from 'report/dom.js';
import { addUsualFilters, drawFilterMenu } from 'report/filters.js';
import { showPair } from 'report/pair.js';
import { drawSimilar } from 'report/similar.js';
import { drawLists, drawTiles } from 'report/summary.js';
import { drawTable, redrawRow, rowOf, sortStudents } from 'report/table.js';

/** @import { ClassData, Host, Place, Row, Student } from 'report/types.js' */

const tableAddress = () => addressWith({ student: '', problem: '', at: '', pair: '' });

/** The class as it is drawn, for its host to ask and to update. */
export class ClassPage {
  #view;
  /** What the table and the similar work were last drawn for. */
  #drawnFor = { table: '', similar: '' };
  /** @type {{ address: string, accepts: (student: Student) => boolean } | null} */
  #tableTest = null;

  /**
   * @param {ClassData} data
   * @param {Host} host
   */
  constructor(data, host) {
    this.#view = new ClassView(data, host);
    this.#setUpControls();
    this.#setUpPrinting();
    onAddress(() => this.#showAddress());
  }

  get data() {
    return this.#view.data;
  }

  /** All of them, in the table's present order. */
  get students() {
    return this.#view.sorted;
  }

  /** @param {string} id */
  byId(id) {
    return this.#view.byId.get(id) ?? null;
  }

  /**
   * Whether the share, the filter and the search let a student in, on whichever page.
   * @param {Student} student
   */
  isInTable(student) {
    if (this.#tableTest?.address !== location.hash) {
      this.#tableTest = { address: location.hash, accepts: this.#view.tableTest() };
    }
    return this.#tableTest.accepts(student);
  }

  /**
   * Where the present filter opens a student, such as at the part that they fail.
   * @param {Student} student
   * @returns {Place}
   */
  placeOf(student) {
    return { problem: '', at: '', ...this.#view.filter.placeOf?.(student) };
  }

  /**
   * Puts the focus on a student's row, if it is on this page of the table.
   * @param {Student} student
   */
  focusRow(student) {
    rowOf(student)?.querySelector('a')?.focus();
  }

  /**
   * Takes new data. The `Student` objects, the scroll position and the focus stay.
   * @param {ClassData} data
   */
  setData(data) {
    this.#view.setData(data);
    this.redraw();
  }

  /**
   * Updates some students and their rows. The order, the flags and the summary wait for `setData`.
   * @param {Row[]} rows
   */
  setRows(rows) {
    for (const row of rows) {
      const student = this.byId(row.id);
      if (student) redrawRow(this.#view, Object.assign(student, row));
    }
  }

  /** Draws the class anew, as after a change of the share or of the names. */
  redraw() {
    const view = this.#view;
    addUsualFilters(view);
    drawTiles(view);
    drawLists(view);
    drawHistogram(view);
    drawRates(view);
    this.#tableTest = null;
    this.#drawTable();
    const similar = JSON.stringify(this.#similar().map(({ shown }) => shown));
    if (similar !== this.#drawnFor.similar) drawSimilar(this.#similar());
    this.#drawnFor.similar = similar;
    if (view.host.hidesNames()) showPair([]);
  }

  #similar() {
    return this.#view.host.hidesNames() ? [] : this.data.similar;
  }

  #drawTable() {
    sortStudents(this.#view);
    drawFilterMenu(this.#view);
    drawTable(this.#view);
    this.#drawnFor.table = tableAddress();
  }

  async #showAddress() {
    if (tableAddress() !== this.#drawnFor.table) this.#drawTable();
    const { host } = this.#view;
    const { student: key, problem, at, pair } = address();
    const student = (key && host.find(key)) || null;
    // A pair lies over the student that it was opened from, so it comes second.
    const shown = host.showStudent(student, { problem, at });
    if (pair && shown instanceof Promise) await shown;
    const hasPair = showPair(this.#similar());
    const notice = one('#not-found');
    fill(
      notice,
      key && !student && `This link is to the student “${key}”, who is not in these results. `,
      pair && !hasPair && 'This link is to a pair of works that is not shown here.',
    );
    notice.hidden = !notice.hasChildNodes();
    if (!notice.hidden) notice.scrollIntoView({ block: 'center' });
    await shown;
  }

  #setUpControls() {
    const search = oneOf(HTMLInputElement, '#search');
    const menu = oneOf(HTMLSelectElement, '#filter');
    search.oninput = () => goInPlace({ search: search.value, page: '' });
    menu.onchange = () => go({ filter: menu.value, page: '' });
    menu.onblur = () => drawFilterMenu(this.#view);
    one('#clear').onclick = () => go({ filter: '', search: '', page: '' });
    one('#to-students').onclick = () => {
      one('#students').focus({ preventScroll: true });
      one('#students').scrollIntoView();
    };
    document.addEventListener('keydown', (event) => {
      if (event.key !== '/' || !isCommand(event) || all('dialog[open]').length > 0) return;
      event.preventDefault();
      search.focus();
    });
  }

  /** Paper has nothing to click, so it gets every row, and all that is folded is opened. */
  #setUpPrinting() {
    /** @type {HTMLElement[]} */
    let folded = [];
    window.addEventListener('beforeprint', () => {
      if (all('dialog[open]').length === 0) drawTable(this.#view, { isForPaper: true });
      folded = all('details:not([open], .screen)');
      folded.forEach((details) => details.toggleAttribute('open', true));
    });
    window.addEventListener('afterprint', () => {
      drawTable(this.#view);
      folded.forEach((details) => details.removeAttribute('open'));
    });
  }
}

/**
 * Draws the class. The host is first asked to show a student once this has returned.
 * @param {ClassData} data
 * @param {Host} host
 */
export function startClassPage(data, host) {
  const page = new ClassPage(data, host);
  page.redraw();
  queueMicrotask(() => goInPlace({}));
  return page;
}
