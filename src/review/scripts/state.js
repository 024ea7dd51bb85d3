// The one state of the marking page. Whoever changes it calls `changed`, and the page follows.
//
// Each part makes its nodes once and then updates them, so that what has the focus stays.

/** @import { ClassPage } from 'report/class_page.js' */
/** @import { Draft, FileComment, Open, Preferences, Slot, Step, Unsaved } from 'review/types.js' */

export const state = {
  /** The class, which is there before anything is drawn. */
  page: /** @type {ClassPage} */ ({}),
  /** @type {Preferences} */
  preferences: { share: null, hidesNames: false },
  /** @type {{ zone: string } | null} The rule for lateness. */
  late: null,

  /** @type {Open | null} */
  open: null,
  /** The place of the problem in view, and the name of its check that the keys act on. */
  problem: 0,
  check: '',
  /** @type {{ file: string, anchor: number, head: number } | null} Places in a file, from 0. */
  cursor: null,
  /** @type {{ id: string, comment: FileComment } | null} One that has a box, but no text yet. */
  newComment: null,

  /** @type {Map<string, Map<string, Slot>>} The disk as last seen: by sheet, then by field. */
  saved: new Map(),
  /** @type {Map<string, string[]>} By problem, the comments that can be used again. */
  earlier: new Map(),
  /** @type {Unsaved[]} In order. What the page shows is `saved` with these laid over it. */
  outbox: [],
  /** @type {Record<string, Draft | undefined>} */
  drafts: {},
  /** @type {Step[]} */
  undo: [],
  /** @type {Step[]} */
  redo: [],

  /** @type {number | null} The server's count of changes, when the page last caught up. */
  revision: null,
  isOnline: true,
  isAheadOfReports: false,
  /** The summary of the class is from before a change. */
  isSummaryStale: false,
  /** How many things the keys are waiting for. */
  loads: 0,
  /** @type {{ verb: string, step: Step } | null} The last thing that was done or undone. */
  said: null,
  /** @type {Map<string, string>} By topic. */
  complaints: new Map(),
};

/** @type {(() => void)[]} */
const listeners = [];
let isTelling = false;
let hasChangedAgain = false;

/**
 * Has a function called after each change of the state.
 * @param {() => void} listener
 */
export function onChange(listener) {
  listeners.push(listener);
}

/** Brings the page into line with the state. */
export function changed() {
  hasChangedAgain = true;
  if (isTelling) return;
  isTelling = true;
  try {
    while (hasChangedAgain) {
      hasChangedAgain = false;
      listeners.forEach((listener) => listener());
    }
  } finally {
    isTelling = false;
  }
}

/**
 * Keys that are pressed meanwhile wait, so that they never act on what was there before.
 * @template Result
 * @param {() => Promise<Result>} load
 */
export async function whileLoading(load) {
  state.loads += 1;
  changed();
  try {
    return await load();
  } finally {
    state.loads -= 1;
    changed();
  }
}

/**
 * Gives what `work` gives or, after a complaint that replaces the last on its topic, nothing.
 * @template Result
 * @param {string} topic
 * @param {() => Promise<Result>} work
 */
export async function attempt(topic, work) {
  try {
    const result = await work();
    state.complaints.delete(topic);
    return result;
  } catch (error) {
    state.complaints.set(topic, error instanceof Error ? error.message : `${error}`);
    return undefined;
  } finally {
    changed();
  }
}
