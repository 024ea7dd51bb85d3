// Loads a PDF's pages two at a time, as they come into view. Each takes the server a while, and a
// browser has only six connections, one of which has to stay free for saving marks.

const AT_ONCE = 2;

/** @type {WeakMap<Element, string>} */
const addresses = new WeakMap();
/** @type {Set<HTMLImageElement>} */
const inView = new Set();
/** @type {WeakMap<Element, HTMLImageElement>} */
const following = new WeakMap();
/** @type {HTMLImageElement | undefined} */
let latest;
let loading = 0;

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!(target instanceof HTMLImageElement)) continue;
    if (isIntersecting) inView.add(target);
    else inView.delete(target);
    if (!target.isConnected && !addresses.has(target)) watcher.unobserve(target);
  }
  loadMore();
});

/**
 * Gives a page its address once it, or the page before it, can be seen.
 * @param {HTMLImageElement} image
 * @param {string} address
 */
export function loadWhenNear(image, address) {
  if (latest) following.set(latest, image);
  latest = image;
  addresses.set(image, address);
  watcher.observe(image);
}

function loadMore() {
  const ahead = [...inView].map((image) => following.get(image));
  for (const image of [...inView, ...ahead]) {
    const address = image?.isConnected && addresses.get(image);
    if (!image || !address || loading >= AT_ONCE) continue;
    addresses.delete(image);
    loading += 1;
    image.onload = () => finish();
    image.onerror = () => {
      image.alt += ' could not be loaded';
      finish();
    };
    image.src = address;
  }
}

function finish() {
  loading -= 1;
  loadMore();
}
