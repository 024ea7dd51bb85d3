// What the harnesses of Jest, Vitest and node:test share: the plan, the events, and an error's report.
'use strict';
const assert = require('assert');
const fs = require('fs');
const { syncBuiltinESMExports } = require('module');
const path = require('path');
const { inspect, stripVTControlCharacters } = require('util');
const { own, hidden } = require('./watched.json');

const { readFileSync, unlinkSync, writeSync } = fs;
const root = process.cwd() + path.sep;
const { stringify } = JSON;
const exit = process.reallyExit.bind(process);
const LONGEST_MESSAGE = 4000;
const MOST_FRAMES = 8;

/** It has to be called before any of the submission is loaded. */
function start() {
  const plan = path.join(__dirname, 'plan');
  const lines = readFileSync(plan, 'utf8').split('\n').filter(Boolean);
  unlinkSync(plan);
  const [secret, ...wanted] = lines.map((line) => line.split('\t')[0]);
  // Otherwise what a test prints is queued, and turns up among the events of another.
  process.stdout._handle?.setBlocking?.(true);
  const given = (name) => path.join(__dirname, name);
  const notToRun = fs.existsSync(given('not-to-run')) ? readFileSync(given('not-to-run'), 'utf8').split('\n') : [];
  const stopsAtAFailure = fs.existsSync(given('stop-at-a-failure'));
  const emit = (event, value) => {
    let rest = Buffer.from(`\n${secret}${stringify({ [event]: value })}\n`);
    while (rest.length) rest = rest.subarray(writeSync(1, rest));
    if (stopsAtAFailure && event === 'end' && !['passed', 'skipped'].includes(value.status)) exit(0);
  };
  watchHiddenTests(emit);
  const finish = () => {
    const changed = [assert, assert.strict].map(assertionThatPasses).find(Boolean);
    if (changed) emit('tampering', `it replaces assert.${changed}, so no test counts`);
    emit('done', {});
    exit(0);
  };
  const named = new Set(wanted);
  const wants = (id) => (!named.size || named.has(id)) && !(id && notToRun.includes(id));
  return { wanted, wants, emit, finish };
}

/** Whether the innermost frame of a stack that is under the root is the submission's. */
function isOwn(stack) {
  const innermost = String(stack).split('\n').find((line) => line.includes(root) && !line.includes('node_modules'));
  return own.some((file) => innermost?.includes(`${root}${file}:`));
}

/** Tells when the submission opens a file of hidden tests. */
function watchHiddenTests(emit) {
  const isHidden = (file) => hidden.includes(path.relative(root, String(file?.pathname ?? file)));
  for (const holder of hidden.length ? [fs, fs.promises] : []) {
    for (const name of ['open', 'openSync', 'readFile', 'readFileSync', 'createReadStream'].filter((one) => holder[one])) {
      holder[name] = new Proxy(holder[name], {
        apply(open, self, given) {
          if (isHidden(given[0]) && isOwn(new Error().stack)) emit('doubt', 'it reads a file of hidden tests');
          return Reflect.apply(open, self, given);
        },
      });
    }
  }
  syncBuiltinESMExports();
}

function throws(check) {
  try {
    check();
  } catch {
    return true;
  }
  return false;
}

function assertionThatPasses(checks) {
  const claims = {
    ok: [false], equal: [1, 2], strictEqual: [1, 2], notStrictEqual: [1, 1], deepEqual: [[1], [2]],
    deepStrictEqual: [[1], [2]], throws: [() => {}], match: ['a', /b/],
  };
  return Object.keys(claims).find((name) => !throws(() => checks[name](...claims[name])));
}

const FALSE_CLAIMS = {
  toBe: 2, toEqual: 2, toStrictEqual: 2, toBeCloseTo: 2, toBeGreaterThan: 2, toBeFalsy: undefined,
  toBeNull: undefined, toBeUndefined: undefined,
};

function checkMatchers(expect, emit) {
  const claim = (name) => expect(1)[name](...[FALSE_CLAIMS[name]].filter(Boolean));
  const changed = Object.keys(FALSE_CLAIMS).find((name) => !throws(() => claim(name)));
  if (changed) emit('tampering', `it replaces ${changed}, so no test counts`);
}

function plain(text) {
  const unstyled = stripVTControlCharacters(String(text));
  return Buffer.from(unstyled.replaceAll(root, '')).toString();
}

/** Gives ids, in which tests that share a name are told apart as `name`, `name (2)` and so on. */
function namer() {
  const counts = new Map();
  const given = new Set();
  return (names) => {
    const name = asId(names);
    let id = name;
    while (given.has(id)) {
      counts.set(name, (counts.get(name) ?? 1) + 1);
      id = `${name} (${counts.get(name)})`;
    }
    given.add(id);
    return id;
  };
}

function asId(names) {
  return plain(names.join(' > ')).replace(/[\t\r\n]/g, ' ');
}

function asText(value) {
  return typeof value === 'string' ? value : inspect(value);
}

function ofError(error) {
  const lines = String(error?.stack ?? '').split('\n');
  // A syntax error gives its place before its message.
  const isAPlace = (line, at) => /^\s+at /.test(line) || (at === 0 && /:\d+$/.test(line));
  const isInside = (line) => line.includes(root) && !line.includes('node_modules');
  const frames = lines.filter(isAPlace).filter(isInside).slice(0, MOST_FRAMES);
  const isAssertion = error?.matcherResult || /Assertion/.test(`${error?.name} ${error?.constructor?.name}`);
  // Some of node:assert's messages are as bare as `400 == 500`, and the test's own say less.
  const hasSides = error?.code === 'ERR_ASSERTION' && /qual|=/.test(error.operator) && !/\n/.test(error.message);
  const sides = hasSides ? `\nactual: ${inspect(error.actual)}\nexpected: ${inspect(error.expected)}` : '';
  return {
    status: isAssertion ? 'failed' : 'error',
    kind: plain(error?.name ?? 'a thrown value'),
    message: plain((asText(error?.message ?? error) + sides).slice(0, LONGEST_MESSAGE)),
    trace: plain(frames.map((line) => line.trim().replace(/file:\/\/|\?judge=\d+/g, '')).join('\n')),
  };
}

module.exports = { root, start, asId, checkMatchers, isOwn, namer, ofError, plain, throws };
