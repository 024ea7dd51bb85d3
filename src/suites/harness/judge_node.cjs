// Runs one file of node:test, and tells `judge` of each test. It is the reporter too.
'use strict';
const { pathToFileURL } = require('url');
const { root, start, namer, ofError, plain } = require('./judge_events.cjs');

const { wanted, wants, emit, finish } = start();
const file = process.argv.pop();
const NOT_WANTED = 'judge did not ask for this test';
const reports = [];

function ofResult({ type, data }) {
  if (data.skip || data.todo) return { status: 'skipped', message: typeof data.skip === 'string' ? plain(data.skip) : '' };
  if (type === 'test:pass') return { status: 'passed' };
  const { error } = data.details;
  if (error.cause?.message === NOT_WANTED) return { status: 'skipped', isUnwanted: true };
  const report = { ...ofError(error.cause ?? error), why: error.failureType };
  return error.failureType === 'testTimeoutFailure' ? { ...report, status: 'timed-out' } : report;
}

/** The tests that have no subtests. Where a parent fails by itself, so do they. */
function leavesOf(node, result, isSuite) {
  const isOwnFailure = result.why && result.why !== 'subtestsFailed';
  if (!node.leaves.length && isOwnFailure) emit('broken', { ...result, file, class: node.class });
  if (!node.leaves.length && isSuite && result.status === 'skipped') emit('left-out', { ...result, id: plain(node.names.join(' > ')) });
  if (!node.leaves.length) return isSuite ? [] : [{ ...result, names: node.names, class: node.class }];
  const takesIt = (leaf) => isOwnFailure && (leaf.status === 'passed' || leaf.why === 'cancelledByParent');
  return node.leaves.map((leaf) => (takesIt(leaf) ? { ...leaf, ...result } : leaf));
}

function end() {
  reports.forEach((report) => emit('end', report));
  const lost = reports.find((report) => report.isUnwanted && wants(report.id));
  if (lost) emit('doubt', `${lost.id} runs beside a test that was stopped, and got no result of its own`);
  finish();
}

module.exports = async function* report(events) {
  const idOf = namer();
  const open = [];
  for await (const event of events) {
    const { type, data } = event;
    if (type === 'test:start') {
      const names = [...(open[data.nesting - 1]?.names ?? [file]), data.name];
      open[data.nesting] = { names, class: plain(names[1]), leaves: [] };
    } else if ((type === 'test:pass' || type === 'test:fail') && open[data.nesting]) {
      const leaves = leavesOf(open[data.nesting], ofResult(event), data.details.type === 'suite');
      if (data.nesting > 0) open[data.nesting - 1].leaves.push(...leaves);
      else reports.push(...leaves.map((leaf) => ({ ...leaf, file, id: idOf(leaf.names) })));
    }
  }
  end();
};

const framework = require('node:test');
const { after, afterEach, beforeEach, describe } = framework;
// Tests that run side by side share their hooks' failures, and could not be timed apart.
const inTurn = (one) => (one?.concurrency ? { ...one, concurrency: false } : one);
framework.suite = Object.assign((...all) => describe(...all.map(inTurn)), describe);
framework.describe = framework.suite;

const idOfStart = namer();
// Otherwise a promise that never settles would end the run, and cancel every later test.
const keepAlive = setInterval(() => {}, 1000).unref();
const underWay = new Set();
beforeEach((test) => {
  const id = idOfStart([file, test.fullName]);
  const holdsOne = wanted.some((other) => other.startsWith(`${id} > `));
  if (!wants(id) && !holdsOne) throw new Error(NOT_WANTED);
  emit('start', id);
  underWay.add(test);
  keepAlive.ref();
});
afterEach((test) => {
  underWay.delete(test);
  if (!underWay.size) keepAlive.unref();
  emit('idle', {});
});
// A timer that the submission leaves must not keep the run from its end.
after(() => {
  keepAlive.unref();
  setTimeout(() => process.emit('beforeExit', 0), 50).unref();
});

process.argv[1] = root + file;
import(pathToFileURL(root + file)).catch((error) => {
  emit('broken', { ...ofError(error), status: 'error', file });
  finish();
});
