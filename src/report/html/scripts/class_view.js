// What the summary, the charts and the table share: the class's data, indexed, and its filters.

import { address, go } from 'report/address.js';
import { el, one, refill } from 'report/dom.js';
import { fold, hasEveryWord } from 'report/text.js';

/** @import { Child } from 'report/dom.js' */
/** @import { Attention, ClassData, Host, Place, Student } from 'report/types.js' */

/**
 * One part of one problem.
 * @typedef {object} Column
 * @property {string} key
 * @property {import('report/types.js').ProblemRubric} problem
 * @property {import('report/types.js').PartRubric} part
 * @property {number} at The problem's place.
 * @property {number} index The part's place in the problem.
 * @property {number} firstCase Its first case's place in the problem.
 */

/**
 * @typedef {object} Filter
 * @property {string} name
 * @property {(student: Student) => boolean} accepts
 * @property {(student: Student) => Place} [placeOf] Where to open those that it accepts.
 */

/**
 * The score that a student has or, while it waits for a person, has so far.
 * @param {Student} student
 */
export const scoreOf = (student) => student.score ?? student.soFar;

/**
 * Whether a student counts towards the mean.
 * @param {Student} student
 */
export const isScored = (student) => student.status === 'graded' || student.soFar !== null;

/**
 * Whether any of a student's checks is still to be marked.
 * @param {Student} student
 */
export function isUnmarked(student) {
  return student.status !== 'excused' && student.parts.some((letters) => letters.includes('U'));
}

/**
 * How a student did on a part. It is empty if the problem has no result.
 * @param {Student} student
 * @param {Column} column
 */
export const letterOf = (student, { at, index }) => student.parts[at].charAt(index);

/**
 * @param {ClassData['problems']} problems
 * @returns {Column[]}
 */
function columnsOf(problems) {
  return problems.flatMap((problem, at) => {
    let end = 0;
    return problem.parts.map((part, index) => {
      const firstCase = end;
      end += part.cases?.length ?? 0;
      return { key: `${problem.name}/${part.name}`, problem, part, at, index, firstCase };
    });
  });
}

/** The state of the class's part of the page. */
export class ClassView {
  /** @type {Map<string, Student>} */
  byId = new Map();
  /** @type {Student[]} In the data's order. */
  students = [];
  /** @type {Student[]} In the table's order. */
  sorted = [];
  /** @type {Column[]} */
  columns = [];
  /** @type {Map<string, Filter>} */
  filters = new Map();
  /** @type {Map<string, Attention[]>} */
  #attention = new Map();
  /** @type {Map<string, string[]>} */
  #causes = new Map();

  /**
   * @param {ClassData} data
   * @param {Host} host
   */
  constructor(data, host) {
    this.host = host;
    this.data = data;
    this.setData(data);
  }

  /**
   * A student stays the same object, since a panel may hold it.
   * @param {ClassData} data
   */
  setData(data) {
    this.students = data.students.map((row, index) =>
      Object.assign(this.byId.get(row.id) ?? row, row, { index }),
    );
    this.data = Object.assign(data, { students: this.students });
    this.byId = new Map(this.students.map((student) => [student.id, student]));
    this.columns = columnsOf(data.problems);
    this.#attention = new Map(this.students.map(({ id }) => [id, []]));
    this.#causes = new Map(this.students.map(({ id }) => [id, []]));
    for (const item of data.attention) {
      item.students.forEach((id) => this.#attention.get(id)?.push(item));
    }
    for (const { problem, cause, students } of data.causes) {
      students.forEach((id) => this.#causes.get(id)?.push(`${problem}: ${cause}`));
    }
  }

  /**
   * A student's flags and holds. To wait for marks is neither.
   * @param {Student} student
   */
  flagsOf(student) {
    const items = this.#attention.get(student.id) ?? [];
    return items.filter(({ kind }) => kind !== 'ungraded' || scoreOf(student) === null);
  }

  /** The filter that the address names. */
  get filter() {
    return this.filters.get(address().filter ?? '') ?? { name: '', accepts: () => true };
  }

  /**
   * Offers a filter of the table, and returns a function that selects it.
   * @param {string} key
   * @param {Filter} filter
   */
  addFilter(key, filter) {
    this.filters.set(key, filter);
    return () => {
      go({ filter: key, search: '', page: '' });
      one('#filter').focus();
      one('#students').scrollIntoView();
    };
  }

  /**
   * A test of whether a student is in the table, by the share, the filter and the search.
   * @returns {(student: Student) => boolean}
   */
  tableTest() {
    const { search } = address();
    const { accepts } = this.filter;
    return (student) =>
      this.host.isInShare(student) &&
      accepts(student) &&
      (!search || hasEveryWord(this.#searchText(student), search));
  }

  /** @param {Student} student */
  #searchText(student) {
    const labels = [this.host.label(student), this.host.secondLabel(student), student.status];
    const items = this.#attention.get(student.id) ?? [];
    const flags = items.map(({ title, kind, message }) => `${title} ${kind} ${message}`);
    const causes = this.#causes.get(student.id) ?? [];
    return fold([...labels, ...student.reasons, ...causes, ...flags].join(' '));
  }

  /**
   * The changes to the address that open a student.
   * @param {Student} student
   * @param {Place} [place]
   */
  changesToOpen(student, place) {
    return { student: this.host.keyOf(student), problem: '', at: '', ...place };
  }

  /**
   * Shows new content in a node, once the host has veiled it. What has not changed is left alone.
   * @param {HTMLElement} node
   * @param {...Child} children
   */
  show(node, ...children) {
    const drawn = el('div', children);
    this.host.veil(drawn);
    refill(node, [...drawn.childNodes]);
  }
}
