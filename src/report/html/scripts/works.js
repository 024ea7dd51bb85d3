// How compared works and their pairs are named.

/** @import { ShownPair, Similarity, Work } from 'report/types.js' */

/**
 * "Ada Quill (4021)", or only the id.
 * @param {Work} work
 */
export function nameOfWork(work) {
  return work.name ? `${work.name} (${work.id})` : work.id;
}

/**
 * The two works of a pair.
 * @param {Similarity} found
 * @param {ShownPair} shown
 */
export function worksOf(found, { pair }) {
  return [found.works[pair.a], found.works[pair.b]];
}

/**
 * What stands for a pair in the address.
 * @param {Similarity} found
 * @param {ShownPair} shown
 */
export function keyOfPair(found, shown) {
  return JSON.stringify([found.problem, ...worksOf(found, shown).map(({ id }) => id)]);
}

/**
 * A score to two places. It is never rounded up to the threshold.
 * @param {number} score
 */
export function scoreText(score) {
  return (Math.floor(100 * score + 1e-4) / 100).toFixed(2);
}
