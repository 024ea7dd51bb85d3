// Searching, counting and hashing of text.

/**
 * Without case and accents, for searching.
 * @param {string} text
 */
export function fold(text) {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/**
 * Whether a text, which is folded already, has each word of a query.
 * @param {string} text
 * @param {string} query
 */
export function hasEveryWord(text, query) {
  return fold(query).split(/\s+/).every((word) => text.includes(word));
}

/**
 * "1 pair", or "2 pairs".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * A number that is the same for the same text, and tells nothing of its place in the alphabet.
 * @param {string} text
 */
export function hash(text) {
  let sum = 0x811c9dc5;
  for (const char of text) sum = Math.imul(sum ^ (char.codePointAt(0) ?? 0), 0x01000193);
  sum = Math.imul(sum ^ (sum >>> 16), 0x45d9f3b);
  return (sum ^ (sum >>> 16)) >>> 0;
}
