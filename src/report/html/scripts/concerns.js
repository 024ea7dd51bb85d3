// What a student's page opens with: their flags and holds, each with its links and its remedy.

import { go } from 'report/address.js';
import { el, prose } from 'report/dom.js';
import { keyOfPair, nameOfWork, worksOf } from 'report/works.js';

/** @import { Attention, ClassData, Concern, Detail, Host, Student } from 'report/types.js' */
/** @typedef {Pick<Host, 'label' | 'keyOf' | 'hidesNames'>} Naming */

const MOST_LINKS = 6;
const OF_LIKENESS = ['similar', 'identical'];

/**
 * How students are named where nothing is hidden.
 * @type {Naming}
 */
export const BY_NAME = {
  label: (student) => student.name ?? student.id,
  keyOf: (student) => student.id,
  hidesNames: () => false,
};

/**
 * A concern's kind, as a coloured word.
 * @param {Concern} concern
 */
export function drawKind({ kind, title }) {
  return el(`span.tag.${kind === 'ungraded' || kind === 'held' ? 'fail' : 'part'}`, title);
}

/**
 * @param {string} words
 * @param {Parameters<typeof go>[0]} changes
 */
function drawLink(words, changes) {
  return el('button.link', words, { onclick: () => go(changes) });
}

/**
 * @param {Attention} concern
 * @param {ClassData} data
 * @param {Student} student
 */
function linksToPairs(concern, data, student) {
  const found = data.similar.find(({ problem }) => problem === concern.problem);
  if (!found || !OF_LIKENESS.includes(concern.kind)) return [];
  return found.shown.flatMap((shown) => {
    const works = worksOf(found, shown);
    const others = works.filter(({ id }) => id !== student.id && id !== student.uploader);
    if (!shown.pair.flagged || others.length !== 1) return [];
    return drawLink(`Compare with ${nameOfWork(others[0])}`, { pair: keyOfPair(found, shown) });
  });
}

/**
 * @param {Attention} concern
 * @param {ClassData} data
 * @param {Student} student
 * @param {Naming} naming
 */
function linksToOthers(concern, data, student, naming) {
  const ids = concern.students.filter((id) => id !== student.id);
  const links = ids.slice(0, MOST_LINKS).map((id) => {
    const other = /** @type {Student} */ (data.students.find((row) => row.id === id));
    const changes = { student: naming.keyOf(other), problem: '', at: '' };
    return drawLink(`Open ${naming.label(other)}`, changes);
  });
  const pairs = naming.hidesNames() ? [] : linksToPairs(concern, data, student);
  const more = ids.length > MOST_LINKS && el('span.soft', `and ${ids.length - MOST_LINKS} more`);
  return [pairs.slice(0, MOST_LINKS), links, more];
}

/**
 * @param {Concern} concern
 * @param {boolean} namesProblem
 * @param {import('report/dom.js').Child} links
 */
function drawConcern(concern, namesProblem, links) {
  const { kind, message, remedy, problem, at, override } = concern;
  const place = at ?? (namesProblem && problem);
  const toPlace = problem && place && drawLink(`Go to ${place}`, { problem, at: at ?? '' });
  return el(
    'div.concern',
    { data: { kind, problem } },
    el('h3', drawKind(concern), namesProblem && problem && ` ${problem}`),
    el('p', prose(message)),
    el('div.people', toPlace, links),
    el('div.remedy', el('p.soft', prose(remedy)), override && el('pre', override)),
  );
}

/**
 * A `.concerns` that holds a `.concern` for each flag and hold, with its `data-kind`, and its
 * `data-problem` if it is of one problem. `data.students` have to be `Student`s, as they are once
 * the class page has them.
 * @param {Pick<Detail, 'concerns'>} detail
 * @param {ClassData} data
 * @param {Student} student
 * @param {Naming} naming
 */
export function drawConcerns(detail, data, student, naming = BY_NAME) {
  const namesProblem = data.problems.length > 1;
  const shared = data.attention.filter((it) => it.finding && it.students.includes(student.id));
  return el(
    'div.concerns',
    detail.concerns.map((own) => drawConcern(own, namesProblem, null)),
    shared.map((item) => {
      const links = linksToOthers(item, data, student, naming);
      return drawConcern({ ...item, message: item.finding ?? '' }, namesProblem, links);
    }),
  );
}
