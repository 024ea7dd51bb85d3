// The panel over the class: one student's files on the left, and their marks and results beside them.

import { drawConcerns } from 'report/concerns.js';
import { el, fill, onDismissal, refill } from 'report/dom.js';
import { drawResults } from 'report/results.js';
import { drawNotes, drawSum } from 'report/sum.js';
import { fileLinks, filesPart } from 'review/files.js';
import { markBox } from 'review/mark_box.js';
import { closePanel, marksToGive, neighbour, stepStudent, turnTo } from 'review/moving.js';
import { naming, veilOf, veiled } from 'review/names.js';
import { holdsPart, overridesPart } from 'review/overrides.js';
import { button, keyedIn, leaveField, show } from 'review/parts.js';
import { namesSwitch } from 'review/preferences.js';
import { progressPart } from 'review/progress.js';
import { state } from 'review/state.js';

/** @import { Open, Part } from 'review/types.js' */

/**
 * A part that is only read. Each of its children is drawn again when it would look different from
 * how it was drawn, so one that the marker has unfolded stays so.
 * @param {Open} open
 * @param {() => unknown} source What it is drawn from.
 * @param {() => HTMLElement} draw
 * @returns {Part}
 */
function readOnly(open, source, draw) {
  const node = el('div');
  /** @type {Node[]} */
  let asDrawn = [];
  /** @type {unknown} */
  let drawnFrom;

  function update() {
    if (drawnFrom === source()) return;
    drawnFrom = source();
    const drawn = veiled(draw(), open.detail.names);
    const [before, fresh] = [[...node.childNodes], [...drawn.childNodes]];
    const children = fresh.map((child, k) => (asDrawn[k]?.isEqualNode(child) ? before[k] : child));
    asDrawn = fresh.map((child) => child.cloneNode(true));
    node.className = drawn.className;
    refill(node, children);
  }

  return { node, update };
}

/**
 * @param {Open} open
 * @param {number} at The problem's place.
 * @returns {Part}
 */
function marksPart(open, at) {
  const boxes = el('div.marks');
  const ofTeam = el('p.soft', 'Marks and comments here are for the whole team.');
  const updateBoxes = keyedIn(boxes, (name) => markBox(open, at, name));

  function update() {
    const { sheet } = open.detail.problems[at];
    ofTeam.hidden = sheet.student === open.student.id;
    updateBoxes(sheet.checks.map(({ name }) => name));
  }

  return { node: el('div.marks', boxes, ofTeam), update };
}

/**
 * The two columns for one problem. They scroll apart, so that a flag never moves a mark.
 * @param {Open} open
 * @param {number} at
 * @returns {Part}
 */
function deskPart(open, at) {
  const { student } = open;
  const detail = () => open.detail;
  const results = () =>
    drawResults(state.page.data.problems[at], student.cases[at], open.detail.problems[at]);
  const reading = [
    readOnly(open, detail, () => drawConcerns(open.detail, state.page.data, student, naming)),
    holdsPart(open),
    fileLinks(open, at),
    filesPart(open, at),
  ];
  const marking = [
    marksPart(open, at),
    overridesPart(open),
    readOnly(open, detail, () => drawSum(open.detail)),
    readOnly(open, detail, () => drawNotes(open.detail)),
    readOnly(open, detail, results),
  ];
  const columns = [reading, marking].map((parts) =>
    el('div.half', { tabIndex: -1 }, parts.map(({ node }) => node)),
  );
  const update = () => [...reading, ...marking].forEach((part) => part.update());
  return { node: el('div.desk', columns), update };
}

/**
 * @param {string} place
 * @returns {Part}
 */
function problemTab(place) {
  const at = Number(place);
  const node = el('button.tab', { role: 'tab', onclick: () => turnTo(at) });

  function update() {
    if (!state.open) return;
    const { student, detail } = state.open;
    const waits = marksToGive(student, detail).some((mark) => mark.at === at);
    node.ariaSelected = `${at === state.problem}`;
    const score = el('span.soft', waits ? 'to mark' : detail.problems[at].score);
    show(node, el('strong', state.page.data.problems[at].name), score);
  }

  return { node, update };
}

/**
 * @param {HTMLElement} keys The list of keys.
 * @returns {Part}
 */
function barPart(keys) {
  const [name, secondName] = [el('h1'), el('span.soft')];
  const total = el('span.score', { id: 'total' });
  const previous = button('Previous', () => stepStudent(-1), 'p');
  const next = Object.assign(button('Next', () => stepStudent(1), 'n'), { id: 'next-student' });
  const tabs = el('div.tabs', { role: 'tablist' });
  const updateTabs = keyedIn(tabs, problemTab);
  const parts = [progressPart(), namesSwitch()];
  const help = button('Keys', () => keys.togglePopover(), '?');

  function update() {
    if (!state.open) return;
    const { student, detail } = state.open;
    const program = veilOf(detail.names)(detail.problems[state.problem].program);
    show(name, naming.label(student));
    show(secondName, [naming.secondLabel(student), program].filter(Boolean).join(' · '));
    show(total, detail.score);
    previous.ariaDisabled = `${!neighbour(-1)}`;
    next.ariaDisabled = `${!neighbour(1)}`;
    updateTabs(detail.problems.length > 1 ? detail.problems.map((_, at) => `${at}`) : []);
    parts.forEach((part) => part.update());
  }

  const node = el(
    'header',
    { id: 'bar' },
    el('div.who', name, secondName),
    total,
    el('div.controls.screen', previous, next, button('Close', closePanel, 'Esc')),
    tabs,
    el('div.controls.wide.screen.tools', parts.map((part) => part.node), help, keys),
  );
  return { node, update };
}

/**
 * The status line lies in the panel while that is open, since all else is then out of reach.
 * @param {Part} status
 * @param {HTMLElement} keys
 * @returns {Part}
 */
export function panelPart(status, keys) {
  const bar = barPart(keys);
  const holder = el('div', { id: 'student' });
  const dialog = el('dialog', { id: 'panel', ariaLabel: 'One student' }, bar.node, holder);
  /** @type {{ for: unknown[], desk: Part } | null} */
  let drawn = null;

  /** @param {Open} open */
  function showDesk(open) {
    const wanted = [open, state.problem, state.preferences.hidesNames];
    if (drawn?.for.every((one, k) => one === wanted[k])) return drawn.desk.update();
    const focus = document.activeElement;
    const keepsFocus = dialog.open && [bar.node, status.node].some((it) => it.contains(focus));
    drawn = { for: wanted, desk: deskPart(open, state.problem) };
    fill(holder, drawn.desk.node);
    drawn.desk.update();
    if (!dialog.open) {
      dialog.append(status.node);
      dialog.showModal();
    }
    return keepsFocus || leaveField();
  }

  function update() {
    bar.update();
    if (state.open) {
      showDesk(state.open);
    } else if (drawn) {
      drawn = null;
      dialog.close();
      fill(holder);
      document.body.append(status.node);
    }
  }

  onDismissal(dialog, () => state.open && closePanel());
  dialog.addEventListener('click', ({ detail: clicks }) => clicks > 0 && leaveControl());
  return { node: dialog, update };
}

/** After a click on a button or a tick box, Space and Enter must not press it again. */
function leaveControl() {
  const focus = document.activeElement;
  const isControl = focus?.matches('button, summary, [type=checkbox]') && !focus.closest('.question');
  if (state.open && isControl) leaveField();
}
