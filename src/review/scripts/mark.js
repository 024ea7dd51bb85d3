// One check of one student: what its mark is, and the steps that change it.

import { has, keyOf, slotsOf, toSet, valueOf, valuesOf } from 'review/fields.js';
import { perform } from 'review/steps.js';

/** @import { Student } from 'report/types.js' */
/** @import { Change, Check, Field, Item, Sheet, Start, Value } from 'review/types.js' */

/** It reads the state as it is at each call, and holds none. */
export class Mark {
  /**
   * @param {Student} student
   * @param {Sheet} sheet
   * @param {Check} check
   */
  constructor(student, sheet, check) {
    this.student = student;
    this.sheet = sheet;
    this.check = check;
  }

  /**
   * @param {Field['kind']} kind
   * @param {string} [id]
   * @returns {Field}
   */
  field(kind, id) {
    return { student: this.sheet.student, kind, check: this.check.name, id };
  }

  /** @param {Item} item */
  #startOf(item) {
    return /** @type {Start | null} */ (valueOf(this.sheet.problem, this.field('applied', item.id)));
  }

  /** The items that it has. */
  get items() {
    return this.check.items.filter((item) => this.#startOf(item) !== null);
  }

  /** What it was given here, or else what its items start from. */
  get #ownStarts() {
    const points = /** @type {Start | null} */ (valueOf(this.sheet.problem, this.field('points')));
    if (points !== null) return [points];
    // As in `marking.rs`: items that only deduct never count from 0, even if they once added.
    const amounts = this.check.items.map((item) => item.points);
    const onlyDeduct = Math.max(...amounts) <= 0 && Math.min(...amounts) < 0;
    const starts = this.items.map((item) => this.#startOf(item));
    return [...new Set(starts.map((start) => (start === 0 && onlyDeduct ? 'full' : start)))];
  }

  /** Whether a CSV file's mark or a partner's counts, since it has none of its own. */
  get isBorrowed() {
    return this.#ownStarts.length === 0 && this.check.otherwise !== null;
  }

  /** @returns {Start | null} */
  get #start() {
    return this.#ownStarts[0] ?? this.check.otherwise?.points ?? null;
  }

  /** The points before its items, if it is marked. */
  get pointsBeforeItems() {
    const start = this.#start;
    return start === 'full' ? this.check.worth : start;
  }

  /** Its points, if it is marked. */
  get total() {
    const start = this.pointsBeforeItems;
    if (start === null) return null;
    const sum = this.items.reduce((total, { points }) => total + points, start);
    return Number(Math.min(this.check.worth, Math.max(0, sum)).toFixed(2));
  }

  /** Its fields and its check's items that two people changed in different ways. */
  get clashes() {
    const { problem, student } = this.sheet;
    const shown = ['points', 'applied', 'comment', 'item-label', 'item-points'];
    return [...slotsOf(problem, student), ...slotsOf(problem)].filter(
      ({ field, values }) =>
        field.check === this.check.name && values.length > 1 && shown.includes(field.kind),
    );
  }

  /** Whether its score waits for someone to choose between two versions. */
  get isInDoubt() {
    const ids = this.items.map(({ id }) => id);
    const counts = (/** @type {Field} */ it) => it.student || ids.includes(it.id ?? '');
    return this.hasTwoStarts || this.isOverWorth || this.clashes.some(({ field }) => counts(field));
  }

  /** Whether two markers applied items, and counted them from different points. */
  get hasTwoStarts() {
    return this.#ownStarts.length > 1;
  }

  /** Whether the check is now worth less than it was given. */
  get isOverWorth() {
    return (this.pointsBeforeItems ?? 0) > this.check.worth;
  }

  get isSettled() {
    return this.total !== null && !this.isInDoubt;
  }

  /** Whether it was given for other work than this. */
  get isStale() {
    const works = valuesOf(this.sheet.problem, this.field('work'));
    const isRenewed = works.length === 1 && has(works, this.check.work);
    return this.check.isStale && this.total !== null && !isRenewed;
  }

  /**
   * @param {Field} field
   * @param {Value} value
   * @param {Value[]} [seen]
   */
  #set(field, value, seen) {
    return toSet(this.sheet.problem, field, value, seen);
  }

  /**
   * @param {string} words
   * @param {Change[]} changes
   * @param {object} [spell]
   */
  step(words, changes, spell) {
    const { student, sheet, check } = this;
    const about = { student: student.id, problem: sheet.problem };
    perform({ ...about, words: `${words} in ${check.name}`, changes }, spell);
  }

  /**
   * Like `step`, for a change that says that the marker has looked at this work. A borrowed mark
   * becomes its own, with its comment.
   * @param {string} words
   * @param {Change[]} changes
   * @param {object} [spell]
   */
  give(words, changes, spell) {
    const { otherwise, work } = this.check;
    const implied = this.#set(this.field('work'), work);
    if (otherwise && this.isBorrowed) {
      if (otherwise.points === 0 || !changes.some(({ field }) => field.kind === 'applied')) {
        implied.push(...this.#set(this.field('points'), otherwise.points));
      }
      const comment = valueOf(this.sheet.problem, this.field('comment')) ?? otherwise.comment;
      implied.push(...this.#set(this.field('comment'), comment || null));
    }
    const keys = changes.map(({ field }) => keyOf(field));
    const rest = implied.filter(({ field }) => !keys.includes(keyOf(field)));
    this.step(words, [...rest, ...changes], spell);
  }

  /**
   * @param {Item[]} items
   * @param {Start} start
   */
  #withOnly(items, start) {
    return this.check.items.flatMap((item) => {
      const value = items.includes(item) ? (this.#startOf(item) ?? start) : null;
      return this.#set(this.field('applied', item.id), value);
    });
  }

  /** @param {Item} item */
  toggle(item) {
    const isOn = this.#startOf(item) !== null;
    const start = isOn ? null : (this.#start ?? this.check.usualStart);
    const changes = this.#set(this.field('applied', item.id), start);
    this.give(`“${item.label}” ${isOn ? 'taken off' : 'applied'}`, changes);
  }

  /**
   * @param {number} points
   * @param {Value[]} [seen]
   */
  givePoints(points, seen) {
    this.give(`${points} points`, this.#set(this.field('points'), points, seen));
  }

  /** Every item that adds points, where they count from none and add up; otherwise no item. */
  giveFullMarks() {
    const { items, usualStart, worth } = this.check;
    const gains = items.filter(({ points }) => points > 0);
    const sum = gains.reduce((total, { points }) => total + points, 0);
    const addsUp = usualStart === 0 && Math.abs(sum - worth) < 1e-9;
    const start = addsUp ? 0 : 'full';
    const points = this.#set(this.field('points'), start);
    this.give('full marks', [...points, ...this.#withOnly(addsUp ? gains : [], start)]);
  }

  /** Its comment stays. */
  unmark() {
    const changes = [...this.#set(this.field('points'), null), ...this.#withOnly([], 'full')];
    this.step('the mark taken away', changes);
  }
}

/**
 * The marks of one problem.
 * @param {Student} student
 * @param {Sheet} sheet
 */
export const marksOf = (student, sheet) => sheet.checks.map((it) => new Mark(student, sheet, it));
