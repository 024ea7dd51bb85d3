// How one student did on one problem: its parts, its failures and its cases.

import { CELLS, drawCell } from 'report/cells.js';
import { all, el, prose } from 'report/dom.js';
import { counted } from 'report/text.js';

/** @import { CaseRubric, DiffLine, Failure, ProblemDetail, ProblemRubric } from 'report/types.js' */

const FAILURES_AT_FIRST = 2;

/** @type {Record<string, string | undefined>} */
const SIGNS = { expected: '-', actual: '+' };

/**
 * @param {string} heading
 * @param {string} text
 */
function drawExcerpt(heading, text) {
  return text !== '' && el('div', el('h4', heading), el('pre', text, { tabIndex: 0 }));
}

/** @param {DiffLine} line */
function drawDiffLine({ side, number, pieces: [before, different, after] }) {
  const margin = el('i', `${number || ''} ${SIGNS[side] ?? ' '}`);
  return el(`span.${side}`, margin, before, el('mark', different), after);
}

/**
 * @param {CaseRubric} rubric
 * @param {string} letter
 * @param {Failure} failure
 */
function drawFailure([name, input, golden], letter, failure) {
  const { tone, words } = CELLS[letter];
  const diff = el('pre.diff', { tabIndex: 0 }, failure.diff.map(drawDiffLine));
  return el(
    'article.failure',
    { data: { at: name } },
    el('h3', `${name} `, el(`span.tag.${tone}`, words)),
    el('p', prose(failure.message), ' ', el('strong', failure.explanation)),
    failure.diff.length > 0 && el('div', el('h4', 'Diff (- expected, + actual)'), diff),
    el(
      'div.sides',
      drawExcerpt('Input', input),
      drawExcerpt('Expected', golden),
      drawExcerpt('Actual', failure.output),
    ),
    failure.excerpts.map(([heading, text]) => drawExcerpt(heading, text)),
    drawExcerpt('Standard error', failure.stderr),
  );
}

/** @param {ProblemDetail['parts'][number]} part */
function drawPart([badge, name, score, summary]) {
  return el(
    'tr',
    { data: { at: name } },
    el('td', el(`span.tag.${badge}`, badge)),
    el('th', name),
    el('td.score', score),
    el('td.soft', prose(summary)),
  );
}

/**
 * @param {CaseRubric} rubric
 * @param {string} letter
 * @param {ProblemDetail['runs'][number]} run
 */
function drawRun([name], letter, [cpuMs, memoryKib, message]) {
  return el(
    'tr',
    { data: { at: name } },
    el('td', drawCell(letter)),
    el('th', name),
    el('td.score', `${cpuMs} ms`),
    el('td.score', `${(memoryKib / 1024).toFixed(1)} MiB`),
    el('td.soft', prose(message)),
  );
}

/**
 * All that was found by running a problem. Each case and part has its name in `data-at`.
 * @param {ProblemRubric} rubric
 * @param {string} letters The student's `cases` for this problem.
 * @param {ProblemDetail} problem
 */
export function drawResults(rubric, letters, problem) {
  const cases = rubric.parts.flatMap((part) => part.cases ?? []);
  const failures = problem.failures.map(([k, one]) => drawFailure(cases[k], letters[k], one));
  const later = failures.slice(FAILURES_AT_FIRST);
  const runs = problem.runs.map((run, k) => drawRun(cases[k], letters[k], run));
  const ofRuns = el('summary', 'Every case, with its time and memory');
  return el(
    'div.results',
    problem.notes.map((note) => el('p.notice', prose(note))),
    drawExcerpt('The compiler said', problem.compiler),
    drawExcerpt('The compiler warned', problem.warnings),
    el('table.parts', problem.parts.map(drawPart)),
    failures.slice(0, FAILURES_AT_FIRST),
    later.length > 0 && el('details', el('summary', counted(later.length, 'more failure')), later),
    runs.length > 0 && el('details', ofRuns, el('table.parts', runs)),
  );
}

/**
 * Scrolls to a case or a part within `root`, and marks it; or else to `root` itself.
 * @param {HTMLElement | null | undefined} root
 * @param {string} [at]
 */
export function reveal(root, at) {
  all('.revealed').forEach((node) => node.classList.remove('revealed'));
  if (!root) return;
  const place = all('[data-at]', root).find((node) => node.dataset.at === at);
  for (let around = place ?? null; around; around = around.parentElement) {
    if (around instanceof HTMLDetailsElement) around.open = true;
  }
  place?.classList.add('revealed');
  (place ?? root).scrollIntoView();
}
