// The shapes of what `judge review` sends, and of what the page keeps.

/** @import * as Report from 'report/types.js' */
/** @import { FileEntry, FileView } from 'review/file_view.js' */

/**
 * The least that a marker can change. `course/markings/field.rs` says what each kind holds.
 * @typedef {object} Field
 * @property {string} [student] Absent for the fields of an item itself.
 * @property {'points' | 'applied' | 'comment' | 'work' | 'file-comment' | 'item-label'
 *   | 'item-points' | 'item-place' | 'item-removed'} kind
 * @property {string} [check]
 * @property {string} [id]
 */

/** @typedef {null | boolean | number | string | Work | FileComment} Value */
/** @typedef {{ source: string | null, replaces: string | null }} Work */
/** @typedef {number | 'full'} Start What a mark's items are added to. */
/** @typedef {[first: number, last: number]} Lines */

/**
 * @typedef {object} FileComment
 * @property {string} file
 * @property {Lines} lines
 * @property {FileView['unit']} [unit]
 * @property {string} text
 * @property {string} [source]
 * @property {string[]} [quote]
 */

/**
 * A field has one value or, where two people changed it at once, one for each of them.
 * @typedef {{ field: Field, values: Value[] }} Slot
 */

/**
 * It takes out the values `from`, and puts in the values `to`.
 * @typedef {{ field: Field, from: Value[], to: Value[] }} Change
 */

/** @typedef {{ file: string, from: string, to: string }} Edit A file of overrides, whole. */

/**
 * What one key or click did, and one press of Undo takes back.
 * @typedef {object} Step
 * @property {string} words Such as "full marks in design".
 * @property {string} student The id of who was open.
 * @property {string} problem
 * @property {Change[]} changes
 * @property {{ owner: string, edits: Edit[] }} [override] In place of changes.
 */

/**
 * A step on its way to the disk.
 * @typedef {Step & { wasSent?: boolean, refusal?: string }} Unsaved
 */

/**
 * Text in a field that is saved only when its form is.
 * @typedef {object} Draft
 * @property {string} text
 * @property {string} words Such as "the points of design".
 * @property {string} student
 * @property {string} problem
 * @property {Value[]} [seen] What its field held when the typing began.
 */

/** @typedef {{ id: string, label: string, points: number }} Item */

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {number} worth
 * @property {Item[]} items
 * @property {Start} usualStart
 * @property {Work} work What a mark that is given now is for.
 * @property {boolean} isStale The mark on the disk is for other work.
 * @property {{ points: number, comment: string } | null} otherwise
 *   What counts until it is marked here: a CSV file's mark, or a partner's.
 */

/**
 * What can be marked of one student's work on one problem.
 * @typedef {object} Sheet
 * @property {string} problem
 * @property {string} student Whom the marks are kept under: for a team, whoever handed in.
 * @property {Check[]} checks
 * @property {Slot[]} slots Those of the student and those of the items.
 * @property {FileComment[]} partnerComments
 * @property {Record<string, Lines | undefined>} followed By comment, where its lines are now.
 * @property {string[]} earlier Comments on anyone's work, the most used first.
 */

/** @typedef {FileEntry & { fingerprint: string }} File */

/**
 * @typedef {object} Marked
 * @property {Sheet} sheet
 * @property {File[]} files
 * @property {FileView[]} views Those of the graded sources, if they were asked for.
 * @property {string} uploader
 * @property {{ code: string, score: number, max: number } | null} hold
 */

/** @typedef {Report.ProblemDetail & Marked} Problem */

/**
 * @typedef {Omit<Report.Detail, 'problems'> & {
 *   problems: Problem[],
 *   row: Report.Row,
 *   names: string[],
 *   overrides: { owner: string, id: string, words: string }[],
 * }} Detail
 */

/**
 * The student in the panel. `detail` is replaced as the disk changes.
 * @typedef {{ student: Report.Student, detail: Detail, views: FileView[][] }} Open
 */

/** @typedef {{ share: [part: number, of: number] | null, hidesNames: boolean }} Preferences */

/**
 * A piece of the page. Its node is made once, and `update` brings it into line with the state.
 * @typedef {{ node: HTMLElement, update: () => void }} Part
 */

export {};
