// Keeps whatever is under the pointer in its place while the page changes around it.

/** @type {{ x: number, y: number } | null} */
let pointer = null;

/** Starts to follow the pointer. */
export function watchPointer() {
  for (const kind of /** @type {const} */ (['pointermove', 'pointerdown'])) {
    document.addEventListener(kind, ({ clientX: x, clientY: y }) => (pointer = { x, y }), true);
  }
  document.documentElement.addEventListener('pointerleave', () => (pointer = null));
}

/** What is under the pointer, and then all that it lies in, as far as the column. */
function underPointer() {
  const chain = [];
  let node = pointer && document.elementFromPoint(pointer.x, pointer.y);
  for (; node?.parentElement?.closest('.half'); node = node.parentElement) {
    chain.push({ node, top: node.getBoundingClientRect().top });
  }
  return chain;
}

/**
 * Scrolls a column. Where there is nothing more to scroll, it makes room, for as long as this
 * student is open.
 * @param {HTMLElement} column
 * @param {number} distance
 */
function shift(column, distance) {
  const isOwnScroller = getComputedStyle(column).overflowY === 'auto';
  const scroller = (!isOwnScroller && column.parentElement) || column;
  const wanted = scroller.scrollTop + distance;
  const most = scroller.scrollHeight - scroller.clientHeight;
  const { paddingTop, paddingBottom } = getComputedStyle(column);
  if (wanted < 0) {
    column.style.paddingTop = `${Number.parseFloat(paddingTop) - wanted}px`;
  } else if (wanted > most) {
    column.style.paddingBottom = `${Number.parseFloat(paddingBottom) + wanted + innerHeight}px`;
  }
  scroller.scrollTop = Math.max(0, wanted);
}

/**
 * Runs `change`, and scrolls by however far it has moved what was under the pointer.
 * @param {() => void} change
 */
export function steadily(change) {
  const chain = underPointer();
  change();
  const anchor = chain.find(({ node }) => node.checkVisibility());
  const column = anchor?.node.closest('.half');
  if (!anchor || !(column instanceof HTMLElement)) return;
  const distance = anchor.node.getBoundingClientRect().top - anchor.top;
  if (Math.abs(distance) >= 1) shift(column, distance);
}
