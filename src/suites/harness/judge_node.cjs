// Runs one file of node:test, and tells `judge` of each test. It is the reporter too.
'use strict';
const { AsyncLocalStorage } = require('async_hooks');
const { readFileSync, unlinkSync, writeFileSync } = require('fs');
const { pathToFileURL } = require('url');
const { root, start, asId, isOwn, namer, ofError, plain } = require('./judge_events.cjs');

const { wanted, wants, emit, finish } = start();
const file = process.argv.pop();
const NOT_WANTED = 'judge did not ask for this test';
const reports = [];
const listed = require('./listed.json');
unlinkSync(require.resolve('./listed.json'));
/** By the id that a test starts under: what it used that the submission does not export. */
const lacked = new Map();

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
  for (const { id, status, isUnwanted } of reports) emit('has', { id, file, status: isUnwanted ? 'error' : status });
  for (const report of reports) {
    const use = [...lacked].find(([id]) => id === report.id || report.id.startsWith(`${id} > `));
    emit('end', use && !report.isUnwanted ? { ...report, ...ofError(use[1]) } : report);
  }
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
      // The submission may have tests of its own.
      const isSuite = data.details.type === 'suite';
      const leaves = isOwn(`${data.file}:`) ? [] : leavesOf(open[data.nesting], ofResult(event), isSuite);
      if (data.nesting > 0) open[data.nesting - 1].leaves.push(...leaves);
      else reports.push(...leaves.map((leaf) => ({ ...leaf, file, id: idOf(leaf.names) })));
    }
  }
  end();
};

const framework = require('node:test');
const { after, afterEach, before, beforeEach, describe } = framework;
// Otherwise a promise that never settles would end the run, and cancel every later test.
const keepAlive = setInterval(() => {}, 1000).unref();
/** The tests that have started and not ended, each with its id. */
const underWay = new Map();
const enclosing = new AsyncLocalStorage();

const holds = (ids, id) => ids.some((other) => other.startsWith(`${id} > `));

/** What runs next is shared by the tests within a block, or with no names, by all of the file. */
function enter(names) {
  emit('hook', { file, within: names.length ? `${asId([file, ...names])} > ` : '' });
  if (names.length) keepAlive.ref();
  else keepAlive.unref();
}

/** `describe`, which tells of a block's own code, and leaves out a block that has no wanted test. */
function followed(describeIt) {
  return (...all) => {
    // Tests that run side by side share their hooks' failures, and could not be timed apart.
    const given = all.map((one) => (one?.concurrency ? { ...one, concurrency: false } : one));
    const body = given.find((one) => typeof one === 'function');
    if (!body || underWay.size) return describeIt(...given);
    const outer = enclosing.getStore() ?? [];
    const name = (typeof given[0] === 'string' && given[0]) || body.name || '<anonymous>';
    const names = [...outer, name];
    const id = asId([file, ...names]);
    if (wanted.length && holds(listed, id) && !holds(wanted, id)) return Promise.resolve();
    return describeIt(name, given.find((one) => one && typeof one === 'object'), function run(...context) {
      before(() => enter(names));
      after(() => enter(names));
      enter(names);
      try {
        return enclosing.run(names, () => body.apply(this, context));
      } finally {
        enter(outer);
      }
    });
  };
}
framework.suite = Object.assign(followed(describe), describe);
for (const kind of ['only', 'skip', 'todo']) framework.suite[kind] = followed(describe[kind]);
framework.describe = framework.suite;

const idOfStart = namer();
beforeEach((test) => {
  const id = idOfStart([file, test.fullName]);
  if (!wants(id) && !holds(wanted, id)) throw new Error(NOT_WANTED);
  if (holds(listed, id) && !listed.includes(id)) emit('hook', { file, within: `${id} > ` });
  else emit('start', id);
  underWay.set(test, id);
  keepAlive.ref();
});
afterEach((test) => {
  underWay.delete(test);
  const parent = [...underWay.values()].pop();
  if (parent) return emit('hook', { file, within: `${parent} > ` });
  keepAlive.unref();
  return emit('idle', {});
});
// A timer that the submission leaves must not keep the run from its end.
after(() => {
  enter([]);
  setTimeout(() => process.emit('beforeExit', 0), 50).unref();
});

/**
 * Takes a name that a module does not export out of the file's imports, and has each use of it fail
 * the test. Nothing has been run when that error is thrown. Returns whether it could.
 */
function doWithout(error) {
  const [, from, name] = /module '(\.[^']*)' does not provide an export named '([\w$]+)'/.exec(error?.message) ?? [];
  if (!(error instanceof SyntaxError) || !name) return false;
  const source = readFileSync(root + file, 'utf8');
  const statements = source.matchAll(/^(import\s*(?:[\w$]+\s*,\s*)?\{)([\w$\s,]*)\}\s*from\s*['"](.*?)['"]/gm);
  for (const { 1: lead, 2: list, 3: path, index } of statements) {
    const items = list.split(',');
    const words = items.map((item) => item.trim().split(/\s+/));
    const at = words.findIndex(([first]) => first === name);
    const bound = words[at]?.at(-1);
    if (path !== from || !bound || bound in globalThis) continue;
    // Every line keeps its number.
    const rest = items[at].replace(/[^\n]/g, '') + items.filter((_, place) => place !== at).join(',');
    const offset = index + lead.length;
    writeFileSync(root + file, source.slice(0, offset) + rest + source.slice(offset + list.length));
    Object.defineProperty(globalThis, bound, {
      get() {
        const use = new SyntaxError(error.message);
        const id = [...underWay.values()].pop();
        if (id && !lacked.has(id)) lacked.set(id, use);
        throw use;
      },
    });
    return true;
  }
  return false;
}

function load(attempt) {
  import(pathToFileURL(root + file) + (attempt ? `?judge=${attempt}` : '')).catch((error) => {
    if (doWithout(error)) return load(attempt + 1);
    emit('broken', { ...ofError(error), status: 'error', file });
    return finish();
  });
}

process.argv[1] = root + file;
enter([]);
load(0);
