// Everything that was handed in for one problem, with the comments on it.

import { all, el, fill } from 'report/dom.js';
import { commentBox, commentHere, commentsOn } from 'review/comments.js';
import { ask } from 'review/connection.js';
import { chosenIn, offerPlaces, pointAt } from 'review/cursor.js';
import { drawFileView } from 'review/file_view.js';
import { naming, veilFile, veilOf } from 'review/names.js';
import { keyed, keyedIn, link, show } from 'review/parts.js';
import { changed, state } from 'review/state.js';

/** @import { FileView } from 'review/file_view.js' */
/** @import { File, Lines, Open, Part, Problem } from 'review/types.js' */

/** @param {number} bytes */
function sizeInWords(bytes) {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** @param {File} file */
const mayShowAName = (file) => naming.hidesNames() && ['pdf', 'picture'].includes(file.kind);

/**
 * Graded sources are open, and where there are none, the first few other files.
 * @param {Problem} problem
 * @param {File} file
 */
function isOpenAtFirst({ files }, file) {
  const isTheWork = !files.some(({ isGraded }) => isGraded) && files.indexOf(file) < 3;
  return file.isGraded || (isTheWork && !mayShowAName(file));
}

/**
 * A click on a place's number starts a comment, and a drag over several numbers one on them all.
 * @param {HTMLElement} node
 */
function setUpGutter(node) {
  node.addEventListener('mousedown', (event) => {
    if (event.button !== 0 || !pointAt(event.target, event.shiftKey)) return;
    if (!(event.target instanceof Element && event.target.matches('.number'))) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
    node.onmousemove = ({ target }) => pointAt(target, true);
    const finish = () => {
      node.onmousemove = null;
      commentHere(event.shiftKey);
    };
    document.addEventListener('mouseup', finish, { once: true });
  });
}

/**
 * Gives a class to just these nodes, touching no others than had it before.
 * @param {string} name
 */
function classKeeper(name) {
  /** @type {HTMLElement[]} */
  let before = [];
  return (/** @type {HTMLElement[]} */ nodes) => {
    const kept = new Set(nodes);
    before.forEach((node) => node.classList.toggle(name, kept.has(node)));
    nodes.forEach((node) => node.classList.toggle(name, true));
    before = nodes;
  };
}

/**
 * It is drawn when it is first unfolded.
 * @param {Open} open
 * @param {number} at The problem's place.
 * @param {File} file
 * @returns {Part}
 */
function filePart(open, at, file) {
  const problem = () => open.detail.problems[at];
  const own = () => commentsOn(problem()).filter((it) => it.lines && it.comment.file === file.path);
  const remarks = [
    !file.isGraded && problem().files.some(({ isGraded }) => isGraded) && 'not graded',
    sizeInWords(file.size),
    mayShowAName(file) && 'it may show a name',
  ];
  const summary = el(
    'summary',
    veilOf(open.detail.names)(file.path),
    el('span.soft', ` · ${remarks.filter(Boolean).join(' · ')}`),
  );
  const body = el('div');
  const node = el('details.file', { data: { path: file.path } }, summary, body);
  /** @type {HTMLElement[]} */
  let places = [];
  let isLoading = false;

  /** @param {Lines | null | undefined} lines */
  function placesOf(lines) {
    const [from, to] = lines ?? [0, 0];
    return places.filter(({ dataset }) => Number(dataset.last) >= from && Number(dataset.first) <= to);
  }

  const updateComments = keyed(
    (key) => commentBox(open, at, key),
    (box, key) => {
      const lines = own().find((it) => it.key === key)?.lines;
      /** @type {Element} */
      let before = placesOf(lines).at(-1) ?? places[places.length - 1];
      while (before.nextElementSibling?.matches('.comment')) before = before.nextElementSibling;
      before.after(box);
    },
  );
  const [markChosen, markCommented] = [classKeeper('chosen'), classKeeper('commented')];

  /** @param {FileView} view */
  function draw(view) {
    const drawn = drawFileView(view);
    veilFile(drawn, open.detail.names, view.kind === 'code' || view.kind === 'notebook');
    places = all(':scope > .line', drawn);
    fill(body, drawn);
    offerPlaces(node, file, view, places);
  }

  async function load() {
    if (!node.open || places.length > 0 || isLoading) return;
    isLoading = true;
    fill(body, el('p.soft', 'Loading…'));
    const query = { student: open.student.id, problem: problem().sheet.problem, path: file.path };
    try {
      draw(await ask(`file?${new URLSearchParams(query)}`));
    } catch (error) {
      const why = /** @type {Error} */ (error).message.replaceAll('`', '');
      fill(body, el('p.notice.fail', `${why} `, link('Try again', load)));
    }
    isLoading = false;
    changed();
  }

  function update() {
    if (places.length === 0) return;
    const comments = own();
    markChosen(places.slice(...chosenIn(file.path)));
    markCommented(comments.flatMap(({ lines }) => placesOf(lines)));
    updateComments(comments.map(({ key }) => key));
  }

  const view = open.views[at]?.find((it) => it.path === file.path && it.content === file.content);
  if (view && !view.isPending) draw(view);
  node.open = isOpenAtFirst(problem(), file) || own().length > 0;
  node.ontoggle = load;
  setUpGutter(node);
  return { node, update };
}

/**
 * A row of links to the files, for when they do not all fit in view.
 * @param {Open} open
 * @param {number} at
 * @returns {Part}
 */
export function fileLinks(open, at) {
  const node = el('nav.file-links.screen', { ariaLabel: 'Files' });
  node.onclick = ({ target }) => {
    const path = target instanceof HTMLElement && target.dataset.path;
    const file = all('.file').find(({ dataset }) => dataset.path === path);
    file?.toggleAttribute('open', true);
    file?.scrollIntoView();
  };

  function update() {
    const { files } = open.detail.problems[at];
    const veil = veilOf(open.detail.names);
    node.hidden = files.length < 2;
    show(node, files.map(({ path }) => el('button.link', { data: { path } }, veil(path))));
  }

  return { node, update };
}

/**
 * @param {Open} open
 * @param {number} at The problem's place.
 * @returns {Part}
 */
export function filesPart(open, at) {
  const problem = () => open.detail.problems[at];
  const keyOf = (/** @type {File} */ file) => `${file.fingerprint} ${file.content} ${file.path}`;
  const fileOf = (/** @type {string} */ key) => problem().files.filter((it) => keyOf(it) === key)[0];
  const [apart, files] = [el('div.apart'), el('div.files')];
  const nothing = el('p.soft', 'Nothing was handed in for this problem.');
  const updateApart = keyedIn(apart, (key) => commentBox(open, at, key));
  const updateFiles = keyedIn(files, (key) => filePart(open, at, fileOf(key)));

  function update() {
    if (state.cursor && !problem().files.some(({ path }) => path === state.cursor?.file)) {
      state.cursor = null;
    }
    nothing.hidden = problem().files.length > 0;
    updateApart(commentsOn(problem()).filter(({ lines }) => !lines).map(({ key }) => key));
    updateFiles(problem().files.map(keyOf));
  }

  return { node: el('div.handed-in', apart, files, nothing), update };
}
