// All that a page shows follows from its address, so Reload, Back and a copied link work. Its keys
// are filter, search, sort and page for the table; student, problem and at for the panel; and pair.

/** @typedef {Record<string, string | number | undefined>} Changes An empty value takes its key out. */

/** @type {() => unknown} */
let listener = () => null;

/**
 * The keys of the address, with their values.
 * @returns {Record<string, string | undefined>}
 */
export function address() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * The address as it would be after some changes, for a link.
 * @param {Changes} changes
 */
export function addressWith(changes) {
  const kept = Object.entries({ ...address(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(kept.map(([key, value]) => [key, `${value}`]))}`;
}

/**
 * Sets the one function that shows what the address says.
 * @param {() => unknown} show
 */
export function onAddress(show) {
  listener = show;
  window.onpopstate = show;
}

/**
 * Changes the address, and shows it.
 * @param {Changes} changes
 */
export function go(changes) {
  const next = addressWith(changes);
  if (next !== addressWith({})) history.pushState(null, '', next);
  return listener();
}

/**
 * Like `go`, for a step too small to go back to.
 * @param {Changes} changes
 */
export function goInPlace(changes) {
  history.replaceState(null, '', addressWith(changes));
  return listener();
}
