// Tells the start of an English word from a quick run of shortcuts. `typed` is such a run.

/** Its end, if that could start a word, as "fi", "2nd" or "12 " could. */
const START_OF_A_WORD = /(?<![a-z])(\d+(n|th?)?|[a-z]{1,4})( [a-z]{0,4})?$/;
/** The starts of words that end in a key that opens a field. */
const OPENS_A_FIELD = /(?<![a-z])([a-z]{1,3}[eo]|f?un[cmg]|[hn]um|[og])$/;
/** In the menu of overrides, these choose one. */
const CHOOSES = /(?<![a-z])o[aegs]$/;
/** The first letter of these opens a comment, into which the rest is then typed. */
const WORDS_THAT_OPEN_A_COMMENT = new Set(
  `can cannot case cases change check class clean clear close code comment comments complete
  consider correct could magic main make many maybe messy method missing more most mostly move much
  must`.split(/\s+/),
);

/**
 * The keys that were the start of a word, given that `key` is no shortcut.
 * @param {string} typed
 * @param {string} key
 */
export function startOfWord(typed, key) {
  // A capital starts a word of its own.
  return key === key.toLowerCase() ? (START_OF_A_WORD.exec(typed)?.[0] ?? '') : '';
}

/**
 * Whether `key`, which is typed into a field that the run has just opened, goes on with a word.
 * @param {string} typed
 * @param {string} key
 */
export function goesOnWithWord(typed, key) {
  return /^[a-z ]$/.test(key) && OPENS_A_FIELD.test(typed) && !CHOOSES.test(typed + key);
}

/**
 * Whether the key that opened a comment was the first letter of the word that it now holds.
 * @param {string} key
 * @param {string} text
 */
export const isCutWord = (key, text) => WORDS_THAT_OPEN_A_COMMENT.has(key + text);
