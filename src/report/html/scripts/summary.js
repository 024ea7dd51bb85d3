// The class at a glance: the tiles and the lists above the table.

import { go } from 'report/address.js';
import { isScored, isUnmarked, scoreOf } from 'report/class_view.js';
import { drawKind } from 'report/concerns.js';
import { all, el, one, prose } from 'report/dom.js';
import { hash } from 'report/text.js';

/** @import { ClassView, Filter } from 'report/class_view.js' */
/** @import { Attention, ClassData, SharedCause, Student } from 'report/types.js' */

const PEOPLE_AT_FIRST = 6;

/**
 * Links to a few students, and a filter for all of them.
 * @param {ClassView} view
 * @param {string[]} ids
 * @param {string} name The filter's.
 * @param {Filter['placeOf']} [placeOf]
 */
function drawPeople(view, ids, name, placeOf) {
  const students = new Set(ids.flatMap((id) => view.byId.get(id) ?? []));
  const links = [...students].slice(0, PEOPLE_AT_FIRST).map((student) => {
    const changes = view.changesToOpen(student, placeOf?.(student));
    return el('button.link', view.host.label(student), { data: changes, onclick: () => go(changes) });
  });
  if (students.size > 1) {
    /** @type {Filter} */
    const filter = { name, placeOf, accepts: (student) => students.has(student) };
    const onclick = view.addFilter(`list-${hash(`${name} ${ids[0]}`)}`, filter);
    links.push(el('button.link', `all ${students.size} →`, { onclick }));
  }
  return links.length > 0 && el('div.people', links);
}

/**
 * Shows the first few items of a section, and the rest on request.
 * @param {ClassView} view
 * @param {string} id The section's.
 * @param {HTMLElement[]} items
 * @param {number} first
 */
function showList(view, id, items, first) {
  const section = one(`#${id}`);
  const list = one('.items', section);
  const more = one('.more', section);
  items.slice(first).forEach((item) => item.classList.add('extra'));
  view.show(list, items);
  section.hidden = items.length === 0;
  more.textContent = `Show all ${items.length}`;
  more.hidden = items.length <= first || list.matches('.whole');
  more.onclick = () => {
    list.classList.add('whole');
    all('.extra button', list)[0]?.focus();
    more.hidden = true;
  };
}

/**
 * @param {string} name
 * @param {number | null} value
 * @param {string | false} [rest]
 */
function drawTile(name, value, rest) {
  const figure = el('span.score.big', `${value ?? '–'}`);
  return el('div.card', el('h4', name), el('p', figure, el('span.soft', rest)));
}

/** @param {Student[]} students */
function medianOf(students) {
  const scores = students.filter(isScored).map((student) => scoreOf(student) ?? 0);
  scores.sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  return scores.length > 0 ? Number(median.toFixed(2)) : null;
}

/**
 * The class's counts and averages.
 * @param {ClassView} view
 */
export function drawTiles(view) {
  const { students, data } = view;
  /** @param {(student: Student) => boolean} accepts */
  const count = (accepts) => students.filter(accepts).length;
  const waiting = count(({ soFar }) => soFar !== null);
  const toMark = count((student) => student.soFar !== null && isUnmarked(student));
  const held = count(({ isHeld }) => isHeld);
  const absent = count(({ status }) => status === 'missing');
  const inPart = count(({ status, missing }) => {
    return status !== 'missing' && status !== 'excused' && missing.includes(true);
  });
  const soFar = waiting > 0 ? ' so far' : '';
  view.show(
    one('#tiles'),
    drawTile('Graded', count(({ status }) => status === 'graded'), ` of ${students.length}`),
    toMark > 0 && drawTile('To be marked', toMark),
    held > 0 && drawTile('Held', held),
    drawTile(`Mean${soFar}`, data.mean, ` / ${data.max}`),
    drawTile(`Median${soFar}`, medianOf(students), ` / ${data.max}`),
    drawTile('Ungraded', count(({ status }) => status === 'ungraded') - waiting),
    drawTile('Missing', absent, inPart > 0 && ` and ${inPart} in part`),
  );
  const without = toMark > 0 ? ', without the outstanding marks' : '';
  one('#scores h2 .soft').textContent = `(% of the maximum${without})`;
}

/**
 * @param {ClassView} view
 * @param {Attention} item
 */
function drawAttention(view, item) {
  const { message, students } = item;
  return el('li', drawKind(item), el('p', prose(message)), drawPeople(view, students, message));
}

/**
 * @param {ClassView} view
 * @param {ClassData['offers'][number]} offer
 */
function drawOffer(view, { sentence, setting, students }) {
  return el(
    'li',
    el('span.tag.pass', `${students.length}`),
    el('p', `${sentence}.`),
    el('pre', setting),
    drawPeople(view, students, setting),
  );
}

/**
 * @param {ClassView} view
 * @param {SharedCause} shared
 */
function drawCause(view, { problem, cause, example, students, places }) {
  /** @param {Student} student */
  const placeOf = ({ id }) => ({ problem, at: places[students.indexOf(id)] });
  return el(
    'li',
    el('span.tag.fail', `${students.length}`),
    el('h3', `${cause} `, el('span.soft', `in ${problem}`)),
    el('p.soft', prose(`For example ${example.filter(Boolean).join(': ').split('\n')[0]}`)),
    drawPeople(view, students, `${problem}: ${cause}`, placeOf),
  );
}

/**
 * What needs attention, advice on the upload, what-ifs, controls and causes.
 * @param {ClassView} view
 */
export function drawLists(view) {
  const { attention, upload, offers, causes, controls } = view.data;
  showList(view, 'attention', attention.map((item) => drawAttention(view, item)), 8);
  one('#attention').hidden = false;
  one('#all-is-well').hidden = attention.length > 0;
  view.show(one('#upload pre'), upload.join('\n'));
  one('#upload').hidden = upload.length === 0;
  showList(view, 'offers', offers.map((offer) => drawOffer(view, offer)), 5);
  showList(view, 'trials', controls.map((sentence) => el('li', el('p', prose(sentence)))), 6);
  showList(view, 'causes', causes.map((cause) => drawCause(view, cause)), 5);
}
