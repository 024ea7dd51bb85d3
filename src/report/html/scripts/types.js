// The shapes of the data that the Rust files beside this folder write, and of the class's host.

/**
 * The class, from `class_data`.
 * @typedef {object} ClassData
 * @property {number} max
 * @property {number | null} mean
 * @property {ProblemRubric[]} problems
 * @property {Row[]} students
 * @property {Attention[]} attention
 * @property {SharedCause[]} causes
 * @property {{ sentence: string, setting: string, students: string[] }[]} offers
 * @property {string[]} controls
 * @property {string[]} upload
 * @property {Similarity[]} similar
 */

/** @typedef {{ name: string, parts: PartRubric[] }} ProblemRubric */
/** @typedef {{ name: string, isMarked: boolean, cases: CaseRubric[] | null }} PartRubric */
/** @typedef {[name: string, input: string, golden: string]} CaseRubric */

/**
 * A student's line in the table, from `row_data`. The last four have an item for each problem.
 * @typedef {object} Row
 * @property {string} id
 * @property {string | null} name
 * @property {'graded' | 'missing' | 'excused' | 'ungraded'} status
 * @property {number | null} score
 * @property {number | null} soFar In place of `score`, while it only waits for a person.
 * @property {boolean} isHeld
 * @property {boolean} hasLost
 * @property {string} uploader
 * @property {string[]} reasons
 * @property {string[]} cases A letter for each case.
 * @property {string[]} parts A letter for each part.
 * @property {number[][]} points Those of each part.
 * @property {boolean[]} missing
 */

/**
 * A row with its place in `ClassData.students`. It stays one object while the page is open.
 * @typedef {Row & { index: number }} Student
 */

/**
 * A flag or a hold.
 * @typedef {object} Concern
 * @property {string} kind Such as `held` or `hard-coded`.
 * @property {string} title The kind, in words.
 * @property {string} message
 * @property {string} remedy
 * @property {string | null} problem
 * @property {string | null} at The case or the part that it is about.
 * @property {string | null} [override] What to put into `overrides.toml`.
 */

/**
 * A concern with all who share it. One that comes of comparing students is in no student's
 * `Detail`, and has `finding`, which is its message as a sentence.
 * @typedef {Concern & { students: string[], finding: string | null }} Attention
 */

/**
 * @typedef {object} SharedCause
 * @property {string} problem
 * @property {string} cause
 * @property {string[]} students
 * @property {string[]} places For each of them, the first case or check that it is the cause of.
 * @property {[place: string, message: string]} example
 */

/**
 * One student's result, from `student_data`.
 * @typedef {object} Detail
 * @property {string} score
 * @property {Concern[]} concerns
 * @property {{ words: string, points: string }[]} sum The last is the total. It may be empty.
 * @property {string[]} notes What neither the concerns nor the sum say.
 * @property {ProblemDetail[]} problems
 * @property {boolean} cut Something was left out for its size.
 */

/**
 * @typedef {object} ProblemDetail
 * @property {string} score
 * @property {string} program
 * @property {string[]} notes
 * @property {string} compiler
 * @property {string} warnings
 * @property {LineComment[]} comments
 * @property {[badge: string, name: string, score: string, summary: string][]} parts
 * @property {Source[]} sources
 * @property {[cpuMs: number, memoryKib: number, message: string][]} runs
 * @property {[index: number, failure: Failure][]} failures
 */

/**
 * @typedef {object} Failure
 * @property {string} message
 * @property {string} explanation
 * @property {string} output
 * @property {string} stderr
 * @property {DiffLine[]} diff
 * @property {[heading: string, text: string][]} excerpts
 */

/** @typedef {{ side: string, number: number, pieces: [string, string, string] }} DiffLine */

/**
 * @typedef {object} Source
 * @property {string} path
 * @property {string} text
 * @property {[shade: string, text: string][] | null} [pieces] Only where it is highlighted.
 * @property {import('report/notebook.js').Notebook} [notebook] Shown in place of the text.
 */

/**
 * @typedef {object} LineComment
 * @property {string} file
 * @property {[first: number, last: number]} lines
 * @property {string} place Such as "line 3" or "page 2".
 * @property {string} text
 * @property {boolean} isStale
 */

/**
 * The comparison of one problem's works. All else names a work by its place in `works`.
 * @typedef {object} Similarity
 * @property {string} problem
 * @property {Work[]} works
 * @property {number} threshold
 * @property {number} flagged
 * @property {ShownPair[]} shown
 * @property {number[][]} clusters
 */

/**
 * @typedef {object} Work
 * @property {string} id
 * @property {string | null} name
 * @property {boolean} isPast
 * @property {number} closest
 * @property {Source[]} sources
 */

/**
 * @typedef {object} ShownPair
 * @property {{ a: number, b: number, score: number, flagged: boolean }} pair
 * @property {{ file: number, first: number, last: number }[][]} matches Each has two sides.
 * @property {string[]} oddities
 * @property {{ case: string, start: string }[]} wrongAnswers
 */

/**
 * Where to open a student: a problem, and a case or a part of it.
 * @typedef {{ problem?: string, at?: string }} Place
 */

/**
 * What the saved report and the marking page each do in their own way.
 * @typedef {object} Host
 * @property {(student: Student) => string} label
 * @property {(student: Student) => string} secondLabel
 * @property {(student: Student) => string} keyOf What stands for the student in the address.
 * @property {(key: string) => Student | null | undefined} find The reverse of `keyOf`.
 * @property {(student: Student) => boolean} isInShare
 * @property {() => boolean} hidesNames Then no similar work is shown.
 * @property {(node: HTMLElement) => void} veil Gets each piece of the class before it is shown.
 * @property {(student: Student | null, place: Place) => unknown} showStudent
 *   Is called whenever the address changes.
 */

export {};
